"""Tables for the terminal. Markup is off, so a server's text stays text."""

import re
from collections.abc import Mapping, Sequence

from rich.console import Console
from rich.text import Text

from liarlab.core.clause import Clause
from liarlab.core.matrix import Matrix, Row
from liarlab.display.columns import columns
from liarlab.text import one_line, printable
from liarlab.transports.listings import split_id

COLOUR = {"pass": "green", "fail": "bold red", "unproven": "yellow", "crashed": "magenta"}
MARK = {"pass": ".", "fail": "F", "unproven": "?", "crashed": "!"}


def console() -> Console:
    plain = Console(markup=False, emoji=False, highlight=False)
    if not plain.is_terminal:
        plain.width = 160  # a log has no edge, and whole sentences are easier to search
    return plain


def say(line: str, style: str = "") -> None:
    console().print(Text(printable(line), style), soft_wrap=True)


def conclude(problems: list[str], ok: str) -> int:
    for problem in problems:
        say(f"FAILED: {one_line(problem)}", COLOUR["fail"])
    if not problems:
        say(f"OK: {ok}", COLOUR["pass"])
    return 1 if problems else 0


def grid(rows: Mapping[str, Row], clauses: Sequence[Clause]) -> None:
    lines = [("", f"{'| ' * n}{clause.id} ({clause.rule})") for n, clause in enumerate(clauses)]
    for id, row in rows.items():
        marks = " ".join(MARK[row.verdicts[clause.id].state] for clause in clauses)
        about = row.breaks or ("honest twin" if row.kind == "twin" else "honest")
        lines.append((id, f"{marks}  {about}"))
    for line in map(Text, columns(lines, gap=1)):
        for state, mark in MARK.items():
            line.highlight_regex(f"(?<= ){re.escape(mark)}(?= )", COLOUR[state])
        console().print(line, soft_wrap=True)
    say("")


def matrix(result: Matrix, *, limits: bool = False) -> int:
    """One grid for each method. A failure on another method than a row's own is in `problems`."""
    rows, clauses = result.rows, result.clauses
    for method in dict.fromkeys(split_id(id)[1] for id in clauses):
        shown = {
            id: row for id, row in rows.items() if row.kind == "good" or split_id(id)[1] == method
        }
        grid(shown, [clause for id, clause in clauses.items() if split_id(id)[1] == method])
    say(". pass   F fail   ? unproven   ! crashed")
    for id, limit in result.not_proved.items() if limits else ():
        say(one_line(f"Not proved by {id}: {limit}"))
    return conclude([problem.sentence for problem in result.problems], result.proved)
