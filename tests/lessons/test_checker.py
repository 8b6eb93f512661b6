"""The exercise checker's own logic, on made-up cases. test_exercises.py uses live servers."""

import re
import sys
from contextlib import suppress
from dataclasses import FrozenInstanceError
from itertools import islice

import pytest

import liarlab as lab
from liarlab.core import endless
from liarlab.core.output import MAX_CHARACTERS, MAX_LINES, NOTE
from liarlab.errors import ProbeError
from liarlab.lessons.checking import checker
from liarlab.lessons.checking.checker import Case, Rejected
from liarlab.lessons.content import exercises

TWO = [Case("honest", ("h",), True, "sent h"), Case("liar", ("l",), False, "sent l")]
THREE = [*TWO, Case("mute", ("m",), None, "sent m")]


def outcome(judge, *args, **options):
    try:
        return judge(*args, **options)
    except Rejected as rejection:
        return rejection.outcome


def says(cases, *answers, **options):
    table = dict(zip("hlm", answers, strict=False))
    got = outcome(checker.predicate, lambda key: table[key], cases, **options)
    return f"{got.icon} {got.state}: {got.sentence} | {got.evidence}"


@pytest.mark.parametrize(
    ("cases", "answers", "start"),
    [
        (TWO, (True, False), "✓ caught"),
        (TWO, (1, 0), "✓ caught"),
        (TWO, (True, "False"), "✗ wrong: Return True or False, not the str 'False'."),
        (TWO, (["x"], False), "✗ wrong: Return True or False, not the list ['x']."),
        (THREE, (2, False, None), "✗ wrong: Return True or False, not the int 2."),
        (TWO, (True, None), "✗ missed: Your check says None on liar, so this lie gets through. No"),
        (TWO, (True, True), "✗ missed: Your check says True on liar, so this lie gets through."),
        (TWO, (False, False), "✗ false alarm: Your check says False on honest. That server does"),
        (
            TWO,
            (False, True),
            "✗ wrong: Every answer is turned round. Return True when the server k",
        ),
        (THREE, (True, False, None), "✓ caught"),
        (THREE, (True, None, None), "✗ missed: Your check says None on liar"),
        (THREE, (None, False, None), "✗ wrong: Your check says None on honest, where it can te"),
        (THREE, (True, False, True), "✗ wrong: Your check says True on mute, where it cannot tell"),
        (THREE, (True, False, False), "✗ false alarm: Your check says False on mute, where it"),
        (THREE, (False, True, None), "✗ wrong: Every answer is turned round."),
        (THREE[::-1], (True, True, True), "✗ missed"),
        (THREE, (False, None, None), "✗ false alarm"),
    ],
)
def test_a_predicate(cases, answers, start):
    assert says(cases, *answers).startswith(start)


def test_the_evidence_names_the_servers():
    assert says(TWO, True, False).endswith("| caught: liar\ncleared: honest")
    assert says(THREE, True, False, None).endswith("liar\ncleared: honest\ncan't tell: mute")
    assert says(TWO, True, True).endswith("| sent l")


def test_a_missing_else_is_told_what_to_return():
    assert "no `return` gives None. Return False here." in says(TWO, True, None)
    assert "Return False here." in says(TWO, None, True, accuses=True)
    assert "Return True here." in says(TWO, False, None, accuses=True)


def test_lesson_twos_checker_returns_true_for_a_liar():
    assert says(TWO, False, True, accuses=True).startswith("✓ caught")
    assert says(TWO, False, False, accuses=True).startswith("✗ missed")
    assert "Return True when the server lies." in says(TWO, True, False, accuses=True)


def test_a_reader():
    cases = [Case("one", (1,), [1], "sent 1"), Case("two", (2,), [2], "sent 2")]
    assert outcome(checker.reader, lambda n: (n,), cases).sentence.endswith("in all 2 cases.")
    assert outcome(checker.reader, lambda n: [3], cases).state == "wrong"
    wrong = outcome(checker.reader, lambda n: [1], cases)
    assert (wrong.sentence, wrong.evidence) == ("On two:", "wanted [2]\ngot    [1]\nsent 2")
    assert outcome(checker.reader, lambda n: n, cases, lambda got, want: [got] == want).solved


def test_a_long_answer_is_cut_short():
    assert checker.shown("x" * 999) == "'" + "x" * 199 + "…"


def test_a_stub_is_not_yet_and_a_called_function_is_named():
    def stub(result):
        """A docstring is no answer."""
        ...

    assert outcome(checker.written, stub).state == "not yet"
    assert "with no ()" in outcome(checker.written, True).sentence


@pytest.mark.parametrize(
    "answer", [lambda: True, lambda: False, lambda x: x, lambda: len(""), lambda: (yield), len]
)
def test_the_shortest_answers_are_not_stubs(answer):
    assert checker.written(answer) is answer


def unwritten(result): ...


def test_an_answer_that_returns_nothing_or_calls_a_stub_is_not_yet():
    def prints(result):
        print(result)

    assert "returns nothing" in outcome(checker.predicate, prints, TWO).sentence
    waiting = outcome(checker.predicate, lambda result: unwritten(result), TWO)
    assert waiting.state == "not yet" and "calls unwritten" in waiting.sentence
    assert outcome(checker.predicate, lambda x: None if x == "m" else x == "h", THREE).solved


