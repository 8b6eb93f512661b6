"""The widgets' callbacks, which nbval never fires. test_browser.py looks at the page itself."""

import re
import sys
from html import unescape
from types import SimpleNamespace

import httpx2
import pytest

import liarlab as lab
from liarlab.core.output import MAX_LINES
from liarlab.lessons.checking.record import Record
from liarlab.lessons.content import questions
from liarlab.lessons.sdk.demos import live_through_change
from liarlab.lessons.widgets.timeline import EARLIEST, LATEST, STEP
from tests.helpers import succeed
from tests.lessons.proxy import mock_proxy

WORSE = ["no-ttl", "no-scope", "missing-tool", "reversed"]
NASTY = "<img src=x onerror=alert(1)>"


def blank(result): ...


def begun(result):
    names = [tool["name"] for tool in result["tools"]]  # noqa: F841
    ...


def endless(result):
    while "ttlMs" not in result:
        print("again")
    return True


def marked_lines(html):
    html = html.replace("<wbr>", "")
    lines = re.findall(r'<(?:ins|del) class="ll-line">(.*?)</(?:ins|del)>', html)
    return [unescape(re.sub("</?code>", "", line)) for line in lines]


def lit_wires(board):
    return re.findall(r'<i class="ll-(\w+)">', board.html)


def notebook(source):
    """The names that a cell has defined. Call its `run` to run another."""
    names = {"lab": lab}
    names["run"] = lambda source: exec(source, names)
    names["run"](source)
    return names


def test_one_lit_wire_keeps_the_or_test_passing_until_the_last_lie_is_gone():
    board = lab.board(WORSE, on="worse", or_checker=lambda result: result != lab.ask("good"))
    assert "OR test: ✓ Passes. " in board.text and "Per-clause test: ✓ Passes" in board.text
    for mended, lie in enumerate(WORSE[:-1], 1):
        board.move({lie: False})
        assert lit_wires(board) == ["dark"] * mended + ["lie"] * (4 - mended)
        assert f"OR test: ✓ Passes, with {mended} check" in board.text
        assert board.text.count("◌ untested") == mended
        assert "Per-clause test: ✗ Fails. No lie is on to test ttl-present" in board.text
        assert len(board.picture.status.split()) < 25
    assert "OR test: ✗ Fails. There is no lie to catch." in board.move({WORSE[-1]: False}).text
    assert board.move(board.presets["Every lie"]).text.count("● catches the lie") == 4


@pytest.mark.parametrize(
    ("check", "on", "mark", "verdict"),
    [
        (lambda r: "ttlMs" in r, "worse", "● catches", "✓ Passes."),
        (lambda r: int("ttlMs" in r), "worse", "● catches", "✓ Passes."),
        (lambda r: "ttlMs" in r, "no-scope", "◌ untested", "✗ Fails. No lie is on to test ttl-"),
        (lambda r: True, "worse", "✗ misses", "✗ Fails. ttl-present: The check says True."),
        (lambda r: "ttlMs" in r or None, "worse", "✗ misses", "✗ Fails. .* says None"),
        (lambda r: False, "worse", "✗ false alarm", "✗ Fails. .* says False of the good server"),
        (lambda r: "ttlMs" in r and None, "worse", "? can't", ". No answer. .* None .* the good"),
        (lambda r: r["ttlMs"] > 0, "worse", "⚠ crashed", "✗ Fails. .* crashed: KeyError"),
        (lambda r: sys.exit(), "worse", "⚠ crashed", "✗ Fails. .* crashed: SystemExit"),
        (lambda r: str("ttlMs" in r), "worse", "⚠ crashed", "✗ Fails. .* returned 'False'"),
        (blank, "worse", "○ not written", ". No answer. .* is not written yet."),
        (begun, "worse", "○ not written", ". No answer. .* is not written yet."),
        (lambda r: blank(r), "worse", "○ not written", ". No answer. .* calls blank, which is not"),
        (
            lambda r: "cacheScope" in r,
            WORSE[1:],
            "⚠ trips by",
            "⚠ Passes by accident. .* else trip",
        ),
    ],
)
def test_the_per_clause_verdict_is_the_learners(check, on, mark, verdict):
    text = lab.board(WORSE, on=on, or_checker=blank, checks={"ttl-present": check}).text
    assert f"ttl-present: {mark}" in text
    assert "scope-present (built-in): " in text
    assert re.search(f"Per-clause test: {verdict}", text)
    assert "OR test: ? No answer. The checker is not written yet." in text


@pytest.mark.parametrize(
    ("check", "on", "verdict"),
    [
        (lambda r: "ttlMs" in r, [], "✓ Passes"),
        (lambda r: "ttlMs" in r, ["no-ttl", "no-scope"], "✓ Caught"),
        (lambda r: True, ["no-ttl", "no-scope"], "✗ Missed"),
        (blank, ["no-ttl", "no-scope"], "○ Not yet"),
        (blank, [], "○ Not yet"),
        (blank, ["no-scope"], "✓ Caught"),
        (lambda r: r and None, [], "? No failure seen"),
        (lambda r: r.get("ttlMs") == 60000, ["short-ttl"], "✗ False alarm"),
    ],
)
def test_a_board_with_no_or_is_green_only_if_every_lie_is_caught(check, on, verdict):
    board = lab.board(["no-ttl", "no-scope", "short-ttl"], on=on, checks={"ttl-present": check})
    assert f"Verdict: {verdict}." in board.text


