"""Write a contract test file for anyone's server, beside that server."""

import itertools
import os
import shlex
import subprocess
import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from string import Template

from liarlab.bundled.foreign import Foreign
from liarlab.bundled.role import Role
from liarlab.display.spinner import working
from liarlab.display.view import View
from liarlab.errors import LabError, interruptible
from liarlab.liar.library import load
from liarlab.scoring.score import one_server
from liarlab.text import printable
from liarlab.transports.command import Command
from liarlab.transports.listings import TOOLS

CANDIDATES = "no-ttl", "missing-tool", "extra-tool", "reversed"
SCRIPTS = {".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".php", ".sh", ".go", ".jar", ".dll"}
INSTALLED = {"node_modules", "site-packages"}  # the next install would delete a file put there
# A project's conftest.py and addopts may need packages that this Python does not have.
ALONE = "--noconftest", "--override-ini=addopts="
FILE = Template('''\
"""Contract tests for an MCP server. They need Liarlab and pytest."""

${imports}from pathlib import Path

import pytest

import liarlab as lab

SERVER = $server
# The advertised catalog. It is written down, because a test that asked the server could not fail.
TOOLS = $tools
# Lies that can be told to this server, and the clause that each one breaks.
MUTANTS = $mutants


@pytest.fixture(autouse=True)
def in_this_folder(monkeypatch):
    monkeypatch.chdir(Path(__file__).parent)


def test_server_breaks_no_clause():
    # To prove more, add call= (a tool that is safe to call) and change= (changes the catalog).
    report = lab.audit(SERVER, tools=TOOLS)
    assert report, str(report)


@pytest.mark.parametrize(("mutant", "clause"), MUTANTS.items())
def test_audit_catches(mutant, clause):
    report = lab.audit(lab.lie(SERVER, mutant), tools=TOOLS, only=MUTANTS.values())
    assert report.failed == [clause], str(report)
''')


@interruptible
def save_tests(server: Command, folder: str | Path | None = None) -> View:
    """Write a test file for this command or URL. It overwrites nothing, and calls no tool."""
    target = one_server(server, None)
    home = (Path(folder).expanduser() if folder else home_of(target)).resolve()
    with working("Trying lies on your server"), closing(Foreign(target)) as mine:
        tools, mutants, left_out = try_lies(mine)
    words = (
        repr(target) if isinstance(target, str) else literal([seen_from(home, x) for x in target])
    )
    text = FILE.substitute(
        imports="import sys\n" * ("sys.executable" in words),
        server=words,
        tools=literal([repr(name) for name in tools]),
        mutants=literal([f"{id!r}: {clause!r}" for id, clause in mutants.items()], "{}"),
    )
    path = create_in(home, text)
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    lines = [
        f"Saved {path}",
        "Its TOOLS are what the server lists now: check them against what you advertise.",
        "Its SERVER is as you gave it: take any secret out before you commit the file.",
        *(f"Left out {id}: {why}." for id, why in left_out.items()),
        "It has not been run yet. Plain `pytest` may be a Python without Liarlab, so run:",
        f"    {join([sys.executable, '-m', 'pytest', *ALONE, str(path)])}",
    ]
    return View(printable("\n".join(lines)))


def try_lies(mine: Foreign) -> tuple[list[str], dict[str, str], dict[str, str]]:
    """Its tools, the lies that break just their clause on it, and why each other one does not."""
    breaks = {id: str(load().find(id).breaks) for id in CANDIDATES}
    clauses = list(dict.fromkeys(breaks.values()))
    honest = mine.judge(Role(), clauses)
    listed = honest.seen[TOOLS].first
    if not listed.readable:
        raise LabError("The server's tools could not be listed. Run lab.audit on it to see why.")
    kept = [id for id in clauses if honest.verdicts[id].state == "pass"]
    mutants, left_out = {}, {}
    for id, clause in breaks.items():
        flip = mine.judge(Role.of([id]), kept or clauses)
        if clause in kept and [c for c in kept if flip.verdicts[c].state == "fail"] == [clause]:
            mutants[id] = clause
        else:
            left_out[id] = flip.untold.get(id, f"it does not break just {clause} on this server")
    if not mutants:
        raise LabError("No lie breaks just its clause here. Run lab.audit on the server first.")
    return list(listed.names), mutants, left_out


def home_of(server: Sequence[str] | str) -> Path:
    """The folder of the server's script, or else the current one."""
    for word in [] if isinstance(server, str) else server:
        path = Path(word)
        is_script = is_path(word) and (path.suffix in SCRIPTS or word.startswith("./"))
        if is_script and path.is_file() and not INSTALLED & {*path.resolve().parts}:
            return path.parent
    return Path()


def is_path(word: str) -> bool:
    """A bare word, such as `server` after -m, is not a path, even if a folder has that name."""
    return any(sign in word for sign in ("/", os.sep, ".")) and os.path.exists(word)  # noqa: PTH110


def seen_from(home: Path, word: str) -> str:
    """Python source for one word of a command, in a test that runs in `home`."""
    if word == sys.executable:
        return "sys.executable"
    if not is_path(word):
        return repr(word)
    # Only the folder is resolved: a venv's python is a link, and must stay that link.
    path = Path(word).parent.resolve() / Path(word).name
    return repr(
        f"./{path.relative_to(home).as_posix()}" if path.is_relative_to(home) else str(path)
    )


def literal(items: Sequence[str], brackets: str = "[]") -> str:
    inside = ", ".join(items)
    if len(inside) > 72:
        inside = "".join(f"\n    {item}," for item in items) + "\n"
    return f"{brackets[0]}{inside}{brackets[1]}"


def create_in(folder: Path, text: str) -> Path:
    numbered = (f"test_contract_{number}.py" for number in itertools.count(2))
    names = itertools.chain(["test_contract.py"], numbered)
    path = next(folder / name for name in names if not os.path.lexists(folder / name))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise LabError(f"Could not write {path}: {error.strerror}. Name another folder.") from None
    return path
