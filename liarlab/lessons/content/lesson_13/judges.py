"""Lesson 13: a learner's tests are scored for real, and run on an honest twin of the bookshop."""

import subprocess
import sys
from pathlib import Path
from types import ModuleType

import pytest

from liarlab.core.pytest_run import TestRun, run_pytest
from liarlab.errors import LabError
from liarlab.lessons.checking.checker import Outcome, Rejected, written_file
from liarlab.paths import new_path
from liarlab.scoring.accepted import DEFAULT_FILE
from liarlab.scoring.result import Score
from liarlab.scoring.score import score
from liarlab.text import listed

APP = Path(__file__).with_name("app.py").read_text(encoding="utf-8")
NEXT_RELEASE = APP.replace('"price": PRICES[id]}', '"price": PRICES[id], "in_stock": 4 * id}')
# What the README leaves free: the machine's name, an error's wording, and new fields.
TWIN = {"web-1": "web-2", "No such book.": "Gone.", "JSONResponse({": 'JSONResponse({"v": 2, '}
# Each part of a reply, as the start of its lies' ids, with the sentence that promises it.
PROMISES = {
    "GET /books 200 status": "GET /books answers 200",
    "GET /books 200 /titles": "every title, once, from A to Z",
    "GET /books/{id} 200 status": "GET /books/{id} answers 200",
    "GET /books/{id} 200 /title": "with the book's title",
    "GET /books/{id} 200 /price": "and its price in cents",
    "GET /books/{id} 404 status": "an unknown id gets a 404",
    "POST /orders 201 status": "POST /orders answers 201",
    "POST /orders 201 /total": "the total is the price times the copies",
}
QUICK = ["--disable-plugin-autoload", "--color=no"]
LISTING = "sorted(TITLES.values())"
# A score changes a value in one direction, and knows no formula. So `<=`, a look at one title or an
# order of one copy would seem to check them. These edits of the app tell the lies that it does not.
MORE_FAULTS = {
    "a lower price": ('"price": PRICES[id]', '"price": PRICES[id] - 1'),
    "a lower total": ('wanted["copies"]', 'wanted["copies"] - 1'),
    "the price of one copy, however many are ordered": (' * wanted["copies"]', ""),
    "a longer title": ("TITLES[id]", 'TITLES[id] + "s"'),
    "an earlier first title": (LISTING, '["Emm", "Ulysses", "Walden"]'),
    "a wrong second title": (LISTING, '["Emma", "Ulysse", "Walden"]'),
    "a wrong last title": (LISTING, '["Emma", "Ulysses", "Walde"]'),
    "the last two titles out of order": (LISTING, '["Emma", "Walden", "Ulysses"]'),
}
# A score tries one other status, and `in (404, 410)` would get past it. These are the likely ones.
for status in (201, 202, 203, 204, 206, 304):
    MORE_FAULTS[f"{status} for the list"] = '"web-1"}', f'"web-1"}}, {status}'
    MORE_FAULTS[f"{status} for a book"] = "PRICES[id]}", f"PRICES[id]}}, {status}"
for status in (200, 202, 204, 303):
    MORE_FAULTS[f"{status} for an order"] = ", 201)", f", {status})"
for status in (204, 400, 401, 403, 405, 410, 422, 500):
    MORE_FAULTS[f"{status} for an unknown id"] = ", 404)", f", {status})"
LOWER_STOCK = {"a lower in_stock": ("4 * id", "4 * id - 1")}
STOCK = {"GET /books/{id} 200 /in_stock": "in_stock is the number of copies on the shelf"}


def new_project(tests: str, app: str = APP) -> Path:
    """A temporary folder with the bookshop and these tests."""
    (folder := new_path()).mkdir()
    for name, text in {"app.py": app, "test_app.py": tests, "pytest.ini": "[pytest]"}.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def coverage(folder: Path) -> str:
    """pytest's last line, and coverage.py's report on the app."""
    tool = [sys.executable, "-m", "coverage"]
    run = [*tool, "run", "--branch", "--include=app.py", "-m", "pytest", "-q", *QUICK]
    ran, report = (
        subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False).stdout
        for command in (run, [*tool, "report"])
    )
    return f"{ran.splitlines()[-1].partition(' in ')[0]}\n\n{report.strip()}"


