"""The files that a learner takes home: their cells inside a pytest file, and the shop."""

import inspect
from collections.abc import Iterable
from pathlib import Path
from string import Template

from liarlab.contracts.shop import service
from liarlab.contracts.shop.relay import edited
from liarlab.errors import LabError

TEST_FILE = "test_contract.py"


def files(cells: Iterable[str]) -> dict[str, str]:
    frame = Template(Path(__file__).with_suffix(".py.txt").read_text(encoding="utf-8"))
    parts = "\n\n\n".join(cell.strip() for cell in cells)
    return {
        TEST_FILE: frame.substitute(parts=parts, edited=inspect.getsource(edited)),
        "shop.py": inspect.getsource(service),
    }


def save(texts: dict[str, str], folder: Path) -> Path:
    folder = folder.expanduser().resolve()
    try:
        for name, text in texts.items():
            file = folder / name
            if file.exists() and file.read_text(encoding="utf-8", errors="replace") != text:
                raise LabError(f"Nothing was saved: {file} would be lost. Name a new folder.")
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in texts.items():
            (folder / name).write_text(text, encoding="utf-8")
    except OSError as error:
        raise LabError(f"Could not save in {folder}: {error.strerror}.") from None
    return folder
