"""Write a contract test file for anyone's server, beside that server."""

import itertools
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from string import Template
from typing import Any

from liarlab.contracts.server.clauses import CLAUSES
from liarlab.display.view import View
from liarlab.errors import LabError, interruptible
from liarlab.liar.launch import lie
from liarlab.liar.library import load
from liarlab.probe import arguments
from liarlab.probe.audit import audit
from liarlab.probe.connect import connect, greeted
from liarlab.probe.steps import walk
from liarlab.report.report import Report
from liarlab.text import PLAIN_VALUE, SECRET_NAME, one_line, scrubber, secrets_in
from liarlab.transports.command import Command, argv_of, secrets_of_command
from liarlab.transports.listings import LISTINGS, READ, TOOLS, id_on
from liarlab.transports.url import is_url, secrets_of_server

CANDIDATES = "no-ttl", "missing-tool", "extra-tool", "reversed", "ttl-zero", "scope-private"
CACHING = [id for id, clause in CLAUSES.items() if clause.advertised_by == "cacheable"]
SCRIPTS = {".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".php", ".sh", ".go", ".jar", ".dll"}
INSTALLED = {"node_modules", "site-packages"}  # the next install would delete a file put there
# A project's conftest.py and addopts may need packages that this Python does not have.
ALONE = "--noconftest", "--override-ini=addopts="
DEMAND = '    if "{0}" not in os.environ:\n        pytest.fail("Set {0} to {1}.", pytrace=False)\n'
FILE = Template('''\
"""Contract tests for an MCP server. They need Liarlab and pytest."""

${imports}from pathlib import Path

import pytest

import liarlab as lab

SERVER = $server
HEADERS = $headers
# The advertised catalog. It is written down, because a test that asked the server could not fail.
TOOLS = $tools
# The clauses that passed when this file was saved. Each must go on passing.
PROMISED = $promised
# The promises about caching that the server did not make then.
NOT_PROMISED = $not_promised
# The other methods whose result had a ttlMs above 0 then, and those that were public.
REUSABLE = $reusable
PUBLIC = $public
# Lies that can be told to this server, and the clause that each one breaks.
MUTANTS = $mutants
TERMS = {"headers": HEADERS, "tools": TOOLS, "cacheable": True, "skip": NOT_PROMISED}


@pytest.fixture(autouse=True)
def in_this_folder(monkeypatch):
    monkeypatch.chdir(Path(__file__).parent)
${demands}

def test_server_breaks_no_clause():
    # To prove more, add call= (a tool that is safe to call) and change= (changes the catalog).
    report = lab.audit(SERVER, require=PROMISED, **TERMS)
    assert report, str(report)
    with lab.connect(SERVER, headers=HEADERS) as server:
        for method in REUSABLE:
            assert server.request(method)["ttlMs"] > 0, method
        for method in PUBLIC:
            assert server.request(method)["cacheScope"] == "public", method


@pytest.mark.parametrize(("mutant", "clause"), MUTANTS.items())
def test_audit_catches(mutant, clause):
    report = lab.audit(lab.lie(SERVER, mutant), only=MUTANTS.values(), **TERMS)
    assert report.failed == [clause], str(report)
''')


@interruptible
def save_tests(
    server: Command, folder: str | Path | None = None, *, headers: arguments.Pairs | None = None
) -> View:
    """Write a test file for this command or URL. It overwrites nothing, and calls no tool."""
    target = str(server).strip() if is_url(server) else argv_of(server)
    home = (Path(folder).expanduser() if folder else home_of(target)).resolve()
    sent = arguments.headers(headers, "headers")
    terms: dict[str, Any] = {"headers": sent, "tools": tools_of(target, sent), "cacheable": True}
    today = audit(target, **terms)
    mutants, left_out = try_lies(target, terms, today)
    secrets, (reusable, public) = Secrets(), other_stamps(target, sent, today)
    values = {
        "server": server_source(target, home, secrets),
        "headers": literal([f"{x!r}: {secrets.read(x, f'the header {x}')}" for x in sent], "{}"),
        "tools": tools_source(terms["tools"], target, sent, secrets),
        "promised": literal([repr(id) for id, state in today.verdicts.items() if state == "pass"]),
        "not_promised": literal([repr(id) for id in today.failed if id in CACHING]),
        "reusable": literal([repr(method) for method in reusable]),
        "public": literal([repr(method) for method in public]),
        "mutants": literal([f"{id!r}: {clause!r}" for id, clause in mutants.items()], "{}"),
    }
    needed = {"os": secrets, "sys": "sys.executable" in values["server"]}
    imports = "".join(f"import {module}\n" for module in needed if needed[module])
    demands = "".join(DEMAND.format(name, what) for name, what in secrets.items())
    path = create_in(home, FILE.substitute(values, imports=imports, demands=demands))
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    lines = [
        f"Saved {path}",
        "Its TOOLS are what the server lists now: check them against what you advertise.",
        *(f"It will be red: the server breaks {id}." for id in today.failed if id not in CACHING),
        *(f"Left out {id}: {why}" for id, why in left_out.items()),
        *(f"Set {name} to {what}, which is kept out of it." for name, what in secrets.items()),
        "It has not been run yet. Plain `pytest` may be a Python without Liarlab, so run:",
        f"    {join([sys.executable, '-m', 'pytest', *ALONE, str(path)])}",
    ]
    return View("\n".join(map(one_line, lines)))


class Secrets(dict[str, str]):
    """The environment variables that the file reads, and what each must hold."""

    def read(self, name: str, what: str) -> str:
        variable = "MCP_" + re.sub(r"\W", "_", name).upper()
        self[variable] = what
        return f"os.environ.get({variable!r})"


def tools_of(server: Command, headers: Mapping[str, str]) -> list[str]:
    with greeted(server, headers) as (link, _):
        listed = walk(link, "list")
    if not listed.readable:
        raise LabError("The server's tools could not be listed. Run lab.audit on it to see why.")
    return listed.names


def other_stamps(
    server: Command, headers: Mapping[str, str], today: Report
) -> tuple[list[str], list[str]]:
    """An audit holds only tools/list to its stamps' values. These are the other methods' today."""

    def keeping(clause: str) -> list[str]:
        methods = (method for method in LISTINGS if method not in (TOOLS.method, READ.method))
        return [method for method in methods if today.verdicts.get(id_on(clause, method)) == "pass"]

    with connect(server, headers=headers) as asked:
        return (
            [x for x in keeping("ttl-valid") if asked.request(x)["ttlMs"] > 0],
            [x for x in keeping("scope-valid") if asked.request(x)["cacheScope"] == "public"],
        )


def try_lies(
    server: Command, terms: Mapping[str, Any], today: Report
) -> tuple[dict[str, str], dict[str, str]]:
    """The lies that break just their clause on this server, and why each other one does not."""
    breaks = {id: str(load().find(id).breaks) for id in CANDIDATES}
    passing = [clause for clause in breaks.values() if today.verdicts[clause] == "pass"]
    mutants, left_out = {}, {}
    for id, clause in breaks.items():
        if clause not in passing:
            left_out[id] = today.lines[clause].evidence
        elif audit(lie(server, id), only=passing, **terms).failed == [clause]:
            mutants[id] = clause
        else:
            left_out[id] = f"It does not break just {clause} on this server."
    if not mutants:
        raise LabError("No lie breaks just its clause here. Run lab.audit on the server first.")
    return mutants, left_out


def server_source(server: Sequence[str] | str, home: Path, secrets: Secrets) -> str:
    if isinstance(server, str):
        may_hold_a_secret = re.search(r"[?@]", server) or any(secrets_in(server, False))
        return secrets.read("URL", "the server's URL") if may_hold_a_secret else repr(server)
    words = []
    known = [value for _, value in secrets_of_command(server)]
    for place, word in enumerate(server, 1):
        is_secret = any(map(word.endswith, known)) or any(secrets_in(word, False))
        if is_secret and not is_path(word):
            words.append(secrets.read(f"WORD_{place}", f"word {place} of the server's command"))
        else:
            words.append(seen_from(home, word))
    return literal(words)


def tools_source(
    tools: Sequence[str], server: Sequence[str] | str, headers: Mapping[str, str], secrets: Secrets
) -> str:
    """A server may repeat its caller's token in a tool's name."""
    tokens = [
        token
        for name, value in (*headers.items(), *secrets_of_server(server))
        for token in secrets_in(value, bool(SECRET_NAME.search(name)))
        if not PLAIN_VALUE.fullmatch(token)
    ]
    scrub = scrubber(("token", token) for token in tokens)
    names = [
        secrets.read(f"TOOL_{place}", f"the name of tool {place}")
        # `scrub` knows the encodings, but passes over a short token inside a longer word.
        if scrub(tool) != tool or any(token in tool for token in tokens)
        else repr(tool)
        for place, tool in enumerate(tools, 1)
    ]
    return literal(names)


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
