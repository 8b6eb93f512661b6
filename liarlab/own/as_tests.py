"""A contract's matrix as pytest tests. Each of its problems fails just one of them."""

import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

import pytest

from liarlab.core.contract import BaseContract
from liarlab.core.matrix import REAL, Matrix
from liarlab.errors import LabError
from liarlab.text import listed

Cell = tuple[str | None, str | None]  # a row and a clause; None stands for all of them


def cells_of(contract: BaseContract) -> dict[str, Cell]:
    cells: dict[str, Cell] = {}
    for clause in contract.clauses:
        cells[f"the {contract.subject} keeps {clause}"] = REAL, clause
        cells[f"{clause} has a mutant"] = None, clause
    for id, mutant in contract.mutants.items():
        does = f"breaks {mutant.breaks} alone" if mutant.breaks else "breaks nothing"
        cells[f"{id} {does}"] = id, mutant.breaks
    return cells or {"there is a clause": (None, None)}


@contextmanager
def one_worker_at_a_time(folders: pytest.TempPathFactory) -> Iterator[None]:
    """pytest-xdist's workers would change and reset one service under each other."""
    if "PYTEST_XDIST_WORKER" not in os.environ:
        yield
        return
    import sqlite3  # the standard library's only file lock that works on every system

    with closing(sqlite3.connect(folders.getbasetemp().parent / "turn", timeout=86_400)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        yield


def as_tests(contract: BaseContract) -> Callable[..., None]:
    cells = cells_of(contract)
    results: list[Matrix | None] = []  # the first test runs the matrix for all of them

    def run_matrix() -> Matrix:
        error = "Call tests() below the contract's last clause, mutant and twin."
        try:
            if cells_of(contract) == cells:
                return contract.matrix()
        except LabError as trouble:
            error = str(trouble)
        results.append(None)
        pytest.fail(error, pytrace=False)

    @pytest.mark.parametrize(("row", "clause"), cells.values(), ids=list(cells))
    def test(row: str | None, clause: str | None, tmp_path_factory: pytest.TempPathFactory) -> None:
        if not results:
            with one_worker_at_a_time(tmp_path_factory):
                results.append(run_matrix())
        if (matrix := results[0]) is None:
            pytest.skip("The contract could not run. Its first test says why.")
        problems = [each for each in matrix.problems if each.row == row]
        if row in (REAL, None):
            problems = [each for each in problems if each.clause == clause]
        if problems:
            pytest.fail("\n".join(each.sentence for each in problems), pytrace=False)
        if clause and not (real := matrix.rows[REAL]).verdicts[clause]:
            first = listed(real.broken or [clause])
            pytest.skip(f"The real {matrix.subject} must keep {first} first.")

    return test
