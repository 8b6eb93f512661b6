"""What a learner takes home: their cells as a pytest file, the shop, and lab.Contract."""

import hashlib
import inspect
import json
import re
import shutil
import sys
from importlib.resources import files
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import pytest

from liarlab.contracts.shop import service
from liarlab.core.guard import guarded
from liarlab.core.pytest_run import TestRun, run_pytest
from liarlab.display.view import View
from liarlab.errors import LabError
from liarlab.lessons.download import download
from liarlab.lessons.shop.answers import contract_of
from liarlab.lessons.shop.marked_cells import MarkedCells, without_try_outs
from liarlab.own.contract import Contract
from liarlab.paths import new_path
from liarlab.text import listed

TEST_FILE, KIT = "test_contract.py", "contract_kit"
SAVED = ".saved.json"  # each file's digest, which tells a file of ours from one that was edited
MOVE_IT = (
    "Write each in a cell that starts with `# take-home:`. If you have deleted or renamed one, run "
    "the marked cells again, from the top."
)
FRAME = '''"""Contract tests that can fail: one check and one mutant for each clause.

    pip install pytest httpx2
    pytest

That tests shop.py. For your own API, rewrite the checks, the mutants and the twins, and set
API_URL to its address. Use a test deployment, since an experiment changes data.
contract_kit is a copy of Liarlab's `Contract`, so that this folder needs no Liarlab.
"""

import os

import contract_kit as lab
import shop

{cells}


url = os.environ.get("API_URL")
subject = lab.Contract(url=url) if url else lab.Contract(app=shop.app)
test_the_contract = (subject | whole).tests()
'''


def take_home(cells: MarkedCells, folder: str | Path) -> View:
    if not cells.keys() & {"whole", "mutants"}:
        raise LabError("First run each cell that starts with `# take-home:`.")
    source, left_out = without_try_outs(cells.joined())
    if "whole" not in cells:
        source += f"\n\n\n{dicts_as_a_contract(source)}"
    for helper in re.findall(r"(?m)^def (test\w*)", source):
        source += f"\n{helper}.__test__ = False  # pytest would take it for a test"
    texts = {TEST_FILE: FRAME.format(cells=source), "shop.py": inspect.getsource(service), **kit()}
    run = tried(texts)
    lines = [f"Left out, as it needs the notebook: {x}" for x in left_out if "lab.check(" not in x]
    if run and (lost := not_in_the_file(source)):
        problem = f"Nothing was made: the file would lack {listed(lost)}, which `whole` has."
        raise LabError("\n".join([*lines, problem, MOVE_IT]))
    lines.append(repr(run))
    if not (run and folder):
        return View("\n".join([*lines, "Nothing was saved."] if folder else lines), None, bool(run))
    lines.append(f"Saved in {save(texts, Path(folder))}. Run `pytest` there.")
    save(texts, clean := new_path())
    said, archive = "\n".join(lines), Path(shutil.make_archive(str(clean), "zip", clean))
    return View(said, download(said, "shop-contract.zip", archive.read_bytes()))


def not_in_the_file(source: str) -> list[str]:
    """The clauses, mutants and twins that only the notebook's contract has."""
    live = getattr(sys.modules["__main__"], "whole", None)
    if not isinstance(live, Contract):
        return []
    names: dict[str, Any] = {"lab": SimpleNamespace(Contract=Contract), "shop": service}
    guarded(exec, source, names)
    saved = names["whole"].clauses | names["whole"].mutants
    return [id for id in (*live.clauses, *live.mutants) if id not in saved]


def tried(texts: dict[str, str]) -> TestRun:
    """Run the files on the shop, in this process, since a browser has no other."""
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(save(texts, new_path()))
        patch.delenv("API_URL", raising=False)
        return run_pytest(TEST_FILE, texts[TEST_FILE], patience=None)


def dicts_as_a_contract(source: str) -> str:
    """The lines that fix which check each mutant in a dict is for, as things stand today."""
    names = vars(sys.modules["__main__"])
    found = contract_of(*(names.get(name, {}) for name in ("checks", "mutants", "twins")))
    lines = ["whole = lab.Contract(app=shop.app)"]
    for id in found.clauses:
        limit = f", leaves_open=not_proved.get({id!r}, '')" if "not_proved" in source else ""
        lines.append(f"whole.clause(checks[{id!r}], id={id!r}{limit})")
    for id, each in found.mutants.items():
        if each.breaks:
            lines.append(f"whole.mutant(mutants[{id!r}], id={id!r}, breaks={each.breaks!r})")
        else:
            lines.append(f"whole.twin(twins[{id.removesuffix(' (twin)')!r}], id={id!r})")
    return "\n".join(lines)


def kit() -> dict[str, str]:
    """The modules that a contract's tests import, under another name."""
    texts = {f"{KIT}/__init__.py": f"from {KIT}.own.contract import Contract\n"}
    modules = ["own.contract", "own.as_tests"]
    for module in modules:
        file = f"{module.replace('.', '/')}.py"
        text = files("liarlab").joinpath(file).read_text(encoding="utf-8")
        modules += set(re.findall(r"(?m)^from liarlab\.(\S+)", text)) - set(modules)
        texts[f"{KIT}/{file}"] = text.replace("liarlab", KIT)
    return texts


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def save(texts: dict[str, str], folder: Path) -> Path:
    """Replaces a file only if it is as the last save left it."""
    folder, digests = folder.expanduser().resolve(), {x: digest(texts[x]) for x in texts}
    try:
        before = json.loads((folder / SAVED).read_bytes()) if (folder / SAVED).exists() else {}
        for name in texts:
            if (file := folder / name).exists():
                now = digest(file.read_text(encoding="utf-8", errors="replace"))
                if now not in (digests[name], before.get(name)):
                    raise LabError(
                        f"Nothing was saved: your {file} would be lost. Name a new folder."
                    )
        for name, text in {**texts, SAVED: json.dumps(digests, indent=1)}.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, encoding="utf-8")
    except (OSError, ValueError) as error:
        raise LabError(f"Could not save in {folder}: {error}") from None
    return folder
