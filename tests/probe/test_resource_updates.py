"""A server that declares `resources.subscribe` must tell a subscriber when the resource changes."""

import sys

import pytest

import liarlab as lab
from tests.probe.scripted import SUBSCRIPTION, Scripted

CLAUSE, NOTE = "change-announced@resources/read", "note://north"
UPDATED = "notifications/resources/updated"
STOCK = """
import os, sys
from mcp.server.mcpserver import MCPServer
server = MCPServer("notes")
server.resource("note://north", name="north")(lambda: str(os.path.exists(sys.argv[1])))
server.run()
"""


class Subscribable(Scripted):
    def __init__(self, tells_of, honours=(NOTE,), legacy=False):
        super().__init__()
        self.tells_of, self.honours, self.legacy = tells_of, honours, legacy

    def result(self, method, caller):
        if method == "resources/subscribe":
            return {} if self.honours else None
        result = super().result(method, caller)
        if result and "capabilities" in result:
            result["capabilities"]["resources"]["subscribe"] = True
        return result

    def listen(self, http, request):
        http.start(200, "text/event-stream")
        tag = {"_meta": {SUBSCRIPTION: request["id"]}}
        self.streams.append((http, UPDATED, tag | {"uri": self.tells_of}))
        honoured = {"notifications": {"resourceSubscriptions": self.honours}}
        http.event(method="notifications/subscriptions/acknowledged", params=tag | honoured)
        self.over.wait()

    def get(self, http):
        self.streams.append((http, UPDATED, {"uri": self.tells_of}))
        http.start(200, "text/event-stream")
        self.over.wait()


@pytest.fixture(autouse=True)
def short_notice(monkeypatch):
    monkeypatch.setattr("liarlab.probe.experiments.CLOCK_S", 0)


@pytest.mark.parametrize("legacy", [False, pytest.param(True, marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    ("tells_of", "honours", "verdict"),
    [
        (NOTE, [NOTE], "pass"),
        (f"{NOTE}/part", [NOTE], "pass"),
        (f"{NOTE}east", [NOTE], "fail"),
        ("note://south", [], "unproven"),
    ],
)
def test_only_news_of_that_resource_counts(tells_of, honours, verdict, legacy):
    server = Subscribable(tells_of, honours, legacy)
    assert server.audit(read=NOTE, change=server.change, only=CLAUSE).verdicts == {CLAUSE: verdict}


@pytest.mark.slow
def test_a_stock_server_changes_a_resource_in_silence(tmp_path):
    flag = tmp_path / "changed"
    report = lab.audit([sys.executable, "-c", STOCK, flag], read=NOTE, change=flag.touch)
    assert report.failed == [CLAUSE]
    assert report.lines[CLAUSE].rule == "PRACTICE"  # the spec describes it with no MUST or SHOULD
