"""Rows of plain text, in columns that line up."""

from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.table import Table


def columns(rows: Iterable[Sequence[str]], gap: int = 2) -> list[str]:
    """One line for each row. Nothing is wrapped, cut or read as markup."""
    table = Table.grid(padding=(0, gap))
    for row in rows:
        table.add_row(*row)
    console = Console(width=10_000, markup=False, emoji=False, force_jupyter=False)
    lines = console.render_lines(table, pad=False)
    return ["".join(part.text for part in line).rstrip() for line in lines]
