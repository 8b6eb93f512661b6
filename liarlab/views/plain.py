"""Views with no controls: a frame, a diff of two lists, a table."""

import difflib
import json
from collections.abc import Mapping, Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table

from liarlab.errors import LabError
from liarlab.text import as_json, printable
from liarlab.views.page import View, render
from liarlab.wire.frames import Json, dig

WORDS = {True: "✓ keeps", False: "✗ BREAKS", None: "? can't tell"}


def show(value: Any, depth: int = 4) -> View:
    """A value as the JSON that it was on the wire, folded below `depth`."""

    def fold(part: Any, left: int) -> Any:
        if not (part and isinstance(part, dict | list)):
            return part
        if left == 0:
            return "…"
        if isinstance(part, list):
            return [fold(item, left - 1) for item in part]
        return {key: fold(item, left - 1) for key, item in part.items()}

    return View(
        printable(json.dumps(fold(value, depth), indent=2, ensure_ascii=False, default=repr))
    )


def outline(result: Json) -> list[str]:
    """A page in a few lines: each tool as name(parameters), then the other fields."""
    tools, lines = result.get("tools"), []
    for tool in tools if isinstance(tools, list) else ():
        parameters = dig(tool, "inputSchema", "properties")
        names = parameters if isinstance(parameters, dict) else ()
        lines.append(f"{dig(tool, 'name')}({', '.join(names)})")
    first = [key for key in ("ttlMs", "cacheScope") if key in result]
    rest = [key for key in result if key not in (*first, "tools", "resultType", "_meta")]
    lines += [f"{key}: {as_json(result[key])}" for key in first + rest]
    return [printable(line) for line in lines]


def diff_lines(old: Sequence[str], new: Sequence[str]) -> list[str]:
    return [line for line in difflib.ndiff(old, new) if not line.startswith("?")]


def diff(old: Json, new: Json) -> View:
    """Two tools/list results, line by line: - is only in the first, + only in the second."""
    lines = diff_lines(outline(old), outline(new))
    return View("\n".join(lines), render("diff", lines=lines))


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
    return View(text.get().strip(), render("table", columns=columns, rows=cells))


def word(value: Any) -> str:
    return WORDS[value] if value is None or isinstance(value, bool) else printable(str(value))
