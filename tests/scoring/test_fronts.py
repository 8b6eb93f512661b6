"""The same lies before a running HTTP API or MCP server, and a contract's own mutants."""

import sys

import pytest

import liarlab as lab
from liarlab.transports.loopback import serve_app
from tests.scoring.projects import books
from tests.scoring.suites import PYTEST, needs_node, outcomes, project, python_suite

pytestmark = pytest.mark.slow
NODE_TEST = """
const reply = await fetch(process.env.LIARLAB_URL + "/books/dune");
if ((await reply.json()).title !== "Dune" || reply.status !== 200) process.exit(1);
"""


@pytest.fixture
def url():
    origin, stop = serve_app(books.starlette_app())
    yield origin
    stop()


@needs_node
def test_a_plain_http_api_and_a_suite_in_node(url):
    wanted = {"/price changed": "missed", "/title changed": "caught", "status changed": "caught"}
    wanted = {f"GET /books/dune 200 {lie}": outcome for lie, outcome in wanted.items()}
    result = lab.score(["node", "--input-type=module", "-e", NODE_TEST], url=url, mutants=wanted)
    assert outcomes(result.mutants) == wanted


CONTRACT = """
import httpx2, liarlab as lab
shop = lab.Contract(url="http://127.0.0.1:1")
@shop.clause
def the_book_asked_for(api):
    "A book is the one that was asked for."
@shop.mutant(breaks="the-book-asked-for", around=True)
def always_emma(request, send):
    request.url = request.url.copy_with(path="/books/emma")
    return send(request)
@shop.mutant(breaks="the-book-asked-for")
def free(reply, body): body["price"] = 0
@shop.mutant(breaks="the-book-asked-for", around=True)
def made_up(request, send): return httpx2.Response(200, json={"title": "Dune"})
@shop.mutant(breaks="the-book-asked-for")
def clumsy(reply, body): body["nothing"]
@shop.mutant(breaks="the-book-asked-for")
def idle(reply, body): pass
@shop.twin
def extra(reply, body): body["currency"] = "EUR"
"""


@pytest.mark.parametrize("front", [False, True], ids=["in their Python", "behind --url"])
def test_a_contracts_mutants(front, url, tmp_path):
    tests = f"""
        def test_it():
            api = httpx2.Client(base_url=os.environ.get("LIARLAB_URL", "{url}"), trust_env=False)
            assert api.get("/books/dune").json()["title"] == "Dune"
        """
    (project(tmp_path, tests) / "shop.py").write_text(CONTRACT)
    options = {"url": url} if front else {}
    result = lab.score(PYTEST, folder=tmp_path, mutant_file=tmp_path / "shop.py", **options)
    assert outcomes(result.mutants | result.twins) == {
        **{"always-emma": "caught", "free": "missed", "made-up": "missed"},
        **{"clumsy": "error", "idle": "not-told", "extra": "green"},
    }
    assert "A book is the one that was asked for." in result.mutants["free"].evidence


SERVER = """
import json, sys
tool = {"name": "erase", "inputSchema": {}, "annotations": {"destructiveHint": True}}
for request in map(json.loads, sys.stdin):
    result = {
        "tools/list": {"tools": [tool], "ttlMs": 5},
        "prompts/list": {"prompts": [], "ttlMs": 5},
        "tools/call": {"content": [{"type": "text", "text": "no such note"}], "isError": True},
    }.get(request["method"], {})
    print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
"""


def test_behind_a_relay_the_default_is_every_list_that_is_read_and_each_tools_result():
    tests = python_suite(
        "ask = connect(); ask(); ask('prompts/list')",
        "assert ask('tools/call', name='erase')['isError']",
    )
    got = outcomes(lab.score(tests, server=[sys.executable, "-Sc", SERVER], jobs=2).mutants)
    assert got["tools/call erase (error) /isError swallowed"] == "caught"
    assert (
        got["no-ttl@prompts/list"] == got["tools/call erase (error) /content emptied"] == "missed"
    )
    assert got["tools/list erase /annotations/destructiveHint changed"] == "missed"
    assert not any("resources" in id for id in got)
