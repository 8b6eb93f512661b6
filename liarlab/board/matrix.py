"""A contract's matrix: the grid, each problem, and what each pass leaves open."""

from liarlab.board.switchboard import STATE
from liarlab.core.matrix import Matrix
from liarlab.display.table import table
from liarlab.display.view import View


def matrix_view(matrix: Matrix) -> View:
    return table(
        {
            id: {clause: STATE[verdict.state] for clause, verdict in row.verdicts.items()}
            for id, row in matrix.rows.items()
        }
    )
