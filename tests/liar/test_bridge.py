"""The relay in front of a stdio server that refuses, leaves, cancels or says too much."""

import gzip
import json
import sys
from contextlib import closing

import httpx2
import psutil
import pytest

from liarlab.liar.engine import Engine
from liarlab.liar.link import LyingLink
from liarlab.liar.upstream import Upstream
from liarlab.transports import frames
from liarlab.transports.stdio import StdioLink
from tests.helpers import eventually, liarlab
from tests.liar.test_http import LIST, lying, post

SOURCE = r"""
import json, sys
def say(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)
for line in sys.stdin:
    asked = json.loads(line)
    id, method, params = asked.get("id"), asked["method"], asked.get("params", {})
    huge = {"id": "inner", "text": "x" * 2**25, "last": {"id": "inner"}} if "huge" in method else {}
    if method == "leave":
        break
    elif "refuse" in params:
        say(id=id, error={"code": -32602, "message": "no"})
    elif method == "subscriptions/listen":
        tag = {"io.modelcontextprotocol/subscriptionId": id}
        say(method="notifications/subscriptions/acknowledged", params={"_meta": tag})
        say(method="notifications/cancelled", params={"requestId": id})
    elif method == "huge/id-last":
        say(result=huge, id=id)
    elif id is not None:
        say(id=id, result=huge or {"tools": [], "ttlMs": 5})
"""
SERVER = [sys.executable, "-S", "-c", SOURCE]
GREETING = LIST | {"method": "initialize", "params": {}}


@pytest.fixture(scope="module")
def front():
    with lying(SERVER, "--mutant", "no-ttl") as (url, process):
        yield url, psutil.Process(process.popen.pid)


@pytest.fixture
def client():
    with httpx2.Client(trust_env=False, timeout=20) as client:
        yield client


def test_a_refused_greeting_leaves_no_session_and_no_process(front, client):
    url, relay = front
    before = set(relay.children())
    reply = client.post(url, json=GREETING | {"params": {"refuse": True}})
    assert (reply.json()["error"]["message"], reply.headers.get("mcp-session-id")) == ("no", None)
    assert eventually(lambda: set(relay.children()) <= before, 10)


def test_a_server_that_leaves_ends_its_request_and_its_session(front, client):
    session = {"Mcp-Session-Id": client.post(front[0], json=GREETING).headers["mcp-session-id"]}
    with pytest.raises(httpx2.RemoteProtocolError):
        client.post(front[0], json=LIST | {"method": "leave"}, headers=session)
    assert client.post(front[0], json=LIST, headers=session).status_code == 404


def test_the_server_s_cancellation_reaches_the_subscriber_and_ends_the_stream(front, client):
    params = {"_meta": frames.META, "notifications": {"toolsListChanged": True}}
    last = post(client, front[0], frames.LISTEN, params).text.split("data: ")[-1]
    assert json.loads(last)["method"] == frames.CANCELLED
    assert json.loads(last)["params"] == {"requestId": LIST["id"]}


def test_a_compressed_request_is_read(front, client):
    headers = {"MCP-Protocol-Version": frames.PROTOCOL, "Mcp-Method": "tools/list"}
    headers |= {"Content-Type": "application/json", "Content-Encoding": "gzip"}
    reply = client.post(front[0], content=gzip.compress(frames.encode(LIST)), headers=headers)
    assert reply.json()["result"] == {"tools": []}


def test_a_cancellation_also_comes_through_a_relay_in_this_process():
    with closing(StdioLink(SERVER)) as real:
        link = LyingLink(Engine([]), Upstream(real))
        listen = link.listen({"toolsListChanged": True})
        assert eventually(lambda: link.check() or link.answered(listen), 10)


@pytest.mark.slow
def test_a_line_that_is_too_long_fails_its_own_request_alone():
    asked = [
        LIST | {"id": "request", "params": {"text": "x" * frames.MAX_MESSAGE}},
        LIST | {"id": "id first", "method": "huge/id-first"},
        LIST | {"id": "id last", "method": "huge/id-last"},
        LIST,
    ]
    sent = b"".join(map(frames.encode, asked)).decode()
    done = liarlab("lie", "--mutant", "no-ttl", "--", *SERVER, input=sent)
    *failed, last = map(json.loads, done.stdout.splitlines())
    assert [each["id"] for each in failed] == ["request", "id first", "id last"]
    assert all("32 MiB" in each["error"]["message"] for each in failed)
    assert (last["result"], done.returncode) == ({"tools": []}, 0)
