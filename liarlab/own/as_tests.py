"""A contract's matrix as pytest tests. Each of its problems fails just one of them."""

from collections.abc import Callable
from functools import cache

import pytest

from liarlab.core.contract import BaseContract
from liarlab.core.matrix import REAL, Matrix
from liarlab.errors import LabError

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


def as_tests(contract: BaseContract) -> Callable[..., None]:
    cells = cells_of(contract)

    @cache
    def matrix_or_error() -> Matrix | str:
        if cells_of(contract) != cells:
            return "Call tests() below the contract's last clause, mutant and twin."
        try:
            return contract.matrix()
        except LabError as error:
            return str(error)

    @pytest.mark.parametrize(("row", "clause"), cells.values(), ids=list(cells))
    def test(row: str | None, clause: str | None) -> None:
        if isinstance(matrix := matrix_or_error(), str):
            pytest.fail(matrix, pytrace=False)
        problems = [each for each in matrix.problems if each.row == row]
        if row in (REAL, None):
            problems = [each for each in problems if each.clause == clause]
        if problems:
            pytest.fail("\n".join(each.sentence for each in problems), pytrace=False)
        if row != REAL and any((x.row, x.clause) == (REAL, clause) for x in matrix.problems):
            pytest.skip(f"The real {matrix.subject} must keep {clause} first.")

    return test
