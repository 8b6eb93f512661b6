"""Lesson 10's judges reject each kind of wrong answer, and its end works on anyone's server."""

import re
import shlex
import shutil
import sys
from contextlib import nullcontext

import pytest
from nbclient import NotebookClient

from liarlab.lessons.authoring.solutions import SOLUTION
from liarlab.lessons.checking.check import outcome_of
from liarlab.lessons.notes import lists, scenarios
from tests.helpers import ROOT, code_cells, lessons, posix_only, run, standalone_url

pytestmark = pytest.mark.slow
LESSON = "10-your-own-server.ipynb"
SOURCES = {
    found[1]: found[2] + "\n"
    for cell in code_cells(lessons("solutions")[LESSON])
    if (found := re.match(r"(?s)%%source (\w+)\n(.*)", cell.source))
}
MENDED = SOURCES["my_server"]


def filled(name, *lines):
    """A %%source cell, with these lines where its solutions were. None keeps a solution."""
    left = list(lines)
    return SOLUTION.sub(lambda x: x[1] + line if (line := left.pop(0)) else x[0], SOURCES[name])


def expect(state, words, id, *answer):
    outcome = outcome_of(id, *answer)
    said = f"{outcome.sentence}\n{outcome.evidence}"
    assert outcome.state == state and words in said, said


def edited(old, new):
    assert old in MENDED
    return MENDED.replace(old, new)


ANNOUNCING = edited("subscriptions=False", "subscriptions=bus, lifespan=lifespan").replace(
    "\nserver = MCPServer(",
    """
import asyncio, contextlib
from mcp.server.subscriptions import InMemorySubscriptionBus, ToolsListChanged
bus = InMemorySubscriptionBus()

async def announce():
    while len(await server.list_tools()) < 3:
        await asyncio.sleep(0.01)
    await bus.publish(ToolsListChanged())

@contextlib.asynccontextmanager
async def lifespan(_):
    yield asyncio.create_task(announce())

server = MCPServer(""",
)


def with_ttl(ttl):
    return edited("=False)", f'=False, cache_hints={{"tools/list": CacheHint(ttl_ms={ttl})}})')


@pytest.mark.parametrize(
    ("state", "words", "source"),
    [
        ("crashed", "NameError", "server = True\nsever.run()"),
        ("wrong", "change-announced", filled("my_server", 'server = MCPServer("my notes")')),
        ("wrong", "ttl-kept", with_ttl(1)),
        ("wrong", "still declares listChanged", edited("=False)", "=True)")),
        ("right", "", ANNOUNCING),
        ("wrong", "Keep its tools", edited("@server.tool()\n", "")),
        ("wrong", "read_notes working", edited("return notes\n", "return []\n")),
        (
            "wrong",
            "the feature",
            edited("server.add_tool(export_notes)", 'server.remove_tool("add_note")'),
        ),
    ],
    ids=[
        *("a typo", "a new name", "a tiny TTL", "nobody can listen", "it announces"),
        *("no tools", "a hollow tool", "another feature"),
    ],
)
def test_fix_server(state, words, source):
    expect(state, words, "fix-server", source)


@pytest.fixture(scope="module")
def stock():
    with lists.stock_server() as server:
        yield server


NAMES = "assert names == ['add_note', 'read_notes']"
SCOPE = "assert 'cacheScope' in result"
TTL = "assert isinstance(result['ttlMs'], int)"


@pytest.mark.parametrize(
    ("state", "words", "lines"),
    [
        ("caught", "", [NAMES, SCOPE, TTL]),
        ("caught", "", [NAMES, SCOPE, "if result['ttlMs'] != 0: pytest.fail('ttl')"]),
        (
            "caught",
            "",
            [
                NAMES,
                SCOPE,
                TTL,
                "assert server.call('add_note', text='a')['structuredContent'] == {'result': 1}",
            ],
        ),
        ("missed", "missing-tool", ["return False"]),
        ("missed", "no-scope", [NAMES]),
        ("missed", "ttl-string", [NAMES, SCOPE]),
        ("missed", "60000", [NAMES, SCOPE, "assert result['ttlMs'] != '0'"]),
        (
            "missed",
            "lengthens its 2nd",
            ["assert len(names) == 2 and names[0] == 'add_note'", SCOPE, TTL],
        ),
        ("missed", "tools as numbers 2.", ["assert names[-1] == 'read_notes'", SCOPE, TTL]),
        (
            "missed",
            "extra-tool",
            [
                "assert names[:2] == ['add_note', 'read_notes']",
                "assert len({*names}) == len(names)",
                SCOPE,
                TTL,
            ],
        ),
        ("false alarm", "as it is", ["pytest.fail('no')"]),
        ("false alarm", "extra-fields", ["assert 'servedBy' not in result"]),
        ("crashed", "KeyError", [NAMES, "assert result['cacheScope']", TTL]),
        ("crashed", "Skipped", ["pytest.skip('later')"]),
    ],
)
def test_stronger_suite(state, words, lines, stock, monkeypatch):
    monkeypatch.setattr(lists, "stock_server", lambda: nullcontext(stock))
    body = ["result = server.list_tools()", "names = [t['name'] for t in result['tools']]", *lines]
    cell = {"pytest": pytest}
    exec("\n    ".join(["def suite(server):", *body]), cell)
    expect(state, words, "stronger-suite", cell["suite"])


