"""The HTTP fronts: before a URL, and before a command."""

import gzip
import json
import queue
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx2
import psutil
import pytest

import liarlab as lab
from liarlab.cli.main import main
from liarlab.liar import journal
from liarlab.liar.forward import Message
from liarlab.transports import frames
from liarlab.transports.relay_notes import NOTE, front_stderr
from tests.helpers import all_end, eventually, lying, standalone, standalone_url
from tests.lessons.proxy import mock_proxy
from tests.standalone import NAMES

LIST = {"jsonrpc": "2.0", "id": 1, "method": "tools/list", "params": {"_meta": frames.META}}
REPLY = b'{"jsonrpc":"2.0","id":1,"result":{"tools":[],"ttlMs":5}}'
TOLD = REPLY.replace(b',"ttlMs":5', b"")
SSE = {"Content-Type": "text/event-stream"}


class Scripted(BaseHTTPRequestHandler):
    """Hands each request to the function that a test has queued."""

    script = queue.Queue()

    def do_POST(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.script.get(timeout=30)(self)

    do_GET = do_HEAD = do_OPTIONS = do_DELETE = do_POST

    def answer(self, status, headers, body=b""):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def client():
    with httpx2.Client(trust_env=False, timeout=30) as client:
        yield client


@pytest.fixture(scope="module")
def front():
    with ThreadingHTTPServer(("127.0.0.1", 0), Scripted) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        with lying(f"http://127.0.0.1:{server.server_port}/api?key=k", "--mutant", "no-ttl") as (
            url,
            _,
        ):
            yield url
        server.shutdown()


def answers(status, headers, body=b""):
    """Queue one answer. The list gets the request that it went to."""
    came = []
    Scripted.script.put(lambda it: (came.append(it), it.answer(status, headers, body)))
    return came


@pytest.mark.parametrize("method", ["POST", "GET", "DELETE"])
def test_headers_statuses_and_bodies_go_through(front, client, method):
    came = answers(401, {"WWW-Authenticate": "Bearer x", "Set-Cookie": "who=me"}, b"No \xff")
    sent = {"Authorization": "Bearer t", "X-Tenant": "a"}
    client.cookies.clear()
    reply = client.request(method, front, headers=sent, content=b"{ not JSON")
    assert (reply.status_code, reply.content) == (401, b"No \xff")
    assert reply.headers["www-authenticate"] == "Bearer x"
    (seen,) = came
    assert (seen.command, seen.path, seen.body) == (method, "/api?key=k", b"{ not JSON")
    assert [seen.headers[name] for name in (*sent, "Cookie")] == [*sent.values(), None]


def test_a_compressed_request_and_its_reply_stay_compressed(front, client):
    packed = {"Content-Encoding": "gzip"}
    came = answers(200, packed | {"Content-MD5": "of the truth"}, gzip.compress(REPLY))
    sent = gzip.compress(frames.encode(LIST))
    reply = client.post(front, content=sent, headers=packed | {"Accept-Encoding": "x-new, gzip"})
    assert (came[0].body, came[0].headers["Content-Encoding"]) == (sent, "gzip")
    assert came[0].headers["Accept-Encoding"] == "gzip"
    assert (reply.content.strip(), reply.headers["Content-Encoding"]) == (TOLD, "gzip")
    assert "Content-MD5" not in reply.headers


def test_headers_for_one_hop_stop_at_the_relay(front, client):
    sent = {"Connection": "x-one, X-Two", "X-One": "1", "X-Two": "2", "X-Far": "3"}
    came = answers(200, sent | {"Proxy-Authenticate": "Basic"})
    reply = client.options(front, headers=sent | {"Max-Forwards": "3"})
    for headers in (came[0].headers, reply.headers):
        names = ("X-One", "X-Two", "Proxy-Authenticate", "X-Far")
        assert [headers.get(name) for name in names] == [None, None, None, "3"]
    assert (came[0].headers["Via"], came[0].headers["Max-Forwards"]) == ("1.1 liarlab", "2")
    assert "the relay answers" in client.options(front, headers={"Max-Forwards": "0"}).text


@pytest.mark.parametrize(
    ("asked", "seen"),
    [("/mcp?b=%7e&key&b=1", "/api?key=k&b=%7e&key&b=1"), ("/a%2Fb?x=+", "/a%2Fb?x=+")],
)
def test_a_path_a_query_and_a_length_arrive_as_written(front, client, asked, seen):
    came = answers(200, {"Content-Length": "12"})
    reply = client.head(front.replace("/mcp", asked))
    assert (came[0].path, reply.headers["Content-Length"]) == (seen, "12")


def test_an_address_at_the_server_is_given_as_one_at_the_relay(front, client):
    Scripted.script.put(lambda it: it.answer(303, {"Location": f"http://{it.headers['Host']}/x"}))
    assert client.get(front).headers["Location"] == front.replace("/mcp", "/x")


def test_a_server_that_hangs_up_is_no_502(front, client):
    Scripted.script.put(lambda it: None)
    with pytest.raises(httpx2.RemoteProtocolError, match="without sending a response"):
        client.post(front, json=LIST)


@pytest.mark.parametrize("kind", [{}, SSE])
def test_a_reply_that_breaks_off_arrives_broken(front, client, kind):
    answers(200, kind | {"Content-Length": "99"}, b": so far\n\n")
    with client.stream("POST", front, json=LIST) as reply:
        chunks = reply.iter_bytes()
        assert (reply.status_code, next(chunks)) == (200, b": so far\n\n")
        with pytest.raises(httpx2.RemoteProtocolError):
            next(chunks)


@pytest.mark.slow
@pytest.mark.parametrize("kind", [{}, SSE, {"Content-Encoding": "gzip"}])
def test_a_reply_that_is_too_long_fails_alone(front, client, kind):
    body = b"x" * (frames.MAX_MESSAGE + 1)
    answers(200, kind, gzip.compress(body, 1) if "Content-Encoding" in kind else body)
    with pytest.raises(httpx2.RemoteProtocolError if kind == SSE else httpx2.HTTPStatusError):
        client.post(front, json=LIST).raise_for_status()
    answers(200, {}, REPLY)
    assert client.post(front, json=LIST).content.strip() == TOLD


def test_a_redirect_does_not_lead_round_the_lie(front, client):
    answers(307, {"Location": "/api/"})
    came = answers(200, {"Content-Type": "application/json"}, REPLY)
    assert (client.post(front, json=LIST).content.strip(), came[0].path) == (TOLD, "/api/")


@pytest.mark.parametrize("end", [b"\n\n", b""])
def test_a_stream_keeps_its_comments_its_ids_and_a_missing_end(front, client, end):
    data = REPLY.replace(b",", b",\r\ndata: ", 1)
    answers(200, SSE, b": hi\r\n\r\nid: 7\r\ndata: " + data + end)
    assert client.post(front, json=LIST).content == b": hi\r\n\r\nid: 7\ndata: " + TOLD + end


def test_a_reply_on_a_resumed_stream_is_a_lie_too(front, client):
    answers(200, SSE, b"id: 1\ndata:\n\n")
    answers(200, SSE, b"data: " + REPLY + b"\n\n")
    client.post(front, json=LIST, headers={"Mcp-Session-Id": "s"})
    assert TOLD in client.get(front, headers={"Mcp-Session-Id": "s", "Last-Event-ID": "1"}).content


@pytest.mark.parametrize("begun", [True, pytest.param(False, marks=pytest.mark.slow)])
def test_a_client_that_hangs_up_cancels_its_request(front, client, begun):
    came, hung_up = threading.Event(), threading.Event()

    def wait(it):
        if begun:
            it.answer(200, SSE, b": working\n\n")
        came.set()
        it.rfile.read(1)
        hung_up.set()

    Scripted.script.put(wait)
    if begun:
        with client.stream("POST", front, json=LIST) as reply:
            assert next(reply.iter_bytes()) == b": working\n\n"
    else:
        with pytest.raises(httpx2.ReadTimeout):
            client.post(front, json=LIST, timeout=1)
    assert came.wait(30) and hung_up.wait(30)


@pytest.mark.parametrize(("header", "status"), [("Origin", 403), ("Host", 421)])
def test_only_this_machine_may_ask(front, client, header, status):
    name = "http://elsewhere.invalid" if header == "Origin" else "elsewhere.invalid"
    assert client.post(front, json=LIST, headers={header: name}).status_code == status


@pytest.mark.parametrize("quirks", [pytest.param("", marks=pytest.mark.slow), "legacy sse"])
def test_connect_and_audit_meet_the_lie_in_either_era(quirks):
    with standalone_url(quirks) as real:
        url = lab.lie(real, "reversed")
        with lab.connect(url=url) as server:
            assert [tool["name"] for tool in server.list_tools()["tools"]] == NAMES[::-1]
        assert lab.audit(url=url, tools=NAMES, only="catalog-order").failed == ["catalog-order"]
        assert lab.lie(real, "reversed") == url
    with pytest.raises(lab.LabError, match="502"), lab.connect(url):
        pass


@pytest.mark.slow
@pytest.mark.parametrize("quirks", ["", "legacy"])
@pytest.mark.parametrize("behind", ["command", "url"])
def test_announces_is_honest_behind_either_front(behind, quirks, tmp_path):
    with standalone_url(quirks) as real:
        server = real if behind == "url" else standalone(quirks)
        with lying(server, "--mutant", "announces", "--change-file", tmp_path / "go") as (url, _):
            report = lab.audit(url=url, change=(tmp_path / "go").touch, only="change-announced")
    assert report.verdicts == {"change-announced": "pass"}


@pytest.mark.slow
def test_an_old_client_s_session_has_a_process_of_its_own(diary, tmp_path):
    with lying(standalone("legacy"), "--mutant", "reversed", "--journal", tmp_path / "journal") as (
        url,
        _,
    ):
        with lab.connect(url) as server:
            assert server.list_tools()["tools"][0]["name"] == NAMES[-1]
        assert eventually(lambda: len(diary("pid")) == 2) and all_end(diary("pid")[1:])
    assert [told.lie for told in journal.read(tmp_path / "journal").told] == ["reversed"]


@pytest.mark.slow
def test_a_crash_ends_the_front_and_is_no_reply(client, tmp_path):
    source = "import liarlab\nx = liarlab.mutant('x', breaks='ttl-valid')(lambda result: 1 / 0)"
    (tmp_path / "mine.py").write_text(source)
    flags = "--mutant-file", tmp_path / "mine.py", "--journal", tmp_path / "journal"
    with standalone_url() as real, lying(real, *flags) as (url, process):
        with pytest.raises(httpx2.TransportError):
            client.post(url, json=LIST)
        assert process.popen.wait(30) == 2
    assert "ZeroDivisionError" in journal.read(tmp_path / "journal").crashes[0]


def post(client, url, method, params):
    headers = {"MCP-Protocol-Version": frames.PROTOCOL, "Mcp-Method": method}
    headers |= {"Mcp-Name": params["name"]} if "name" in params else {}
    return client.post(url, json=LIST | {"method": method, "params": params}, headers=headers)


def test_the_bundled_front_s_statuses(client):
    url = lab.launch("no-ttl", http=True).url
    unable = frames.META | {"io.modelcontextprotocol/clientCapabilities": {}}
    call = {"name": "confirm_echo", "arguments": {"message": "hi"}, "_meta": unable}
    as_json = {"Content-Type": "application/json"}
    replies = [
        post(client, url, "tools/call", call),
        post(client, url, "no/such", {"_meta": frames.META}),
        client.post(url, content=b"{ nope", headers=as_json),
        client.post(url, content=b"[]", headers=as_json),
    ]
    got = [(reply.status_code, json.loads(reply.content)["error"]["code"]) for reply in replies]
    assert got == [(400, -32021), (404, -32601), (400, -32700), (400, -32600)]


def test_two_http_servers_stay_two():
    urls = [lab.launch(id, http=True).url for id in ("no-ttl", "no-scope")]
    for url, stamp in zip(urls, ("cacheScope", "ttlMs"), strict=True):
        with lab.connect(url=url) as server:
            assert server.list_tools().keys() & {"ttlMs", "cacheScope"} == {stamp}


@pytest.mark.slow
@pytest.mark.parametrize("behind", ["command", "url"])
@pytest.mark.parametrize(
    ("id", "fault"),
    [
        ("notifies-before-ack", "came before the acknowledgement"),
        ("unasked-notification", "did not ask for"),
        ("untagged-notification", "does not carry"),
    ],
)
def test_a_lie_on_a_subscription_comes_through_either_front(behind, id, fault, tmp_path):
    with standalone_url() as real:
        server = real if behind == "url" else standalone()
        with lying(server, "--mutant", id, "--change-file", tmp_path / "go") as (url, _):
            report = lab.audit(url=url, change=(tmp_path / "go").touch, only="listen-in-order")
    assert (report.failed, fault in str(report.to_json())) == (["listen-in-order"], True)


def test_a_lie_on_a_subscription_comes_through_the_bundled_front():
    server = lab.launch("untagged-notification", http=True)
    assert lab.audit(url=server.url, change=server.change, only="listen-in-order").failed


@pytest.mark.slow
def test_a_front_listens_on_loopback_and_goes_round_a_proxy(monkeypatch):
    with mock_proxy() as proxy, standalone_url() as real:
        for name, value in proxy.env.items():
            monkeypatch.setenv(name, value)
        with lying(real, "--mutant", "no-ttl") as (url, process), lab.connect(url=url) as server:
            assert server.list_tools().keys() & {"ttlMs", "cacheScope"} == {"cacheScope"}
            sockets = psutil.Process(process.popen.pid).net_connections()
    assert ({each.laddr.ip for each in sockets}, proxy.requests) == ({"127.0.0.1"}, [])


def test_a_port_in_use_is_named(capsys):
    with socket.create_server(("127.0.0.1", 0)) as ours:
        port = ours.getsockname()[1]
        flags = ["--url", f"http://127.0.0.1:{port}/mcp", "--http", str(port)]
        assert main(["lie", "--mutant", "no-ttl", *flags]) == 2
    assert f"Could not listen on port {port}" in capsys.readouterr().err


@pytest.mark.slow
def test_connect_repeats_a_front_s_remark(capsys):
    with standalone_url() as real, lab.connect(url=(url := lab.lie(real, "chatty-stdout"))) as it:
        it.list_tools()
        assert eventually(lambda: NOTE in front_stderr(url))  # a thread reads it, and may lag
    assert "chatty-stdout cannot apply: over HTTP there is no stdout" in capsys.readouterr().err


def test_a_reply_that_broke_off_is_still_short_when_edited():
    short = Message(httpx2.Headers({"content-length": "11"}), b"{}", 200, complete=False)
    assert short.holding(b"[ ]").headers["content-length"] == "12"
