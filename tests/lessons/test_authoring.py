"""A lesson's folder outside the course: it builds, and its judges can be put on trial."""

from textwrap import dedent

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from liarlab.errors import LabError
from liarlab.lessons.authoring.build import build
from liarlab.lessons.authoring.mutation import mutate
from liarlab.lessons.authoring.solutions import solutions_of
from liarlab.lessons.content.lesson import read_lesson

API = """
import json

import liarlab as lab


def make_app():
    def app(environ, start):
        start("200 OK", [("Content-Type", "application/json")])
        return [json.dumps({"total": 1}).encode()]

    return app


stock = lab.Contract(app=make_app)
"""
CLAUSE = """
@stock.clause
def in_stock(api):
    return api.get("/").json()["total"] > 0
"""
JUDGES = f"""{API}{CLAUSE}
from liarlab.lessons.checking.checker import Outcome


@stock.mutant(breaks="in-stock")
def sold_out(reply, body):
    body["total"] = 0


def own_mutant(contract, optional=None):
    return Outcome("right" if contract.matrix() else "missed", "")
"""
TABLE = """
[exercises.has-stock]
clause = "in-stock"
contract = "stock"

[exercises.own-mutant]
"""
CHECK = """
def has_stock(api):
    # BEGIN SOLUTION
    return api.get("/").json()["total"] > 0
    # END SOLUTION


lab.check("has-stock", has_stock)
"""
MUTANT = """
# BEGIN SOLUTION
@stock.mutant(breaks="in-stock")
def none_left(reply, body):
    "A docstring makes no mutant."
    body["total"] = 0
# END SOLUTION
"""
CELLS = [API, CLAUSE, CHECK, MUTANT, 'lab.check(\n    "own-mutant", stock\n)']


@pytest.fixture
def lesson(tmp_path):
    def write(cells=CELLS, table=TABLE):
        folder = tmp_path / "lesson_14"
        (folder / "solutions").mkdir(parents=True)
        (folder / "lesson.toml").write_text(table)
        (folder / "judges.py").write_text(JUDGES)
        cells = [new_markdown_cell("# 14. Stock"), *(new_code_cell(dedent(x)) for x in cells)]
        nbformat.write(new_notebook(cells=cells), folder / "solutions" / "14-stock.ipynb")
        return read_lesson(folder)

    return write


def test_a_solution_may_build_a_contract_and_what_it_does_not_need_is_not_run(lesson):
    found = solutions_of(lesson([API, "!false", "shown = 1 / 0", *CELLS[1:]]))
    for solution in found.values():
        assert solution.outcome(*solution.parts)
        assert not solution.outcome(*solution.stubs)
    trials = mutate(found["own-mutant"])
    assert trials.surprises == ["accepted, and not explained: body['total'] = -1"]
    assert not trials


def test_an_exercise_on_a_contract_is_as_strict_as_its_mutants(lesson):
    trials = mutate(solutions_of(lesson())["has-stock"])
    assert "return api.get('/').json()['total'] >= 0" in trials.having("missed")
    assert "return api.get('/').json()['total'] != 0" in trials.having("accepted")


def test_a_refused_solution_is_an_error_and_no_perfect_score(lesson):
    wrong = solutions_of(lesson([API, CHECK.replace("> 0", "> 1"), *CELLS[3:]]))["has-stock"]
    with pytest.raises(LabError, match=r"lesson\.toml, line 2: the solution of has-stock is ref"):
        mutate(wrong)


@pytest.mark.parametrize(
    ("cells", "table", "words"),
    [
        (CELLS, "", r"code cell 3: add \[exercises.has-stock\]"),
        (CELLS[:3], TABLE, r'line 6: 14-stock.ipynb never calls lab.check\("own-mutant"'),
        (CELLS[:3], "[exercises.has-stock]", "line 1: has-stock has no judge"),
        (["x = = 1"], "", "code cell 1, line 1: invalid syntax"),
        ([CELLS[-1]], TABLE, "put # BEGIN SOLUTION and # END SOLUTION round own-mutant"),
    ],
)
def test_a_lesson_that_cannot_be_built_says_where(lesson, cells, table, words):
    with pytest.raises(LabError, match=words):
        build(lesson(cells, table), {})


@pytest.mark.slow
def test_one_call_builds_both_notebooks(lesson):
    ours = lesson()
    solved, unsolved = (path.read_text(encoding="utf-8") for path in build(ours, {14: ours}))
    assert "✓ Caught." in solved and "✓ Right." in solved
    assert "○ Not yet." in unsolved and "none_left" not in unsolved
