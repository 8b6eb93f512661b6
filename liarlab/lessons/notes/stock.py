"""The stock notes server, and what every version of it must list."""

import ast

from liarlab.lessons.checking.checker import written_file
from liarlab.paths import SERVERS

SERVER_FILE = "notes_server.py"
FLAG_FILE = "export.on"
TOOLS = ["add_note", "read_notes"]
FLAGGED_TOOL = "export_notes"


def stock_source() -> str:
    return (SERVERS / "stock.py").read_text(encoding="utf-8")


def is_stock(server: str) -> bool:
    return code_of(written_file(server)) == code_of(ast.parse(stock_source()))


def code_of(tree: ast.Module) -> list[str]:
    """All but the docstring and the imports."""
    body = tree.body[1:] if ast.get_docstring(tree) else tree.body
    return [ast.dump(node) for node in body if not isinstance(node, ast.Import | ast.ImportFrom)]
