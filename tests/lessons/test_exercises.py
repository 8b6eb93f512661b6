"""The checks of lessons 1 to 9, on live servers. nbval runs the solutions and the stubs."""

import os
import signal
import sys

import pytest

import liarlab as lab
from liarlab.bundled.neighbours import FAMILIES
from liarlab.core import endless
from liarlab.errors import Interrupted
from liarlab.lessons.authoring.mutation import mutate
from liarlab.lessons.authoring.solutions import solutions
from liarlab.lessons.checking import family
from liarlab.lessons.checking.check import outcome_of
from liarlab.lessons.content import exercises
from liarlab.liar.library import load
from tests.helpers import alive, posix_only, succeed

RIGHT = "solved"
ANSWERS = {id: each.table["answers"] for id, each in exercises().items() if "answers" in each.table}
GOOD_TEST, MUTANT_TEST = solutions()["pytest-file"].parts


def told(id, *parts):
    outcome = solutions()[id].outcome(*parts)
    return RIGHT if outcome.solved else outcome.state, f"{outcome.sentence}\n{outcome.evidence}"


def test_every_exercise_has_a_solution_and_a_plausible_wrong_answer():
    refused = {id for id, rows in ANSWERS.items() if any(row["gets"] != RIGHT for row in rows)}
    ours = {id for id, exercise in exercises().items() if exercise.lesson <= 9}
    assert ours <= refused | {"pytest-file"} and set(exercises()) == set(solutions())


def param(id, *values, name=""):
    """From lesson 7 on, a check runs an experiment on each of many servers."""
    marks = [pytest.mark.slow] if exercises()[id].lesson >= 7 else []
    return pytest.param(id, *values, id=f"{id} {name}".strip(), marks=marks)


@pytest.mark.parametrize("id", [param(id) for id in ANSWERS])
def test_both_constants_are_rejected(id):
    states = {outcome_of(id, answer).state for answer in (lambda *_: True, lambda *_: False)}
    assert states in ({"missed", "false alarm"}, {"wrong"})


@pytest.mark.parametrize(
    ("id", "state", "words", "code"),
    [
        param(id, row["gets"], row.get("says", ""), row["code"], name=number)
        for id, rows in ANSWERS.items()
        for number, row in enumerate(rows, 1)
    ],
)
def test_a_plausible_answer(id, state, words, code):
    got, said = told(id, code)
    assert got == state and words in said, said


@pytest.mark.slow
@pytest.mark.parametrize("id", [id for id in solutions() if exercises()[id].lesson <= 6])
def test_each_mutant_of_a_solution_is_refused_or_explained(id):
    """The later lessons take minutes, and are left to the tool itself."""
    assert mutate(solutions()[id]).surprises == []


def test_answers_meet_the_whole_library_and_the_familiar_servers_first():
    tried = family.servers(*FAMILIES)
    assert tried[:6] == ["good", "no-ttl", "no-scope", "missing-tool", "reversed", "worse"]
    assert {id for id in load().lies if "@" not in id} - set(tried) <= {
        id for id, lie in load().lies.items() if lie.listing.method != "tools/list"
    }
    assert not any("@" in id for id in tried)


def test_no_neighbour_hides_another_by_its_id():
    ids = family.neighbours(*FAMILIES)
    assert len(ids) == len(set(ids))


def test_the_judges_of_lessons_1_to_5_load_without_processes():
    code = (
        "import sys\n"
        "sys.modules.update(dict.fromkeys(['psutil', 'mcp', 'httpx2', 'pytest']))\n"
        "from liarlab.lessons.checking.judge import judge_of\n"
        "from liarlab.lessons.content import exercises\n"
        "own = [x for x in exercises().values() if x.lesson <= 5 and 'clause' not in x.table]\n"
        "print(len([judge_of(x) for x in own]))"
    )
    assert int(succeed(sys.executable, "-c", code)) >= 13


