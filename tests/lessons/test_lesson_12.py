"""Lesson 12's judges pass any sound cut of the README, and give the reason for each refusal."""

import re

import pytest

from liarlab import open_shop
from liarlab.errors import LabError
from liarlab.lessons.checking.check import outcome_of
from liarlab.lessons.shop.standards import on_own_mutants
from tests.shop.cuts import CUTS, set_price
from tests.shop.solved import CHECKS, MUTANTS, NAMES, contract

pages, products, status_with = NAMES["pages"], NAMES["products"], NAMES["status_with"]
slow = pytest.mark.slow


def told(id, *answer):
    outcome = outcome_of(id, *answer)
    return outcome.state, f"{outcome.sentence}\n{outcome.evidence}"


def nothing(reply, body):
    body = {"rebound": "not edited"}  # noqa: F841


def sets(header, value):
    return lambda reply, body: reply.headers.update({header: value})


@pytest.mark.parametrize(
    ("mutant", "state", "words"),
    [
        (MUTANTS["frozen-etag"], "right", "even one price"),
        (nothing, "wrong", "changes nothing"),
        (MUTANTS["harmless"], "wrong", "every promise kept"),
        (MUTANTS["no-etag"], "wrong", "Choose another"),
        (MUTANTS["dearest-first"], "wrong", "red, in test_cheapest_first"),
        (lambda reply, body: body.pop("next", None), "wrong", "cannot read the reply"),
        (lambda reply, body: body["items"].pop(), "crashed", "KeyError"),
    ],
)
def test_an_unnoticed_lie(mutant, state, words):
    got, said = told("shop-unnoticed", mutant)
    assert got == state and words in said, said


def spins(api):
    while True:
        pass


@pytest.mark.parametrize(
    ("check", "state", "words"),
    [
        (lambda api: 1 / 0, "crashed", "a crash is no catch"),
        (lambda api: pytest.fail("no"), "crashed", "a crash is no catch"),
        (lambda api: "False", "crashed", "not True, False or None"),
        (lambda api: False, "false alarm", "real shop"),
        (lambda api: api.get("/") and None, "wrong", "says None"),
        (lambda _: CHECKS["each-once"](open_shop().client()), "missed", "made no request"),
        (lambda api: api.get("/products").is_success, "missed", "29 lies about: “Follow `next`"),
        pytest.param(spins, "crashed", "still going", marks=slow),
    ],
)
def test_a_check_that_looks_at_nothing(check, state, words):
    got, said = told("shop-catalog", contract({"mine": check}))
    assert got == state and words in said, said


def follows_a_euro(api):
    for page in pages(api):
        set_price(api, item := page.json()["items"][0], item["price"] + 100)
        if api.get(page.url).headers["ETag"] == page.headers["ETag"]:
            return False
    return True


def challenges(api):
    strangers = {}, {"Authorization": "Bearer x"}
    return all("WWW-Authenticate" in api.get("/basket", headers=x).headers for x in strangers)


def refused_or_not_found(api):
    strangers = {}, {"Authorization": "Bearer x"}
    return all(api.get("/basket", headers=x).status_code in (401, 404) for x in strangers)


def at_least_total(api):
    ids = [product["id"] for product in products(api)]
    return len(ids) == len(set(ids)) >= api.get("/products").json()["total"]


def made_up_tag(how_many):
    return lambda api: all(status_with(api, page, '"x"') == 200 for page in pages(api)[:how_many])


def outdated_tag(api):
    changed = ((old, new) for old, new in NAMES["changes"](api) if old != new.headers["ETag"])
    return all(status_with(api, page, old) == 200 for old, page in changed)


def not_the_page(api):
    return all(status_with(api, page, page.headers["ETag"]) != 200 for page in pages(api))


def knows_our_tags(api):
    return all(re.fullmatch('(W/)?"[0-9a-f]{8}"', page.headers["ETag"]) for page in pages(api))


@pytest.mark.parametrize(
    ("stage", "clause", "weak", "words"),
    [
        ("etags", "etag-follows-content", follows_a_euro, "miss 3 lies about: “When anything"),
        ("etags", "etag-follows-content", knows_our_tags, "miss 6 lies about: “When anything"),
        ("etags", "other-tag-gets-200", made_up_tag(1), "miss 7 lies about: “Ask for"),
        ("etags", "other-tag-gets-200", made_up_tag(9), "miss 3 lies about: “Ask for"),
        ("etags", "other-tag-gets-200", outdated_tag, "miss 3 lies about: “Ask for"),
        ("etags", "own-tag-gets-304", not_the_page, "miss 1 lie about: “Ask for"),
        ("baskets", "strangers-refused", challenges, "miss 6 lies"),
        ("baskets", "strangers-refused", refused_or_not_found, "miss 2 lies"),
        ("catalog", "each-once", at_least_total, "miss 1 lie"),
    ],
)
def test_a_weak_check_misses_a_liar(stage, clause, weak, words):
    checks = {id: CHECKS[id] for id in NAMES[stage].clauses} | {clause: weak}
    assert words in told(f"shop-{stage}", contract(checks))[1]


