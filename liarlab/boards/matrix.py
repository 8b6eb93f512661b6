"""A contract's matrix: each problem, the grid, and what each pass leaves open."""

from liarlab.boards.reading import Signal, signal_of
from liarlab.core.matrix import REAL, Matrix, Row
from liarlab.display.view import View, render
from liarlab.text import count

MOST_IN_WORDS = 6  # with more clauses, a cell has room only for its sign


def matrix_view(matrix: Matrix) -> View:
    def signal(row: Row, clause: str) -> Signal:
        verdict, aimed_at = row.verdicts[clause], clause == row.breaks and not row.untold
        faulty = clause in matrix.rows[REAL].broken
        # A mutant that trips another clause's check too shows nothing about that check.
        blunt = row.breaks not in (None, clause)
        return signal_of(verdict, lying=aimed_at, aimed_at=aimed_at, faulty=faulty or blunt)

    names = {"good": f"the real {matrix.subject}", "twin": "{} (twin)", "mutant": "{}"}
    rows = {
        names[row.kind].format(id): [signal(row, clause) for clause in matrix.clauses]
        for id, row in matrix.rows.items()
    }
    problems = matrix.problems
    html = render(
        "matrix",
        headline=f"✗ {count(len(problems), 'problem')}" if problems else f"✓ {matrix.proved}",
        problems=problems,
        subject=matrix.subject,
        clauses=matrix.clauses,
        rows=rows,
        many=len(matrix.clauses) > MOST_IN_WORDS,
        marks=dict.fromkeys(signal.mark for row in rows.values() for signal in row),
        not_proved={clause: gap for clause, gap in matrix.not_proved.items() if gap},
    )
    return View(repr(matrix), html)