def test_a_syntax_error_is_placed_in_its_own_test_and_not_counted_from_the_header():
    state, said = told("pytest-file", GOOD_TEST, "assert broken(mutant) = [clause]")
    assert state == "crashed"
    assert "at line 2 of test_mutant_breaks_its_clause_alone: assert broken(mutant) =" in said


@pytest.mark.parametrize(
    ("first", "second", "state", "words"),
    [
        ("assert True", MUTANT_TEST, "missed", "In the first test, assert"),
        ("assert False", "assert False", "false alarm", "nothing is wrong"),
        (GOOD_TEST, "assert broken('worse')", "missed", "no-ttl is mended"),
        (GOOD_TEST, "assert clause in broken(mutant)", "missed", "no-ttl also breaks"),
        (GOOD_TEST, "assert len(broken(mutant)) == 1", "missed", "scope-present instead"),
        ("assert brokn('good')", "pass", "crashed", "line 2 of test_good_server_breaks_nothing"),
        ("assert not broken('good')", "[only] = broken(mutant)\nassert only == clause", RIGHT, ""),
    ],
)
@pytest.mark.slow
def test_pytest_file(first, second, state, words):
    got, said = told("pytest-file", first, second)
    assert got == state and words in said and "✓" not in said, said


@pytest.mark.parametrize("id", [param(id) for id in ANSWERS if id != "quietest-liar"])
@pytest.mark.usefixtures("stop_button")
def test_stop_names_the_line_that_was_running(id):
    def loops(*given):
        while given:
            signal.raise_signal(signal.SIGINT)
        return given

    with pytest.raises(Interrupted) as stop:
        lab.check(id, loops)
    assert stop.value._render_traceback_()[0].endswith(": signal.raise_signal(signal.SIGINT)")


@posix_only
@pytest.mark.slow
@pytest.mark.parametrize("id", ["own-lie", "derived-liar"])
@pytest.mark.usefixtures("stop_button")
def test_stop_ends_a_mutant_that_loops_only_when_it_is_served(id, tmp_path):
    learner = os.getpid()

    def loops(result):
        if os.getpid() != learner:
            (tmp_path / "pid").write_text(str(os.getpid()))
            os.kill(learner, signal.SIGINT)
            while True:
                pass

    with pytest.raises(Interrupted):
        lab.check(id, loops)
    assert not alive(int((tmp_path / "pid").read_text()))
    assert told(id, *solutions()[id].parts)[0] == RIGHT


@pytest.mark.parametrize(
    "loop", ["while True: print('again')", "pass\nfor n in iter(int, 1): pass"]
)
def test_a_test_file_that_loops_is_stopped_at_its_line(loop, monkeypatch):
    monkeypatch.setattr(endless, "MAX_STEPS", 1000)
    state, said = told("pytest-file", loop, MUTANT_TEST)
    assert state == "crashed" and "had to be stopped" in said
    assert f"of test_good_server_breaks_nothing: {loop.splitlines()[-1]}" in said


@pytest.mark.usefixtures("stop_button")
def test_stop_ends_a_test_file_and_puts_the_servers_back():
    file = "import signal\ndef test_it():\n    signal.raise_signal(signal.SIGINT)"
    with pytest.raises(Interrupted):
        lab.pytest_file(file, instead={"good": "no-ttl"})
    assert "ttlMs" in lab.ask("good")


@pytest.mark.parametrize(
    "file",
    [
        "while True: pass",
        "import pytest\n@pytest.fixture\ndef x():\n    while True: pass\ndef test_it(x): pass",
    ],
)
def test_a_loop_outside_a_test_is_stopped_too(file, monkeypatch):
    monkeypatch.setattr(endless, "MAX_STEPS", 1000)
    run = lab.pytest_file(file)
    assert not run and "1,000 steps" in repr(run) and "while True" in repr(run)


def test_a_run_of_a_file_is_true_only_when_it_is_green():
    file = "import liarlab as lab\ndef test_it():\n    assert 'ttlMs' in lab.ask('good')"
    assert lab.pytest_file(file)
    assert not lab.pytest_file(file, instead={"good": "no-ttl"})
    assert not lab.pytest_file("def helper(): pass")