def run_on(app: str, tests: str, *options: str) -> TestRun:
    """In this process, where a test that never ends is stopped at its line."""
    exec(app, vars(module := ModuleType("app")))
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, "app", module)
        return run_pytest("test_app.py", tests, *options)


def scored(tests: str, app: str, accepted: str = "") -> Score:
    written_file(tests)
    twin = app
    for old, new in TWIN.items():
        twin = twin.replace(old, new)
    for source, where in ((app, "the bookshop as it is"), (twin, "an honest twin")):
        run = run_on(source, tests)
        if run.crashed and source is app:
            raise Rejected("crashed", f"Your tests crash on {where}.", repr(run))
        if not run:
            why = " It has another machine name, other wording, and a new field."
            sentence = f"Your tests are not green on {where}.{why if source is twin else ''}"
            raise Rejected("false alarm" if run.problems else "not yet", sentence, repr(run))
    folder = new_project(tests, app)
    (folder / DEFAULT_FILE).write_text(accepted, encoding="utf-8")
    try:
        return score([sys.executable, "-m", "pytest", *QUICK], folder=folder)
    except LabError as error:
        raise Rejected("missed", "Your tests cannot be scored.", str(error)) from None


def keeps(result: Score, promises: dict[str, str]) -> None:
    for part, sentence in promises.items():
        lies = [id for id in result.mutants if id.startswith(part)]
        missed = [id for id in lies if result.mutants[id].outcome != "caught"]
        if missed or not lies:
            evidence = f"missed: {listed(missed, 3)}" if lies else "No test gets that reply."
            raise Rejected("missed", f"A lie gets past this promise: “{sentence}”.", evidence)


def notices(tests: str, app: str, faults: dict[str, tuple[str, str]]) -> None:
    for story, (old, new) in faults.items():
        if run_on(app.replace(old, new), tests, "-x", "--tb=no", "--assert=plain"):
            raise Rejected("missed", f"Your tests stay green when the shop sends {story}.")


def mend_tests(tests: str) -> Outcome:
    keeps(result := scored(tests, APP), PROMISES)
    notices(tests, APP, MORE_FAULTS)
    sentence = "Every lie about a promise is caught, and an honest twin stays green."
    return Outcome("caught", sentence, result.share)


def accept_the_rest(tests: str, lines: object) -> Outcome:
    if not (isinstance(lines, list) and all(isinstance(line, str) for line in lines)):
        raise Rejected("wrong", "Hand over a list of lines, each in quotes.")
    if not lines:
        raise Rejected("not yet", "Copy the lines that you accept into the list.")
    result = scored(tests, APP, "\n".join(lines))
    for id in result.missed:
        if id.startswith(tuple(PROMISES)):
            raise Rejected(
                "missed", f"{id} breaks a promise. Mend the tests, and accept no such lie."
            )
        if result.mutants[id].accepted == "":
            raise Rejected("wrong", f"Say why {id} is no promise, after a # on its line.")
    keeps(result, PROMISES)
    if result.new_misses:
        raise Rejected("wrong", "The gate is still red.", f"missed: {listed(result.new_misses, 4)}")
    if result.outdated:
        raise Rejected("wrong", "A line accepts a lie that is not missed.", listed(result.outdated))
    return Outcome("right", "The gate is green, and each miss has its reason.", result.summary)


def guard_the_stock(test: str) -> Outcome:
    keeps(scored(test, NEXT_RELEASE), STOCK)
    notices(test, NEXT_RELEASE, LOWER_STOCK)
    return Outcome("caught", "Each lie about in_stock is caught, and an honest twin stays green.")
