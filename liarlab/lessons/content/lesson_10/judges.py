"""The judges of lesson 10: a whole server, and its test file."""

import ast

import pytest

from liarlab.core.learner_code import blame
from liarlab.core.pytest_run import TestRun
from liarlab.display.spinner import working
from liarlab.lessons.checking.cases import sent
from liarlab.lessons.checking.checker import Outcome, Rejected, attempt, written, written_file
from liarlab.lessons.notes import lists, mending, scenarios
from liarlab.lessons.notes.scenarios import HEALTHY, MUTANTS, UNDONE, NotesScenario
from liarlab.lessons.notes.stock import SERVER_FILE, TOOLS

OBJECTIONS = AssertionError, pytest.fail.Exception


def fix_server(answer: str) -> Outcome:
    with working("Probing your server"):
        return mending.judge_server(answer)


def stronger_suite(answer: object) -> Outcome:
    suite = written(answer)
    variants = list(lists.variants())
    with working("Running your suite"), lists.stock_server() as stock:
        for variant in variants:
            server, said = lists.Edited(stock, variant.edits), ""
            try:
                attempt(suite, variant.id, server, allow=OBJECTIONS)
            except OBJECTIONS as error:
                said = blame(error)
            reply = sent(server.list_tools())
            if said and not variant.breaks:
                sentence = f"It fails on {variant.id}, which is honest."
                raise Rejected("false alarm", sentence, f"{said}\n{reply}")
            if variant.breaks and not said:
                evidence = f"{variant.sentence}\n{reply}".strip()
                raise Rejected("missed", f"No assert fails on {variant.id}.", evidence)
    others = sum(bool(variant.breaks) for variant in variants) - len(lists.NAMED_LIES)
    evidence = (
        f"caught: {', '.join(lists.NAMED_LIES)}, and {others} more of their kinds\n"
        "cleared: the server as it is, and twins that add fields"
    )
    return Outcome("caught", "An assert fails for every lie, and none for a twin.", evidence)


def take_home(answer: str, server: str) -> Outcome:
    source, elsewhere = aimed_at_notes(answer)
    # Another server has another trigger, or none, so its file cannot be asked to raise our flag.
    faults = [each for each in scenarios.faults() if not (elsewhere and each is UNDONE)]
    every = [HEALTHY, *faults]
    with working("Running your file", len(every)) as step, scenarios.runs(source, every) as runs:
        for scenario, run in zip(every, runs, strict=True):
            step(scenario.story)
            judge_run(scenario, run)
    sentence = f"Real pytest ran your file {len(every)} times, on a quick copy of the notes server."
    if elsewhere:
        sentence += " Your own SERVER, TOOLS and trigger were not tried: run pytest for that."
    elif server not in mending.passed:
        sentence += " Your my_server has not passed fix-server, so beside it the file may be red."
    rows = [f"green when {HEALTHY.story}", *(f"red   when {x.story}" for x in faults if x.fault)]
    rows.append("red   when any mutant stops lying, breaks another clause, or tells a second lie")
    return Outcome("caught", sentence, "\n".join(rows))


def judge_run(scenario: NotesScenario, run: TestRun) -> None:
    when, evidence = f"When {scenario.story}, your file", f"{run!r}\n{scenario.tip}"
    if run.crashed:
        raise Rejected("crashed", f"{when} raised an error.", repr(run))
    if scenario is not HEALTHY:
        if not run.failed:
            raise Rejected("missed", f"{when} does not go red.", scenario.tip)
    elif run.failed:
        raise Rejected("false alarm", f"{when} goes red.", evidence)
    elif not run.passed:
        raise Rejected("missed", "pytest ran no test. Do their names start with test_?")


def aimed_at_notes(answer: str) -> tuple[str, bool]:
    """The file, and whether it named another server. If so, it now names the notes server."""
    assigned = {
        ast.unparse(node.targets[0]): node
        for node in written_file(answer).body
        if isinstance(node, ast.Assign)
    }
    if "SERVER" not in assigned or SERVER_FILE in ast.unparse(assigned["SERVER"]):
        return answer, False
    ours = {
        "SERVER": f"[sys.executable, os.path.join(os.path.dirname(__file__), {SERVER_FILE!r})]",
        "TOOLS": repr(TOOLS),
        "MUTANTS": repr(MUTANTS),
    }
    lines = answer.split("\n")
    for name in ours.keys() & assigned.keys():
        start, end = assigned[name].lineno - 1, assigned[name].end_lineno or 0
        # Blank lines keep the numbers of those that follow.
        lines[start:end] = [f"import os, sys; {name} = {ours[name]}", *[""] * (end - start - 1)]
    return "\n".join(lines), True