@slow
def test_the_whole_contract_must_refuse_an_outdated_tag():
    weak = contract(CHECKS | {"other-tag-gets-200": made_up_tag(9)})
    assert told("shop-checks", weak)[0] == "missed"


@slow
def test_one_big_or_catches_every_liar_and_is_refused():
    def everything(api):
        return all(check(api) is not False for check in reversed(CHECKS.values()))

    state, said = told("shop-checks", {"everything": everything})
    assert state == "wrong" and "3 of 4" in said and "everything hides an OR" in said, said


def test_a_recorded_reply_accuses_twins():
    recorded = open_shop().client().get("/products").json()
    state, said = told("shop-checks", {"same": lambda api: api.get("/products").json() == recorded})
    assert state == "false alarm" and "honest shop that has other products" in said


def test_a_crash_on_a_liar_is_no_catch():
    state, said = told("shop-checks", {"x": lambda api: bool(api.get("/products").headers["ETag"])})
    assert state == "crashed" and "KeyError" in said and "3 lies about: “Every page carries" in said


@slow
@pytest.mark.parametrize("cut", CUTS)
def test_another_sound_cut_passes_with_its_own_mutants(cut):
    checks = {name: check for name, (check, _) in CUTS[cut].items()}
    mutants = {name: mutant for name, (_, mutant) in CUTS[cut].items()}
    state, said = told("shop-mutants", contract(checks, mutants, {"twin": sets("X-Tea", "hot")}))
    assert state == "right", said


@pytest.mark.parametrize(
    ("mutants", "twins", "words"),
    [
        ({"public": nothing}, {}, "not public changed nothing"),
        ({"public": MUTANTS["not-public"]}, {}, "private has no mutant"),
        ({"public": MUTANTS["public-basket"]}, {}, "not public went uncaught"),
        ({"public": sets("Cache-Control", "no-cache")}, {}, "not public also fails private"),
        ({"public": lambda reply, body: body["items"]}, {}, "KeyError"),
        ({}, {"t": nothing}, "t changed nothing"),
        ({}, {"t": MUTANTS["dearest-first"]}, "t is no twin"),
    ],
)
def test_the_learners_own_mutants_and_twins(mutants, twins, words):
    checks = {"public": CHECKS["pages-public"], "private": CHECKS["basket-private"]}
    standards = on_own_mutants(contract(checks, mutants, twins))
    faults = [fault.what for each in standards for fault in each.faults]
    assert any(words in fault for fault in faults), faults


@pytest.mark.parametrize(
    ("path", "directive"),
    [
        ("/products", "private"),
        ("/products", "no-store"),
        ("/products", "max-age=9999"),
        ("/basket", "public"),
    ],
)
def test_a_twin_may_not_take_a_marking_back_by_adding_its_rival(path, directive):
    def both(reply, body):
        if reply.request.url.path == path:
            reply.headers["Cache-Control"] = f"{reply.headers.get('Cache-Control')}, {directive}"

    checks = {"public": CHECKS["pages-public"], "private": CHECKS["basket-private"]}
    twins = on_own_mutants(contract(checks, {}, {"both": both}))[-1]
    assert [fault.what[:15] for fault in twins.faults] == ["both is no twin"]


def test_a_miss_names_its_sentence_and_only_the_next_hint_shows_the_reply():
    first = contract({"first": lambda api: "public" in NAMES["directives"](api.get("/products"))})
    said = told("shop-caching", first)[1]
    assert "Every page is marked `public`" in said and "page=2" not in said
    hint = open_shop().hint(first, "caching").text
    assert 'GET /products?page=2\n- headers.cache-control: "public, max-age=60"' in hint, hint


@pytest.mark.parametrize("checks", [[len], {"called": True}])
def test_checks_must_be_a_contract_or_a_dict_of_functions(checks):
    with pytest.raises(LabError, match="function"):
        outcome_of("shop-checks", checks)


def test_dicts_have_a_board_too():
    checks = {"private": CHECKS["basket-private"]}
    board = open_shop().board(checks, {"m": MUTANTS["public-basket"]}, {"t": MUTANTS["harmless"]})
    assert "private" in board.text


def test_a_red_suite_is_false():
    shop = NAMES["shop"]
    assert shop.run_suite() and not shop.run_suite(lambda reply, body: body.clear())
