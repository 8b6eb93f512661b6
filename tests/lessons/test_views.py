"""The widgets' callbacks, which nbval never fires. test_browser.py looks at the page itself."""

import re
import sys
from types import SimpleNamespace

import httpx2
import pytest

import liarlab as lab
from liarlab.core.output import MAX_LINES
from liarlab.lessons.content import questions
from liarlab.lessons.sdk.demos import live_through_change
from liarlab.lessons.widgets.timeline import EARLIEST, LATEST, STEP
from liarlab.liar.library import load
from tests.helpers import succeed
from tests.lessons.proxy import mock_proxy

WORSE = ["no-ttl", "no-scope", "missing-tool", "reversed"]
NASTY = "<img src=x onerror=alert(1)>"


def controls(widget):
    children = getattr(widget, "children", ())
    return [each for child in children for each in controls(child)] or [widget]


def blank(result): ...


def begun(result):
    names = [tool["name"] for tool in result["tools"]]  # noqa: F841
    ...


def endless(result):
    while "ttlMs" not in result:
        print("again")
    return True


def marked_lines(html):
    return re.findall(r'<div style="padding:0 6px;background[^>]*>(.*?)</div>', html)


def test_the_or_checker_stays_ok_until_the_last_lie_dies():
    board = lab.board(WORSE, on="worse", or_checker=lambda result: result != lab.ask("good"))
    *switches, honest, worse, _, area = controls(board.widget)
    assert "Per-clause checker: ✓ OK" in area.value
    for switch in switches:
        assert "OR checker: ✓ OK" in area.value
        switch.value = False
        assert "Per-clause checker: ✗ FAILS" in area.value
    assert "OR checker: ✗ FAILS" in area.value
    worse.click()
    assert area.value.count("✗ BREAKS") == 4
    honest.click()
    assert area.value.count("✓ keeps") == 4


@pytest.mark.parametrize(
    ("check", "on", "verdict"),
    [
        (lambda r: "ttlMs" in r, "worse", "✓ OK. The liar still breaks ttl-present,"),
        (lambda r: "ttlMs" in r, "no-scope", "✗ FAILS. No lie is left to test ttl-present,"),
        (lambda r: True, "worse", "✗ FAILS. Your ttl-present check misses the lie."),
        (lambda r: "ttlMs" in r or None, "worse", "✗ FAILS. Your ttl-present check misses the"),
        (lambda r: False, "worse", "✗ FAILS. Your ttl-present check says False of the good server"),
        (lambda r: r["ttlMs"] > 0, "worse", "✗ FAILS. Your ttl-present check crashed: KeyError"),
        (lambda r: sys.exit(), "worse", "✗ FAILS. Your ttl-present check crashed: SystemExit"),
        (lambda r: str("ttlMs" in r), "worse", "✗ FAILS. Your ttl-present check returned 'False'"),
        (blank, "worse", "? No answer. Your ttl-present check is not written yet."),
        (begun, "worse", "? No answer. Your ttl-present check is not written yet."),
        (lambda r: blank(r), "worse", "✗ FAILS. Your ttl-present check calls blank, which is not"),
        (
            lambda r: "cacheScope" in r,
            WORSE[1:],
            "⚠ Passes by accident. Your ttl-present check says False, but that lie is not told.",
        ),
    ],
)
def test_the_per_clause_verdict_is_the_learners(check, on, verdict):
    text = lab.board(WORSE, on=on, or_checker=blank, checks={"ttl-present": check}).text
    assert f"Per-clause checker: {verdict}" in text
    assert "OR checker: ? No answer. The checker is not written yet." in text


def test_a_check_that_loops_is_stopped_and_its_printing_is_cut_short(monkeypatch, capsys):
    monkeypatch.setattr("liarlab.core.endless.MAX_STEPS", 1000)
    text = lab.board("no-ttl", on="no-ttl", checks={"ttl-present": endless}).text
    assert re.search(r"⚠ never ends: it was stopped at line \d+: (while|print)", text)
    assert capsys.readouterr().out.count("again") == MAX_LINES


def test_an_or_checker_that_accuses_everyone_fails():
    text = lab.board(WORSE, on="worse", or_checker=lambda result: True).text
    assert "OR checker: ✗ FAILS. The good server is called a liar." in text


