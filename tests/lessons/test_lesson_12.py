"""Lesson 12's judges pass any sound cut of the README, and give the reason for each refusal."""

from itertools import combinations

import pytest

from liarlab.contracts.shop.unseen import LIARS
from liarlab.errors import LabError
from liarlab.lessons.checking.check import outcome_of
from liarlab.lessons.shop.desk import open_shop
from liarlab.lessons.shop.own_shops import on_own_shops
from liarlab.lessons.shop.runs import row
from liarlab.lessons.shop.standards import hidden_ors, misses
from tests.shop.cuts import CUTS
from tests.shop.solved import CHECKS, MUTANTS, NAMES, TWINS

directives = NAMES["directives"]
slow = pytest.mark.slow


def told(id, *answer):
    outcome = outcome_of(id, *answer)
    return outcome.state, f"{outcome.sentence}\n{outcome.evidence}"


def only(functions, *names):
    return {name: functions[name] for name in names}


def nothing(reply, body):
    body = {"rebound": "not edited"}  # noqa: F841


def empties_pages(reply, body):
    body.get("items", []).clear()


def sets(header, value):
    return lambda reply, body: reply.headers.update({header: value})


@pytest.mark.parametrize(
    ("mutant", "state", "words"),
    [
        (MUTANTS["frozen-etag"], "right", "even one price"),
        (nothing, "wrong", "changes nothing"),
        (lambda *_: True, "wrong", "changes nothing"),
        (TWINS["short-max-age"], "wrong", "every promise kept"),
        (MUTANTS["no-etag"], "wrong", "Choose another"),
        (MUTANTS["needs-no-token"], "wrong", "red, in test_basket_needs_a_token"),
        (empties_pages, "wrong", "red, in test_catalog_loads"),
        (lambda reply, body: body.pop("next", None), "wrong", "README's shape"),
        (lambda reply, body: body["items"].pop(), "crashed", "304 reply to GET /products"),
    ],
)
def test_an_unnoticed_lie(mutant, state, words):
    got, said = told("shop-unnoticed", mutant)
    assert got == state and words in said, said


@pytest.mark.parametrize(
    ("check", "state", "words"),
    [
        (lambda api: 1 / 0, "crashed", "a crash is no catch"),
        (lambda api: pytest.fail("no"), "crashed", "a crash is no catch"),
        (lambda api: "False", "crashed", "not True, False or None"),
        (lambda api: False, "false alarm", "real shop"),
        (lambda api: None, "wrong", "gives None"),
        (lambda api: True, "missed", "makes no request"),
        (lambda _: CHECKS["each-once"](open_shop().client()), "missed", "makes no request"),
        (lambda api: api.get("/products").is_success, "missed", "7 lies about: “Follow `next`"),
    ],
)
def test_a_check_that_looks_at_nothing(check, state, words):
    got, said = told("shop-checks", {"mine": check})
    assert got == state and words in said, said


@slow
def test_one_big_or_catches_every_liar_and_is_refused():
    def everything(api):
        return all(check(api) is not False for check in CHECKS.values())

    state, said = told("shop-checks", {"everything": everything})
    assert state == "wrong" and "3 of 4" in said and "everything hides an OR" in said, said


@slow
def test_a_recorded_reply_accuses_twins():
    recorded = open_shop().client().get("/products").json()
    state, said = told("shop-checks", {"same": lambda api: api.get("/products").json() == recorded})
    assert state == "false alarm" and "honest shop that has other products" in said


@slow
def test_a_crash_on_a_liar_is_no_catch():
    def tagged(api):
        return bool(api.get("/products").headers["ETag"])

    state, said = told("shop-checks", {"tagged": tagged})
    assert state == "crashed" and "KeyError" in said and "3 lies about: “Every page carries" in said


@slow
def test_a_check_that_never_ends_is_stopped():
    state, said = told("shop-checks", {"loop": lambda api: all(iter(lambda: api.get("/"), None))})
    assert state == "crashed" and "loop never end" in said


