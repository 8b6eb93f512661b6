"""The bundled servers, over both transports."""

import socket
import sys
from contextlib import closing

import psutil
import pytest

import liarlab as lab
from liarlab.bundled.role import script_command
from liarlab.liar.launch import url_of
from liarlab.liar.library import load
from liarlab.transports.stdio import StdioLink
from tests.helpers import run


def names(result):
    return [tool["name"] for tool in result["tools"]]


def test_the_good_server():
    good = lab.launch("good")
    result = good.list_tools()
    assert names(result) == ["health", "echo", "confirm_echo"] == lab.advertised()
    assert (result["ttlMs"], result["cacheScope"]) == (60000, "public")
    assert not good.request("server/discover")["capabilities"]["tools"].get("listChanged")
    assert good.call("health")["structuredContent"]["tier"] == "GOOD"
    assert good.call("echo", message="héllo")["content"][0]["text"] == "héllo"


@pytest.mark.parametrize(("confirm", "text"), [(True, "hi"), (False, "Not confirmed.")])
@pytest.mark.parametrize("who", ["good", "short-ttl"])
def test_confirm_echo_makes_a_real_round_trip(who, confirm, text):
    server = lab.launch(who)
    call = {"name": "confirm_echo", "arguments": {"message": "hi"}}
    first = server.request("tools/call", call)
    assert first["resultType"] == "input_required"
    reply = {"action": "accept", "content": {"confirm": confirm}}
    call["inputResponses"] = dict.fromkeys(first["inputRequests"], reply)
    call["requestState"] = first["requestState"]
    assert server.request("tools/call", call)["content"][0]["text"] == text


@pytest.mark.slow
def test_with_no_flag_the_lying_server_is_worse_and_owns_up():
    with lab.connect(script_command("lying.py")) as worse:
        result, health = worse.list_tools(), worse.call("health")["structuredContent"]
    assert names(result) == ["echo", "health"]
    assert not result.keys() & {"ttlMs", "cacheScope"}
    assert health["tier"] == "LYING-DEMO" and health["warning"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "failed"),
    [(["good.py"], []), (["lying.py", "--mutant", "silent-change"], ["change-announced"])],
)
def test_http_on_loopback(command, failed, tmp_path):
    flags = ["--change-file", str(tmp_path / "go")] if failed else []
    with closing(StdioLink(script_command(*command, *flags, "--http", "0"))) as server:
        url = url_of(server)
        sockets = psutil.Process(server.process.popen.pid).net_connections()
        change = (tmp_path / "go").touch if failed else None
        report = lab.audit(
            url=url, tools=lab.advertised(), cacheable=True, call="health", change=change
        )
    assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}
    assert (report.failed, report.verdicts["stateless"]) == (failed, "pass")


@pytest.mark.parametrize("token", [None, "a-guess"])
def test_a_missing_or_wrong_token_is_refused(token):
    with pytest.raises(lab.LabError, match="401"):
        lab.launch("personal-private", http=True).as_caller(token).list_tools()


def test_a_restart_is_another_process():
    def pid(result):
        import os

        result["pid"] = os.getpid()

    server = lab.launch(pid)
    second = server.restart()
    later = [second, second.restart(), server.restart().restart().restart()]
    first, *pids = (each.list_tools()["pid"] for each in (server, *later))
    assert first not in pids and pids[0] != pids[1]


def test_no_restart_of_a_restart_is_honest_again():
    servers = [lab.launch("restart-order")]
    for _ in range(4):
        servers.append(servers[-1].restart())
    first, *later = (names(each.list_tools()) for each in servers)
    assert first == lab.advertised() and first not in later


def test_a_lie_about_another_method():
    server = lab.launch("no-ttl@prompts/list")
    assert ("ttlMs" in server.request("prompts/list"), server.list_tools()["ttlMs"]) == (
        False,
        60000,
    )


def test_an_unknown_mutant_lists_the_valid_ones():
    done = run(*script_command("lying.py", "--mutant", "no-tll"), input="")
    with pytest.raises(lab.LabError) as raised:
        lab.ask("no-tll")
    assert done.returncode == 2
    assert done.stderr.splitlines() == raised.value._render_traceback_()
    assert all(id in done.stderr for id in load().lies)


@pytest.mark.slow
def test_a_port_in_use_is_one_message():
    with socket.create_server(("127.0.0.1", 0)) as ours:
        done = run(*script_command("lying.py", "--http", str(ours.getsockname()[1])))
    assert done.returncode == 2
    assert done.stderr.startswith("Could not listen on port")


@pytest.mark.slow
def test_a_mutant_that_crashes_is_an_error_and_never_a_catch():
    with pytest.raises(lab.LabError, match="crashed.*ZeroDivisionError"):
        lab.ask(lambda result: sys.maxsize / 0)
    assert "ttlMs" in lab.ask("good")