@pytest.mark.parametrize(
    ("answer", "remark"),
    [(True, "⚠ says True, on no evidence"), (False, "⚠ says False, on no"), (None, "says None")],
)
def test_an_answer_where_the_clause_cannot_tell(answer, remark):
    text = lab.board("no-ttl", on="no-ttl", checks={"ttl-valid": lambda r: r and answer}).text
    assert f"ttl-valid  {remark}" in text


def test_a_learners_own_lies_get_switches_and_the_clauses_that_they_break():
    def my_lie(result):
        """Says soon."""
        result["ttlMs"] = "soon"

    def reversed(result):  # named as one of ours
        result["tools"][1]["inputSchema"]["properties"]["message"]["type"] = "number"

    board = lab.board(["no-ttl", my_lie, reversed, lambda result: 1 / 0], on=my_lie)
    _, soon, retyped, crashing, *_, area = controls(board.widget)
    assert soon.description == "my-lie: Says soon."
    assert "Switched on: my-lie. Broken: ttl-valid." in board.text
    soon.value, retyped.value = False, True
    assert "No clause here notices reversed-3." in area.value
    assert (
        marked_lines(area.value)[1] == "+   inputSchema.properties.message.type: &#34;number&#34;"
    )
    crashing.value = True
    assert "No verdict" in area.value and "ZeroDivisionError" in area.value


def test_an_own_lie_that_crashes_a_check_still_gets_its_verdict():
    def no_tools(result):
        del result["tools"]

    checks = {"names-unique": lambda result: len(result["tools"]) > 0}
    text = lab.board(no_tools, on=no_tools, checks=checks).text
    assert "Broken: list-readable." in text and "⚠ crashed: KeyError: 'tools'" in text


def test_two_lies_that_cancel_are_named():
    pair = ["extra-tool", "swap-two"]
    note = "Alone, swap-two breaks catalog-order. Beside extra-tool, its lie is cancelled"
    assert note in lab.board(pair, on=pair).text
    assert "Alone," not in lab.board(WORSE, on=WORSE).text


def test_every_lie_of_the_lessons_boards_is_marked_in_its_own_way():
    on_boards = [
        *WORSE,
        *("extra-tool", "swap-two", "ttl-negative", "ttl-string", "ttl-bool", "ttl-zero"),
        *("scope-capitalised", "scope-private", "duplicate-tool", "changes-early"),
        *("changes-next-call", "silent-change", "rotates", "restart-order", "restart-ttl"),
        *("restart-schema", "needs-discover", "unlocks-after-call", "chatty-stdout"),
        *("cursor-loop", "page-two-no-ttl", "scope-flips"),
    ]
    views = {id: lab.board(id, on=id) for id in on_boards}
    marks = {id: marked_lines(view.html) for id, view in views.items()}
    assert [id for id in marks if not marks[id]] == []
    assert marks["changes-early"] == ["- confirm_echo(message)"]
    assert marks["page-two-no-ttl"] == ["- ttlMs: 60000"]
    assert marks["chatty-stdout"] == ["+ on stdout: Listing tools..."]
    assert marks["silent-change"][-1] == "- notification: the list changed"
    assert all("keys: " in line for line in marks["restart-schema"])
    for id, view in views.items():
        assert load().find(id).sentence in controls(view.widget)[0].description


def test_an_extra_that_is_skipped_or_unwritten_has_a_stand_in():
    assert lab.yours("marked_lines", otherwise=len) is marked_lines
    assert lab.yours("blank", otherwise=len) is lab.yours("skipped", otherwise=len) is len


def test_the_board_marks_a_check_that_disagrees_crashes_or_is_blank():
    checks = {
        "ttl-present": lambda r: True,
        "scope-present": lambda r: r["x"],
        "names-unique": blank,
    }
    text = lab.board(["no-ttl"], on=["no-ttl"], checks=checks).text
    assert "ttl-present  ⚠ says True" in text
    assert "scope-present  ⚠ crashed: KeyError: 'x'" in text
    assert "names-unique  not written yet" in text


def test_text_from_a_server_or_a_learner_stays_text():
    def rename(result):
        result["tools"][0]["name"] = NASTY

    def crash(result):
        raise ValueError(NASTY)

    for view in (
        lab.diff(lab.ask("good"), lab.ask(rename)),
        lab.table({NASTY: {NASTY: NASTY}}),
        lab.check("read-names", crash),
        lab.check("own-lie", rename),
        lab.board(["no-ttl"], or_checker=crash, checks={"ttl-present": crash}),
    ):
        assert "&lt;img" in view.html and "<img" not in view.html


