"""Real servers that nobody here wrote, each installed in an environment of its own."""

import re
import sys
from contextlib import closing

import pytest

import liarlab as lab
from liarlab.contracts.server.clauses import ONE_LIST
from liarlab.transports.listings import LISTINGS, id_on
from liarlab.transports.process import Process
from tests.helpers import eventually, posix_only, succeed
from tests.liar.test_lie import ONE_LIST_MUTANTS

pytestmark = [pytest.mark.slow, posix_only]
TOOLS = ["get_current_time", "convert_time"]
OLD_SERVER = """
from mcp.server.fastmcp import FastMCP
server = FastMCP("old")
server.add_tool(lambda text: text, name="first")
server.add_tool(lambda text: text, name="second")
server.run()
"""
FASTMCP_SERVER = """
import sys
from fastmcp import FastMCP
server = FastMCP("notes")
server.tool(lambda: "ok", name="first")
server.prompt(lambda topic: f"Explain {topic}.", name="explain")
server.resource("note://welcome", name="welcome")(lambda: "Hello.")
server.resource("note://by-id/{id}", name="by_id")(lambda id: f"Note {id}.")
options = {"host": "127.0.0.1", "port": 0} if sys.argv[1] == "http" else {}
server.run(sys.argv[1], show_banner=False, **options)  # the banner looks for a newer release
"""


def environment(folder, requirement):
    succeed(sys.executable, "-m", "venv", folder)
    succeed(folder / "bin" / "pip", "install", requirement)
    return folder / "bin"


@pytest.fixture(scope="module")
def time_server(tmp_path_factory):
    programs = environment(tmp_path_factory.mktemp("time"), "mcp-server-time==2026.10.19")
    return [programs / "mcp-server-time"]


def test_mcp_server_time_raises_no_false_alarm(time_server):
    report = lab.audit(time_server, tools=TOOLS, call=("get_current_time", {"timezone": "UTC"}))
    assert (report.protocol, report.failed) == ("2026-07-28", [])
    assert report.verdicts["stateless"] == report.verdicts["ttl-valid"] == "pass"


@pytest.mark.parametrize("mutant", ONE_LIST_MUTANTS, ids=lambda lie: lie.id)
def test_each_one_list_mutant_on_it_is_caught_or_cannot_apply(mutant, time_server):
    report = lab.audit(lab.lie(time_server, mutant.id), tools=TOOLS, only=ONE_LIST)
    if mutant.id in ("ttl-zero", "scope-private"):  # it stamps 0/private of itself
        assert report.failed == []
        assert f"{mutant.id} cannot apply" in report.notes[-1]
    else:
        assert report.failed == [mutant.breaks]


def test_a_server_on_mcp_1_raises_no_false_alarm(tmp_path):
    python = environment(tmp_path, "mcp==1.30.0") / "python"
    report = lab.audit([python, "-c", OLD_SERVER], tools="first,second")
    assert (report.protocol, report.failed) == ("2025-11-25", [])
    assert report.verdicts["order-survives-restart"] == "pass"


def test_fastmcp_raises_no_false_alarm_on_six_methods(tmp_path):
    command = [str(environment(tmp_path, "fastmcp==4.2.11") / "python"), "-c", FASTMCP_SERVER]
    required = ["stateless", *(id_on("ttl-valid", method) for method in LISTINGS)]
    options = {"call": "first", "read": ["note://welcome", "note://by-id/7"], "require": required}
    report = lab.audit([*command, "stdio"], **options)
    assert report, str(report)
    with closing(Process([*command, "http"])) as server:
        found = eventually(lambda: re.search(r"running on (http://[\d.:]+)", server.stderr))
        report = lab.audit(f"{found[1]}/mcp", **options)
    assert report, str(report)