STOCK = filled("my_server", 'server = MCPServer("notes")')
LIAR = "lab.audit(lab.lie(SERVER, mutant), tools=TOOLS, only=MUTANTS.values())"


@pytest.mark.parametrize(
    ("state", "words", "first", "second"),
    [
        ("missed", "prints to stdout", "assert True", "assert True"),
        ("false alarm", "nothing is wrong", "assert lab.audit(SERVER).failed", "pass"),
        (
            "false alarm",
            "given tools=TOOLS",
            "pass",
            "assert lab.audit(lab.lie(SERVER, mutant), only=MUTANTS.values()).failed == [clause]",
        ),
        ("crashed", "NameError", "assert reprot", "pass"),
        ("missed", "change=flag.touch", "assert lab.audit(SERVER, tools=TOOLS)", "pass"),
        (
            "missed",
            "tools=TOOLS",
            "assert lab.audit(SERVER, change=flag.touch)",
            "assert not lab.audit(SERVER, tools=TOOLS, only='catalog-names').failed",
        ),
    ],
)
def test_take_home(state, words, first, second):
    expect(state, words, "take-home", filled("test_file", first, second), STOCK)


def keep_only(monkeypatch, wanted):
    """The lesson's own run of the solution meets every scenario. These tests need a few."""
    faults = list(filter(wanted, scenarios.faults()))
    monkeypatch.setattr(scenarios, "faults", lambda: faults)


@pytest.mark.parametrize(
    ("words", "second"),
    [
        ("breaks another", f"assert {LIAR}.failed"),
        ("breaks another", f"assert len({LIAR}.failed) == 1"),
        ("tells a second", f"assert clause in {LIAR}.failed"),
        ("stops lying", f"mutant = 'no-ttl'; assert {LIAR}.failed == ['ttl-present']"),
    ],
    ids=["any failure", "ignores the clause", "allows a second clause", "ignores the mutant"],
)
def test_take_home_tries_each_mutant(words, second, monkeypatch):
    keep_only(monkeypatch, lambda each: each.mutant == "reversed" and words in each.story)
    expect("missed", words, "take-home", filled("test_file", "pass", second), STOCK)


def test_take_home_says_that_an_unmended_server_is_still_red(monkeypatch):
    keep_only(monkeypatch, lambda each: False)
    source = filled("test_file", None, "pass")
    expect("caught", "has not passed fix-server", "take-home", source, STOCK)


def test_take_home_judges_the_tests_of_a_file_that_is_aimed_at_another_server(monkeypatch):
    keep_only(monkeypatch, lambda each: each.fault in ("undone", "renamed"))
    source = filled("test_file", "assert not lab.audit(SERVER, tools=TOOLS).failed", None)
    source = re.sub(r"(?m)^SERVER = .*", 'SERVER = [\n    "node", "server.js",\n]', source)
    source = re.sub(r"(?m)^TOOLS = .*", 'TOOLS = ["search"]', source)
    expect("caught", "were not tried", "take-home", source, STOCK)


def now_yours(server, folder):
    """What the learner's copy prints from "Now yours" on, with this server named and SAVE on."""
    notebook = lessons("notebooks")[LESSON]
    cells = code_cells(notebook)
    start = next(n for n, cell in enumerate(cells) if cell.source.startswith("MY_SERVER"))
    notebook.cells = cells[:2] + [cell for cell in cells[start:] if "lab.score" not in cell.source]
    for cell in notebook.cells:
        cell.source = re.sub(r"^MY_SERVER = .*", lambda _: f"MY_SERVER = {server!r}", cell.source)
        cell.source = cell.source.replace("SAVE = False", "SAVE = True")
    NotebookClient(notebook, timeout=300).execute(cwd=str(folder))
    outputs = [output for cell in notebook.cells for output in cell.outputs]
    return "\n".join(output.get("data", {}).get("text/plain", "") for output in outputs)


@posix_only
@pytest.mark.parametrize("http", [False, True], ids=["command", "url"])
def test_the_lesson_ends_on_a_server_that_is_not_the_stock_one(http, tmp_path):
    (home := tmp_path / "theirs").mkdir()
    script = shutil.copy(ROOT / "tests" / "standalone.py", home / "server.py")
    with standalone_url() if http else nullcontext([sys.executable, str(script)]) as server:
        shown = now_yours(server, tmp_path)
        command = shlex.split(re.search(r"(?m)^ +(\S.* -m pytest .*)", shown)[1])
        done = run(*command, cwd=tmp_path, env={"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"})
    assert re.search(r"No failure seen: \d+ pass, 0 fail", shown)
    assert "ttl-zero breaks ttl-positive" in shown  # a lie that the stock server cannot be told
    assert command[-1] == str((tmp_path if http else home).resolve() / "test_contract.py")
    assert "7 passed" in done.stdout, done.stdout