def test_a_check_that_only_a_twin_trips_is_a_false_alarm_and_no_accident():
    checks = {"ttl-present": lambda r: r.get("ttlMs") == 60000}
    text = lab.board(["no-ttl", "short-ttl"], on="short-ttl", checks=checks).text
    assert "ttl-present: ✗ false alarm" in text and "False of an honest twin" in text


def test_a_check_that_loops_is_stopped_and_its_printing_is_cut_short(monkeypatch, capsys):
    monkeypatch.setattr("liarlab.core.endless.MAX_STEPS", 1000)
    text = lab.board("no-ttl", on="no-ttl", checks={"ttl-present": endless}).text
    assert re.search(r"The check crashed: .* line \d+: (while|print)", text)
    assert capsys.readouterr().out.count("again") <= MAX_LINES


@pytest.mark.parametrize(
    ("checker", "why"),
    [
        (lambda r: True, "says True of the good server"),
        (lambda r: "ttlMs" not in r or None, "says None (can't tell) of the good server"),
        (lambda r: False, "The liar gets past the checker."),
    ],
)
def test_an_or_checker_must_clear_the_good_server_and_catch_the_liar(checker, why):
    text = lab.board(WORSE, on="worse", or_checker=checker).text
    assert "OR test: ✗ Fails." in text and why in text


@pytest.mark.parametrize(
    ("answer", "mark"), [(True, "✗ fails"), (False, "✗ false alarm"), (None, "? can't tell")]
)
def test_an_answer_where_the_clause_cannot_tell(answer, mark):
    checks = {"ttl-valid": lambda r: "ttlMs" in r or answer}
    assert f"ttl-valid: {mark}" in lab.board("no-ttl", on="no-ttl", checks=checks).text


def test_a_learners_own_lies_get_switches_and_the_clauses_that_they_break():
    def my_lie(result):
        """Says soon."""
        result["ttlMs"] = "soon"

    def reversed(result):  # named as one of ours
        result["tools"][1]["inputSchema"]["properties"]["message"]["type"] = "number"

    board = lab.board(["no-ttl", my_lie, reversed, lambda result: 1 / 0], on=my_lie)
    assert "Says soon." in board.html
    assert "Switched on: my-lie. Broken: ttl-valid." in board.text
    unnoticed = "Verdict: ◌ Not caught. No check trips on reversed-3."
    assert unnoticed in board.move({"reversed-3": True}).text  # though the other lie is caught
    retyped = marked_lines(board.move({"my-lie": False}).html)[1]
    assert retyped == '+   inputSchema.properties.message.type: "number"'
    board.move({list(board.switches)[-1]: True})
    assert "No verdict" in board.html and "ZeroDivisionError" in board.text
    assert "catches" not in board.html


def test_an_own_lie_that_crashes_a_check_still_gets_its_verdict():
    def no_tools(result):
        del result["tools"]

    checks = {"names-unique": lambda result: len(result["tools"]) > 0}
    text = lab.board(no_tools, on=no_tools, checks=checks).text
    assert "Broken: list-readable." in text and "crashed: KeyError: 'tools'" in text


def test_two_lies_that_cancel_are_named():
    pair = ["extra-tool", "swap-two"]
    note = "Alone, swap-two breaks catalog-order. Beside extra-tool, its lie is cancelled"
    assert note in lab.board(pair, on=pair).text
    assert "cancelled" not in lab.board(WORSE, on=WORSE).text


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
    assert [id for id in marks if not marks[id] or "✓ Caught" not in views[id].text] == []
    assert marks["changes-early"] == ["- confirm_echo(message)"]
    assert marks["page-two-no-ttl"] == ["- ttlMs: 60000"]
    assert marks["chatty-stdout"] == ["+ on stdout: Listing tools..."]
    assert marks["silent-change"][-1] == "- notification: the list changed"
    assert all("keys: " in line for line in marks["restart-schema"])


def test_a_stand_in_is_marked_and_gives_way_to_the_learners_own_check():
    cell = notebook("""
def ttl_present(result): ...
check = lab.yours("ttl_present", otherwise=lambda result: "ttlMs" in result)
board = lab.board("no-ttl", on="no-ttl", checks={"ttl-present": check}, or_checker=bool)""")
    text = cell["board"].text
    assert "ttl-present (stand-in): ● catches the lie" in text
    assert "Per-clause test: ○ Passes, with a stand-in." in text
    assert cell["check"]({"ttlMs": 0}) is True
    cell["run"]("def ttl_present(result): return True")
    assert "ttl-present: ✗ misses the lie" in cell["board"].move({}).text
    assert lab.yours("marked_lines", otherwise=len) is marked_lines