@slow
def test_no_check_of_the_solution_can_be_left_out_or_joined_to_an_unrelated_one():
    rows = [(liar, row(CHECKS, liar)) for liar in LIARS]
    for name in CHECKS:
        assert [*misses([(liar, {**said, name: True}) for liar, said in rows])], name

    def may_join(one, other):
        joined = [(liar, {"both": False not in (said[one], said[other])}) for liar, said in rows]
        return not [*hidden_ors({"both": None}, joined)]

    assert [pair for pair in combinations(CHECKS, 2) if may_join(*pair)] == [
        ("etag-present", "own-tag-gets-304"),
        ("etag-present", "other-tag-gets-200"),
        ("etag-present", "etag-follows-content"),
        ("own-tag-gets-304", "other-tag-gets-200"),
        ("other-tag-gets-200", "etag-follows-content"),
    ]


@slow
@pytest.mark.parametrize("cut", CUTS)
def test_another_sound_cut_passes_with_its_own_mutants(cut):
    checks = {name: check for name, (check, _) in CUTS[cut].items()}
    mutants = {f"not {name}": mutant for name, (_, mutant) in CUTS[cut].items()}
    state, said = told("shop-mutants", checks, mutants, {"twin": sets("X-Tea", "hot")})
    assert state == "right", said


def swallows(api):
    try:
        return CHECKS["basket-private"](api)
    except Exception:
        return False


@pytest.mark.parametrize(
    ("mutants", "twins", "words"),
    [
        ({"m": nothing}, TWINS, "m changes nothing"),
        ({"m": nothing}, TWINS, "None yet for public, private"),
        ({"m": sets("X-Tea", "hot")}, TWINS, "no check says False"),
        ({"m": sets("Cache-Control", "no-cache")}, TWINS, "m breaks public, private"),
        ({"m": lambda reply, body: body["items"]}, TWINS, "m raises KeyError"),
        ({"m": lambda reply, body: body["items"]}, TWINS, "None yet for public, private"),
        ({}, {}, "none in `twins`"),
        ({}, {"t": nothing}, "t changes nothing"),
        ({}, {"t": MUTANTS["swaps-two"]}, "t is a liar"),
    ],
)
def test_the_learners_own_shops(mutants, twins, words):
    checks = {"public": CHECKS["pages-public"], "private": swallows}
    faults = [f.what for each in on_own_shops(checks, mutants, twins) for f in each.faults]
    assert any(words in fault for fault in faults), faults


@slow
def test_a_clean_diagonal_does_not_excuse_a_missed_liar():
    answer = only(CHECKS, "basket-private"), only(MUTANTS, "public-basket"), TWINS
    state, said = told("shop-mutants", *answer)
    assert state == "missed" and "7 of 8" in said, said


@slow
def test_mutants_that_change_nothing_earn_no_tick():
    state, said = told("shop-mutants", CHECKS, dict.fromkeys(CHECKS, nothing), TWINS)
    assert state == "wrong" and "6 of 8" in said and "each-once changes nothing" in said, said


@slow
def test_a_miss_names_its_sentence_and_only_the_next_hint_shows_the_reply():
    checks = {"first": lambda api: "public" in directives(api.get("/products"))}
    diff = "+ page 2 cache-control: max-age=60"
    said = told("shop-checks", checks)[1]
    assert "Every page is marked `public`" in said and "page 2" not in said
    assert diff in open_shop().hint(checks).text


@pytest.mark.parametrize("checks", [[len], {"called": True}])
def test_checks_must_be_a_dict_of_functions(checks):
    with pytest.raises(LabError, match="`checks`"):
        outcome_of("shop-checks", checks)


def test_a_flip_of_the_board_runs_the_learners_checks_again():
    checks = only(CHECKS, "basket-private", "strangers-refused")
    board = open_shop().board(checks, only(MUTANTS, "public-basket", "needs-no-token"), TWINS)
    assert "Broken: basket-private." in board.text
    switches, _, area = board.widget.children
    switches.children[1].value = True
    assert "Broken: basket-private, strangers-refused." in area.value
    assert "+ basket, with no token: 200" in area.value