def test_the_timeline_runs_again_when_a_control_moves():
    who, listens, when, area = controls(lab.timeline("changes-early", change_at=700).widget)
    when.value = 1700
    assert "wrong for 300 ms, and 0 calls failed" in area.value
    when.value = 2100
    assert "wrong for 1900 ms, and 4 calls failed" in area.value
    who.value = "announces"
    assert "The client was notified. No call failed." in area.value
    listens.value = False
    assert "wrong for 1900 ms" in area.value
    who.value = "counts-down"
    assert "stamped ttlMs: 1900, and kept confirm_echo until 4000 ms. No call failed." in area.value


@pytest.mark.parametrize(
    "change_at",
    [
        pytest.param(ms, marks=() if ms in (EARLIEST, 400, 2000, LATEST) else pytest.mark.slow)
        for ms in range(EARLIEST, LATEST + 1, STEP)
    ],
)
def test_the_timeline_agrees_with_the_lessons_formula(change_at):
    since, until = live_through_change("changes-early", change_at, False).stale
    assert (since, until - since) == (change_at, 2000 - change_at % 2000)


def test_the_sdks_client_sends_nothing_to_a_proxy(monkeypatch):
    with mock_proxy() as proxy:
        for name, value in proxy.env.items():
            monkeypatch.setenv(name, value)
        assert "LEAK" in lab.two_callers().text
        assert "wrong for 1300 ms" in lab.timeline().text
        assert proxy.requests == []
        # The mock does hear a client that trusts the environment.
        assert httpx2.get(lab.launch(http=True).url).status_code == 502 and proxy.requests


def test_the_leak_needs_a_public_stamp_and_a_sharing_cache():
    stamp, first, share, area = controls(lab.two_callers().widget)
    assert "LEAK: the guest was shown export_salaries" in area.value
    assert "Refused" not in area.value  # the lesson asks for that as a prediction, further on
    share.value = False
    assert "No leak" in area.value
    share.value, first.value = True, "guest first"
    assert "WRONG LIST" in area.value
    stamp.value = "personal-private"
    assert "No leak" in area.value


@pytest.mark.parametrize("id", questions())
def test_a_question_has_one_right_choice_and_explains_each(id):
    _, radio, area = controls(lab.predict(id).widget)
    shown = []
    for choice in radio.options:
        radio.value = choice
        shown.append(area.value)
    assert len(set(shown)) == len(radio.options) > 2
    assert sum("✓" in html for html in shown) == 1
    _, asked_again, area = controls(lab.predict(id).widget)
    assert (asked_again.value, area.value) == (radio.value, shown[-1])


@pytest.mark.parametrize(
    ("platform", "kind"), [(sys.platform, "real processes"), ("emscripten", "lives in this page")]
)
def test_the_first_cell_says_which_kind_of_server_answers(platform, kind, monkeypatch, capsys):
    monkeypatch.setattr("liarlab.lessons.ready.sys", SimpleNamespace(platform=platform))
    lab.ready()
    assert kind in capsys.readouterr().out


def test_the_first_lessons_views_import_without_processes():
    missing = "psutil", "mcp", "httpx2", "starlette", "pytest", "nbformat", "jupyterlab"
    code = f"import sys; sys.modules.update(dict.fromkeys({missing})); import liarlab as lab\n"
    code += "lab.ask, lab.board, lab.diff, lab.ready, lab.yours; print(lab.predict('all-green'))"
    assert succeed(sys.executable, "-c", code).startswith("Predict:")


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: lab.ask(["no-ttl"]), "put \\* before a list"),
        (lambda: lab.board([]), "at least one mutant"),
        (lambda: lab.table([1]), "a dict of dicts"),
        (lambda: lab.progress(99), "There is no lesson 99"),
        (lambda: lab.predict("x"), "There is no question"),
        (lambda: lab.check("x", len), "There is no exercise"),
        (lambda: lab.check("read-names"), "takes 1 more"),
        (lambda: lab.timeline(change_at=0), "from 100 to 3900"),
        (lambda: lab.launch("paged").as_caller("t"), "http=True"),
    ],
)
def test_a_slip_in_a_cell_is_named(call, cause):
    with pytest.raises(lab.LabError, match=cause):
        call()