def test_a_stand_in_works_wherever_its_function_does():
    def no_ttl(result):
        del result["ttlMs"]

    assert "ttlMs" not in lab.ask(lab.yours("skipped", otherwise=no_ttl))
    checker = lab.yours("skipped", otherwise=lambda result: "ttlMs" not in result)
    assert "OR test (stand-in): ✓" in lab.board(no_ttl, on=no_ttl, or_checker=checker).text


def test_an_or_checker_that_accuses_a_twin_earns_no_tick():
    board = lab.board(
        ["no-ttl", "short-ttl"], on="short-ttl", or_checker=lambda r: r["ttlMs"] < 60000
    )
    assert "OR test: ⚠ Passes by accident" in board.text


def test_a_board_follows_the_learners_edits():
    cell = notebook("""
def check(result): return True
def is_lying(result): return False
def my_lie(result): ...
checks = {"ttl-present": check}
board = lab.board(["no-ttl", my_lie], on="no-ttl", checks=checks, or_checker=is_lying)
def check(result): return "ttlMs" in result
def is_lying(result): return "ttlMs" not in result
def my_lie(result): result["cacheScope"] = "all"
""")
    board = cell["board"]
    assert "✗ misses" in board.text and "OR test: ✗ Fails" in board.text
    board.move({"my-lie": True})
    assert "Broken: ttl-present, scope-valid." in board.text
    assert "OR test: ✓ Passes" in board.text and "Per-clause test: ✓ Passes" in board.text


def test_checks_that_were_made_in_a_loop_stay_apart():
    cell = notebook("""
checks = {}
for clause, key in {"ttl-present": "ttlMs", "scope-present": "cacheScope"}.items():
    def has(result, key=key): return key in result
    checks[clause] = has
board = lab.board(["no-ttl", "no-scope"], on="no-ttl", checks=checks)""")
    assert "✓ Caught" in cell["board"].move({}, again=True).text


def test_a_verdict_sets_code_as_code():
    html = lab.check("or-checker", blank).html
    assert "<code>...</code>" in html and "`" not in html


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
        lab.board(rename, on=rename),
        lab.board(["no-ttl"], or_checker=crash, checks={"ttl-present": crash}),
    ):
        assert "&lt;img" in view.html and "<img" not in view.html
    assert "<img" not in lab.board(rename).playable()


def test_the_timeline_runs_again_when_a_control_moves():
    timeline = lab.timeline("changes-early", change_at=700)
    assert "wrong for 300 ms, and 0 calls failed" in timeline.move({"change_at": 1700}).html
    assert "wrong for 1900 ms, and 4 calls failed" in timeline.move({"change_at": 2100}).html
    assert "The client was notified. No call failed." in timeline.move({"server": "announces"}).html
    assert "wrong for 1900 ms" in timeline.move({"listens": False}).html
    kept = "stamped ttlMs: 1900, and kept confirm_echo until 4000 ms. No call failed."
    assert kept in timeline.move({"server": "counts-down"}).html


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
    callers = lab.two_callers()
    assert "LEAK: the guest was shown export_salaries" in callers.html
    assert "Refused" not in callers.html  # the lesson asks for that as a prediction, further on
    assert "No leak" in callers.move({"share_public": False}).html
    assert "WRONG LIST" in callers.move({"share_public": True, "first": "guest"}).html
    assert "No leak" in callers.move({"server": "personal-private"}).html


@pytest.mark.parametrize("id", questions())
def test_a_question_has_one_right_choice_and_keeps_its_answer(id, tmp_path, monkeypatch):
    def in_a_new_kernel():
        monkeypatch.setattr("liarlab.lessons.widgets.questions.RECORD", Record(tmp_path))
        return lab.predict(id)

    in_a_new_kernel().playable()
    question = in_a_new_kernel()
    assert question.values == {"choice": None}  # a recording answers nothing
    shown = [question.move({"choice": say}).picture.html for say in question.options["choice"]]
    assert len(set(shown)) == len(shown) > 2
    assert sum("✓ Right." in html for html in shown) == 1
    assert in_a_new_kernel().picture.html == shown[-1]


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
        (lambda: lab.check("read-names"), "Call it as"),
        (lambda: lab.timeline(change_at=0), "from 100 to 3900"),
        (lambda: lab.launch("paged").as_caller("t"), "http=True"),
    ],
)
def test_a_slip_in_a_cell_is_named(call, cause):
    with pytest.raises(lab.LabError, match=cause):
        call()


def test_in_vs_code_the_advice_names_its_own_button():
    code = "__vsc_ipynb_file__ = ''\nimport liarlab\nprint(liarlab.predict('inherited-check').html)"
    assert "in VS Code, click Run All" in succeed(sys.executable, "-c", code)


def test_a_move_that_is_sent_twice_is_made_once():
    question, moves = lab.predict("inherited-check"), []
    question.move = lambda values, again: moves.append(values)
    for asked in (1, 1, 2):
        question.widget.answer(None, {"values": asked, "asked": asked})
    assert moves == [1, 2]
