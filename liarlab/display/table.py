"""A table, as plain text and as HTML."""

from collections.abc import Mapping
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table

from liarlab.display.view import View, render
from liarlab.errors import LabError
from liarlab.text import printable

WORDS = {True: "✓ keeps", False: "✗ BREAKS", None: "? can't tell"}


def table(rows: Mapping[str, Mapping[str, Any]] | None) -> View:
    """A dict of dicts as a table. True, False and None are read as a predicate's answers."""
    if not rows:
        return View("Nothing to show yet. Solve the exercise above, then run this cell again.")
    if not (isinstance(rows, Mapping) and all(isinstance(r, Mapping) for r in rows.values())):
        raise LabError("A table needs a dict of dicts: {row: {column: value}}.")
    columns = list(dict.fromkeys(column for row in rows.values() for column in row))
    cells = {str(name): [word(row.get(c, "")) for c in columns] for name, row in rows.items()}
    plain = Table("", *map(str, columns), box=box.MARKDOWN)
    for name, row in cells.items():
        plain.add_row(name, *row)
    console = Console(width=200, markup=False, emoji=False, color_system=None, force_jupyter=False)
    with console.capture() as text:
        console.print(plain)
    return View(
        text.get().strip(), render("table", columns=columns, rows=cells, breaks=WORDS[False])
    )


def word(value: Any) -> str:
    return WORDS[value] if value is None or isinstance(value, bool) else printable(str(value))
