"""Each adapter, on a suite whose outcomes are known, in a venv that has no Liarlab."""

import ast
import os
import re
import shutil
import sys

import pytest

import liarlab as lab
from tests.helpers import ROOT, run, succeed
from tests.scoring.suites import HERE, PYTEST, outcomes

PROJECTS = HERE / "projects"
BOOK = {
    "/price changed": "missed",
    "/price dropped": "caught",
    "/title changed": "caught",
    "/title dropped": "caught",
    "header:etag changed": "caught",
    "header:etag dropped": "caught",
    "status changed": "caught",
}
NOTES = {
    "tools/call read (error) /isError swallowed": "caught",
    "tools/call read /content emptied": "missed",
    "tools/call read /structuredContent/stars changed": "missed",
    "tools/call read /structuredContent/stars dropped": "not-told",
    "tools/call read /structuredContent/text changed": "caught",
    "tools/list erase /annotations/destructiveHint changed": "missed",
    "tools/list read /annotations/readOnlyHint changed": "caught",
}
PIP = [sys.executable, "-m", "uv", "pip", "install", "--quiet", "--python"]


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    venv = tmp_path_factory.mktemp("venv")
    succeed(sys.executable, "-m", "venv", "--without-pip", venv)
    python = venv / ("Scripts" if os.name == "nt" else "bin") / "python"
    succeed(*PIP, python, "-r", PROJECTS / "requirements.txt")
    assert run(python, "-c", "import liarlab", cwd=venv).returncode == 1
    return python


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(PROJECTS, tmp_path / "project")


@pytest.mark.slow
@pytest.mark.parametrize(
    "client",
    ["fastapi", "wsgi httpx", "asgi httpx2", "flask", "requests"]
    + ["django", "django data", "django async"],
)
def test_http_clients(client, python, folder, monkeypatch):
    monkeypatch.setenv("CLIENT", client)
    # Only a router in the test's own thread can say that "dune" is an id.
    book = "GET /books/dune 200" if client == "requests" else "GET /books/{id} 200"
    wanted = {f"{book} {lie}": outcome for lie, outcome in BOOK.items()}
    wanted["GET /books 200 /items item-dropped"] = "caught"
    wanted["GET /books 200 /items reversed"] = "missed"
    wanted["GET /books/{id} 404 status success"] = "caught"
    wanted["GET /books/{id} 404 status changed"] = "missed"
    result = lab.score([python, *PYTEST[1:], "http_suite.py"], folder=folder, mutants=wanted)
    assert outcomes(result.mutants) == wanted and not result.note


@pytest.mark.slow
@pytest.mark.parametrize("client", ["sdk", "fastmcp", "sdk 1"])
def test_mcp_clients(client, python, folder, monkeypatch):
    monkeypatch.setenv("CLIENT", client)
    if client == "sdk 1":
        succeed(*PIP, python, "--target", folder / "old", "--no-deps", "mcp==1.30.0", "httpx-sse")
        monkeypatch.setenv("PYTHONPATH", str(folder / "old"))
    result = lab.score([python, *PYTEST[1:], "mcp_suite.py"], folder=folder, mutants=NOTES)
    assert outcomes(result.mutants) == NOTES
    refused = result.mutants["tools/call read /structuredContent/stars dropped"]
    assert refused.evidence.startswith("The SDK refused")


THROUGH_FASTMCP = """
import json
from mcp_suite import Client, asyncio, server
server.resource("notes://today")(lambda: "milk")
def ask(method, *args):
    async def call():
        async with Client(server) as client: return await getattr(client, method)(*args)
    return asyncio.run(call())
def test_tool():
    result = ask("call_tool", "read", {"name": "today"})
    # tools/call read /structuredContent/stars changed
def test_resource():
    result = ask("read_resource", "notes://today")
    # resources/read notes://today /contents/*/text changed
def test_list():
    result = ask("list_tools")
    # tools/list /tools item-dropped
    # tools/list /tools reversed
"""


@pytest.mark.slow
def test_a_suggested_assert_fits_what_fastmcps_client_returns(python, folder, monkeypatch):
    monkeypatch.setenv("CLIENT", "fastmcp")
    (file := folder / "test_it.py").write_text(THROUGH_FASTMCP)
    lies, tests = re.findall("# (.*)", THROUGH_FASTMCP), [python, *PYTEST[1:], file]
    for id, miss in lab.score(tests, folder=folder, mutants=lies).mutants.items():
        file.write_text(file.read_text().replace(f"# {id}", miss.remedy))
        assert miss.seen_by.endswith("test_list") == id.startswith("tools/list")
    assert lab.score(tests, folder=folder, mutants=lies).having("caught") == sorted(lies)


