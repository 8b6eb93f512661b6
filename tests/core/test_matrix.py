"""The rule of the matrix, on rows made by hand."""

import pytest

from liarlab.core.clause import Clause
from liarlab.core.matrix import Matrix, Row
from liarlab.core.mutant import Mutant
from liarlab.core.verdict import Verdict

BREAKS = {"twin": None, "no-a": "a", "no-b": "b"}


def diagonal():
    def row(id, **states):
        on = (Mutant(id, "", BREAKS[id], None),) if id in BREAKS else ()
        return id, Row(on, {clause: Verdict(state, "Why.") for clause, state in states.items()})

    rows = [
        row("good", a="unproven", b="pass"),
        row("twin", a="pass", b="pass"),
        row("no-a", a="fail", b="pass"),
        row("no-b", a="pass", b="fail"),
    ]
    return Matrix("server", {id: Clause(id, "", None) for id in "ab"}, dict(rows))


def sentences(matrix):
    assert bool(matrix) == (not matrix.problems)
    return [problem.sentence for problem in matrix.problems]


def test_a_diagonal_is_true():
    assert sentences(diagonal()) == []


@pytest.mark.parametrize(
    ("id", "clause", "state", "problem"),
    [
        ("no-a", "a", "unproven", "no-a went uncaught"),
        ("no-a", "a", "crashed", "a crashed on no-a"),
        ("no-a", "b", "crashed", "b crashed on no-a"),
        ("no-a", "b", "fail", "no-a also fails b"),
        ("twin", "b", "fail", "twin is honest, yet fails b"),
        ("twin", "a", "unproven", "a passes on no honest server"),
    ],
)
def test_one_wrong_cell_is_one_problem(id, clause, state, problem):
    matrix = diagonal()
    matrix.rows[id].verdicts[clause] = Verdict(state, "")
    (found,) = sentences(matrix)
    assert found.startswith(problem)


def test_a_clause_needs_a_mutant():
    matrix = diagonal()
    del matrix.rows["no-b"]
    assert sentences(matrix) == ["b has no mutant."]


@pytest.mark.parametrize("id", ["twin", "no-a"])
def test_a_mutant_or_a_twin_must_change_something(id):
    matrix = diagonal()
    matrix.rows[id].untold[id] = "changed nothing"
    assert sentences(matrix) == [f"{id} changed nothing."]


def test_a_fault_of_the_real_subject_is_reported_once():
    matrix = diagonal()
    for row in matrix.rows.values():
        row.verdicts["b"] = Verdict("fail", "Why.")
    assert sentences(matrix) == ["the real server fails b. Why."]


def test_a_contract_with_no_clause_proves_nothing():
    assert not Matrix("server", {}, {"good": Row((), {})})


@pytest.mark.parametrize("state", ["pass", "fail", "unproven", "crashed"])
def test_only_a_pass_is_true(state):
    assert bool(Verdict(state, "")) == (state == "pass")