def test_a_crash_in_a_helper_shows_their_own_line_first():
    def helper():
        raise ValueError("x")

    def answer():
        return [helper() for _ in "a"]

    theirs, helpers = outcome(checker.attempt, answer, "good").evidence.splitlines()
    assert theirs.endswith('return [helper() for _ in "a"]')
    assert helpers.startswith("That line called helper,") and helpers.endswith('ValueError("x")')


def test_pytests_own_exceptions_are_crashes_unless_allowed():
    assert outcome(checker.attempt, pytest.fail, "good", "no").state == "crashed"
    with pytest.raises(pytest.fail.Exception):
        checker.attempt(pytest.fail, "good", "no", allow=(pytest.fail.Exception,))


def test_a_long_crash_is_cut_short():
    assert len(outcome(checker.attempt, lambda: {}["x" * 999], "good").evidence) < 600


def test_a_judge_cannot_rewrite_a_case_or_an_exercise():
    with pytest.raises(FrozenInstanceError):
        TWO[0].want = True
    with pytest.raises(FrozenInstanceError):
        exercises()["read-names"].lesson = 1


def test_a_crash_shows_their_line_and_none_of_ours():
    def answer(result):
        return result["ttlMs"]

    crash = outcome(checker.attempt, answer, "worse", {})
    assert (crash.state, crash.sentence) == ("crashed", "On worse, your code raised an error.")
    assert crash.evidence.startswith("KeyError: 'ttlMs', at line ")
    assert crash.evidence.endswith(': return result["ttlMs"]')
    assert outcome(checker.attempt, sys.exit, "good", 1).state == "crashed"


def test_a_missing_name_suggests_running_the_cells_above():
    crash = outcome(checker.attempt, lambda: names, "good")  # noqa: F821
    assert crash.sentence.count("Restart Kernel and Run up to Selected Cell") == 1


@pytest.mark.parametrize("error", [ProbeError("gone"), AssertionError()])
def test_what_is_not_the_learners_crash_passes_through(error):
    def answer():
        raise error

    with pytest.raises(type(error)):
        checker.attempt(answer, "good", allow=(AssertionError,))


def test_an_answer_cannot_spoil_the_next_case():
    result, names, server = {"tools": [1]}, [1], object()
    checker.attempt(lambda r, n: (r["tools"].clear(), n.clear()), "good", result, names)
    assert (result, names) == ({"tools": [1]}, [1])
    assert checker.attempt(lambda same: same, "good", server) is server


@pytest.mark.parametrize(
    ("text", "start"),
    [
        (None, "wrong: Hand over the file's text"),
        ("x = 1\ndef f(:", "crashed: SyntaxError: invalid syntax, at line 1 of f: def f(:"),
        ("def f():\n    1\nx = = 1", "crashed: SyntaxError: invalid syntax, at: x = = 1"),
        ("def f():\n    'doc'\n    ...", "not yet"),
        ("def f():\n    reply = get()\n    ...", "not yet"),
    ],
)
def test_a_file_that_cannot_be_run(text, start):
    got = outcome(checker.written_file, text)
    assert f"{got.state}: {got.sentence}".startswith(start)


@pytest.mark.parametrize("body", ["'doc'; assert 1", "print(1)", "return 1", "assert 1; ..."])
def test_a_file_that_can(body):
    assert checker.written_file(f"def f(): {body}").body[0].name == "f"


@pytest.mark.parametrize("text", ["line\n", "x", "x" * 99_999])
def test_what_an_answer_prints_is_capped(text, capsys):
    def chatty(result):
        for _ in range(5000):
            print(text, end="")
            print(text, end="", file=sys.stderr)
        return []

    lab.check("read-names", chatty)
    for printed in capsys.readouterr():
        assert printed.startswith(text[:9]) and printed.endswith(NOTE)
        assert len(printed) <= MAX_CHARACTERS + len(NOTE) + 1
        assert printed.count("\n") <= MAX_LINES + 1


def test_a_short_print_is_shown_whole(capsys):
    lab.check("read-names", lambda result: print("hello") or [])
    assert capsys.readouterr().out == "hello\n"


def test_an_endless_answer_is_stopped_and_its_line_is_named(monkeypatch):
    def grows(result):
        with suppress(Exception):
            for tool in islice(result["tools"], 10_000):
                result["tools"].append(tool)

    monkeypatch.setattr(endless, "MAX_STEPS", 1000)
    said = lab.check("own-lie", grows).text
    assert said.startswith("✗ Crashed. On good, your code had to be stopped. Does its loop end?")
    assert re.search(r'after 1,000 steps, at line \d+: .*result\["tools"]', said)
    assert sys.gettrace() is None


def test_a_check_is_true_only_when_it_earns_the_tick():
    assert lab.check("ttl-present", lambda result: "ttlMs" in result)
    for answer in (lambda result: True, lambda result: result["x"], unwritten):
        assert not lab.check("ttl-present", answer)
    assert not outcome(checker.written, unwritten)


def test_a_lie_that_loops_in_a_servers_process_is_stopped_there():
    def grows(result):
        for tool in result["tools"]:
            result["tools"].append(tool)

    with pytest.raises(
        lab.LabError, match=r"grows crashed: still going after .* steps, at line \d+: "
    ):
        lab.ask(grows)