MCP_CONTRACT = """
import liarlab as lab
notes = lab.Contract(server="python mcp_suite.py")
@notes.clause
def read_is_true(server): "A note is read as it was written."
@notes.mutant(breaks="read-is-true")
def other_text(reply, body): body.get("structuredContent", {}).update(text="tea")
@notes.mutant(breaks="read-is-true")
def other_stars(reply, body): body.get("structuredContent", {}).update(stars=1)
"""
FINDS_ITS_SERVER = """
import asyncio, json, os
from mcp import Client, StdioServerParameters
async def read(command, *args):
    async with Client(StdioServerParameters(command=command, args=list(args))) as client:
        return await client.call_tool("read", {"name": "today"})
def test_it():
    result = asyncio.run(read(*json.loads(os.environ["LIARLAB_SERVER"])))
    assert result.structured_content["text"] == "milk"
"""


@pytest.mark.slow
def test_a_contracts_mutants_of_an_mcp_server_that_is_named(folder):
    (folder / "notes.py").write_text(MCP_CONTRACT)
    (folder / "test_it.py").write_text(FINDS_ITS_SERVER)
    options = {"server": [sys.executable, "mcp_suite.py"], "mutant_file": folder / "notes.py"}
    result = lab.score([*PYTEST, "test_it.py"], folder=folder, **options)
    assert outcomes(result.mutants) == {"other-text": "caught", "other-stars": "missed"}
    with pytest.raises(lab.LabError, match="contract for MCP need one of those clients"):
        lab.score([sys.executable, "-c", "pass"], folder=folder, **options)


@pytest.mark.slow
def test_the_librarys_mutants_in_memory_and_what_the_sdk_does_with_them(folder):
    (folder / "test_it.py").write_text(
        "from mcp_suite import ask\n"
        "def test_ttl(): assert ask('list_tools')['ttlMs'] == 0\n"
        "def test_count(): assert len(ask('list_tools')['tools']) == 2\n"
    )
    wanted = {"missing-tool": "caught", "reversed": "missed"}
    wanted |= {"no-ttl": "not-told", "ttl-negative": "not-told"}
    result = lab.score([*PYTEST, "test_it.py"], folder=folder, mutants=wanted)
    assert outcomes(result.mutants) == wanted
    assert "SDK refused" in result.mutants["no-ttl"].evidence
    assert "SDK repaired" in result.mutants["ttl-negative"].evidence


@pytest.mark.slow
def test_only_the_first_run_writes_the_projects_reports(python, folder, monkeypatch):
    monkeypatch.setenv("CLIENT", "flask")
    options = ["-ppytest_cov.plugin", "--cov=books", "--cov-report=json", "--junitxml=tests.xml"]
    tests = [python, *PYTEST[1:], "http_suite.py", *options]
    assert lab.score(tests, folder=folder, mutants="GET /books/{id} 200 /title")
    assert 'failures="0" skipped="0" tests="3"' in (folder / "tests.xml").read_text()
    assert '"check_book": {"executed_lines": [2' in (folder / "coverage.json").read_text()
    assert not (folder / ".pytest_cache/v/cache/lastfailed").exists()


def test_what_runs_in_their_python_needs_only_3_10_and_pytest():
    for file in (ROOT / "liarlab" / "inside").glob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes(), feature_version=(3, 10))):
            names = [each.name for each in node.names] if isinstance(node, ast.Import) else []
            names += [node.module] if isinstance(node, ast.ImportFrom) and not node.level else []
            assert {x.partition(".")[0] for x in names} <= {*sys.stdlib_module_names, "pytest"}


READS = """
from http_suite import fetch
def test_bytes(): assert b"Dune" in b"".join(fetch("/books/dune"){chunks})
def test_key(): assert fetch("/books").json{call}["items"][0]["title"] == "Dune"
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("client", "chunks"),
    [(client, ".iter_bytes()") for client in ("fastapi", "wsgi httpx", "asgi httpx2")]
    + [("flask", ".response"), ("django", ""), ("django async", ""), ("requests", "")],
)
def test_each_client_shows_what_is_read(client, chunks, python, folder, monkeypatch):
    monkeypatch.setenv("CLIENT", client)
    tests = READS.format(chunks=chunks, call="" if client == "flask" else "()")
    (folder / "test_it.py").write_text(tests)
    items = ["GET /books 200 /items/*/price changed", "GET /books 200 /items/*/title changed"]
    book = "GET /books/dune 200" if client == "requests" else "GET /books/{id} 200"
    lies = [*items, f"{book} /price changed"]
    result = lab.score([python, *PYTEST[1:], "test_it.py"], folder=folder, mutants=lies)
    assert [id for id in lies if "No test reads" in result.mutants[id].evidence] == items[:1]
    assert result.having("caught") == items[1:]
