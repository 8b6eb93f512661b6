"""The browser's servers send the frames that the real processes send."""

import json

import pytest

import liarlab as lab
from liarlab.bundled import source as sources
from liarlab.bundled.role import Role, library
from liarlab.errors import LabError, ProbeError
from liarlab.hosting.in_page import InPage
from liarlab.hosting.recording import record_servers
from liarlab.hosting.replay import NOT_RECORDED
from liarlab.transports.listings import LISTS

pytestmark = pytest.mark.slow  # the recording starts two servers


@pytest.fixture(scope="module")
def in_page():
    return InPage(record_servers())


@pytest.fixture
def in_a_browser(in_page, monkeypatch):
    monkeypatch.setattr(sources, "_source", in_page)


def conversation(link, role):
    """Every kind of request that a lesson in the browser makes. Key order counts."""
    said = []

    def ask(method, **params):
        reply = link.request(method, params).reply
        said.append(json.dumps({**reply, "id": None}))
        return reply.get("result") or {}

    ask("tools/list")
    ask("server/discover")
    page = ask("tools/list")
    for _ in range(4):
        if "nextCursor" in page:
            page = ask("tools/list", cursor=page["nextCursor"])
    ask("tools/call", name="health", arguments={})
    ask("tools/call", name="echo", arguments={"message": 'h\u00e9llo "you"\n'})
    ask("tools/call", name="echo", arguments={})
    ask("tools/call", name="no-such-tool", arguments={})
    for listing in LISTS:
        ask(listing.method)
    ask("resources/read", uri=library().readable)
    role.change_file.touch()
    ask("tools/list")
    return said, set(link.take_noise())


def test_the_good_server_sends_the_real_ones_frames(in_page):
    with in_page.good_server() as ours, sources.source().good_server() as real:
        assert conversation(ours, Role()) == conversation(real, Role())


@pytest.mark.parametrize(("launch", "caller"), [(0, "guest"), (1, "admin")])
def test_every_mutant_and_twin_sends_the_real_frames(in_page, launch, caller):
    def heard(source, id):
        role = Role((id,), launch=launch, caller=caller)
        with source.playing(role, clock=0) as link:
            return conversation(link, role)

    for id in ["worse", *library().lies]:
        assert heard(in_page, id) == heard(sources.source(), id), id


@pytest.mark.parametrize(
    "params",
    [
        {"name": "confirm_echo", "arguments": {"message": "its reply holds a nonce"}},
        {"name": "echo", "arguments": {"message": 5}},
        {"name": "no-such-tool", "arguments": {"message": "two strings to fill in"}},
        {"name": "health", "arguments": {}, "_meta": {}},
    ],
)
def test_it_owns_up_to_what_was_not_recorded(in_page, params):
    with in_page.good_server() as link:
        assert link.request("tools/call", params).reply["error"]["message"] == NOT_RECORDED


def test_a_server_remembers_and_a_new_one_does_not(in_a_browser):
    server = lab.launch("rotates")
    first, second = server.list_tools(), server.list_tools()
    assert repr(server) == "<live server: rotates, in this page>"
    assert second != first == lab.launch("rotates").list_tools()


def test_a_crashed_mutant_is_no_verdict(in_a_browser):
    with pytest.raises(ProbeError, match="crashed.*KeyError"):
        lab.ask(lambda result: result["no such key"])


def test_http_says_that_it_needs_the_install(in_a_browser):
    with pytest.raises(LabError, match="needs the installed course"):
        lab.launch("good", http=True)
