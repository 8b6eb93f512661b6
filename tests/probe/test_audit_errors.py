"""A broken server or a bad option: one message, exit 2, and nothing left running."""

import shlex
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress

import psutil
import pytest

import liarlab as lab
from liarlab.cli.main import main
from tests.helpers import (
    LIARLAB,
    all_end,
    eventually,
    liarlab,
    posix_only,
    standalone,
    standalone_url,
)


def refusal(*words):
    """What `audit` says, having stayed under 500 MB."""
    audit = psutil.Popen(
        [*LIARLAB, "audit", *words], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )
    peak = 0
    while audit.poll() is None:
        with suppress(psutil.Error, subprocess.TimeoutExpired):
            peak = max(peak, audit.memory_info().rss)
            audit.wait(0.01)
    out, said = (data.decode(errors="replace") for data in audit.communicate())
    assert (audit.returncode, out) == (2, ""), said
    assert said.startswith("liarlab: ") and "Traceback" not in said and "\x1b" not in said
    assert peak < 500e6
    return said


@pytest.mark.parametrize(
    ("quirk", "timeout", "words"),
    [
        ("dies", "30", "The database is on fire"),  # it came with colour codes
        ("mute", "2", "did not answer server/discover or initialize within 2 s"),
        ("endless-chatter", "2", "did not answer"),
        ("endless-line", "30", "more than 32 MiB"),
        ("huge-pages", "30", "more than 32 MiB, or 2,000,000 values, in one list"),
        ("deep", "30", "nested more than 128 deep"),
        ("very-deep", "30", "nested more than 128 deep"),
    ],
)
def test_a_broken_stdio_server(quirk, timeout, words, diary):
    assert words in refusal("--timeout", timeout, "--", *standalone(f"stubborn {quirk}"))
    assert all_end(diary("pid"))


@pytest.mark.parametrize(
    ("quirks", "timeout", "words"),
    [
        ("401", "30", "HTTP 401 Unauthorized: the token is missing or refused"),
        ("html", "30", "with an HTML page, not MCP"),
        ("mute", "1", "did not answer"),
        ("endless-line", "30", "more than 32 MiB"),
        ("endless-line sse", "30", "byte limit"),
        ("huge-pages", "30", "in one list"),
        ("huge-pages sse", "30", "in one list"),
    ],
)
def test_a_broken_http_server(quirks, timeout, words):
    with standalone_url(quirks) as url:
        assert words in refusal("--timeout", timeout, "--url", url)


def test_a_second_caller_who_is_refused():
    with standalone_url() as url:
        said = refusal("--url", url, "--other-header", "Authorization: wrong")
    assert "The second caller was refused" in said


def test_connection_refused():
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # held, and never listened on
        said = refusal("--url", f"http://127.0.0.1:{ours.getsockname()[1]}/mcp")
    assert "Could not connect" in said


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "Name one server"),
        (["--", "no-such-program"], "Could not start 'no-such-program': no such command."),
        (["--url", "127.0.0.1/mcp"], "The URL must look like"),
        (["--skip", "ttl", "--", "x"], "There is no clause 'ttl'"),
        (["--call", "a={", "--", "x"], "not JSON"),
        (["--call", "a=[]", "--", "x"], "its arguments as a JSON object"),
        (["--call", "a", "--call", "b", "--", "x"], "once each"),
        (["--", "A=s3cret", "x"], "put `env` in front"),
        (["--url", "x", "--header", "A: b", "--other-header", "a: b"], "repeats the first caller"),
        (["--timeout", "0", "--", "x"], "The timeout must be"),
        (["--header", "A: b", "--", "x"], "Headers are for a URL"),
        (["--header", "s3cret", "--", "x"], 'Write it as --header "Name: value"'),
        (["--header", "A:", "s3cret", "--", "x"], "Quote a value that has spaces"),
        (["--header", "A: s3cret\nB: c", "--", "x"], "holds a line break"),
        (["--change", "'open", "--", "x"], "Could not split the command"),
        (["--", "python server.py"], "give each of its words by itself"),
        (["--tools", '["a"]', "--", "x"], "--tools takes no JSON. Write it as --tools a,b,c"),
        (["--only", "", "--", "x"], "--only names no clause"),
        (["--require", " , ", "--", "x"], "--require names no clause"),
        (["--require", "stateless", "--skip", "stateless", "--", "x"], "required and skipped"),
        (["--only", "ttl-positive@prompts/list", "--", "x"], "The ids of ttl-positive are"),
        (["--other-tools", "a", "--", "x"], "needs a second caller. Make one with --other-env"),
        (["--other=A=s3cret", "--", "x"], "There is no option --other here"),
        (["-HAuthorization:s3cret", "--", "x"], "There is no option"),
        (["--timeout", "s3cret", "--", "x"], "'--timeout': it is not a valid float"),
        (["--cacheable=s3cret", "--", "x"], "does not take a value"),
    ],
)
def test_a_bad_option(words, cause, capsys):
    assert main(["audit", *words]) == 2
    out, said = capsys.readouterr()
    assert out == "" and cause in said and "s3cret" not in said


@pytest.mark.parametrize("words", [["--header", "A: s3cret", "audit"], ["A=s3cret", "audit"]])
def test_an_option_before_the_command_is_not_repeated(words, capsys):
    assert main(words) == 2
    said = capsys.readouterr().err
    assert said.startswith("liarlab: ") and "s3cret" not in said


def test_a_timeout_too_long_for_the_systems_timers():
    assert lab.audit(standalone(), only="ttl-present", timeout=1e10)


def test_a_reader_that_leaves_early():
    command = [*LIARLAB, "audit", "--only", "ttl-present", "--", *standalone()]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as audit:
        audit.stdout.close()
        assert audit.stderr.read() == b""
    assert audit.returncode != 0  # nobody saw the verdict


def test_an_audit_needs_no_room_in_the_temp_folder(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "nothing can be written here"))
    assert lab.audit(standalone(), only="ttl-present")


def test_a_change_command_that_fails():
    change = shlex.join([sys.executable, "-c", "raise SystemExit('no such flag')"])
    assert "exit code 1.\n  no such flag" in refusal("--change", change, "--", *standalone())


@pytest.mark.slow
def test_a_server_that_ignores_end_of_input_leaves_no_child(diary):
    assert liarlab("audit", "--", *standalone("stubborn")).returncode == 0
    assert all_end(diary("pid"))


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_nothing_outlives_an_audit_that_is_stopped(name, diary):
    audit = subprocess.Popen(
        [*LIARLAB, "audit", "--", *standalone("stubborn mute")],
        stderr=subprocess.PIPE,
        # A test run in the background hands down an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert eventually(lambda: len(diary("pid")) == 2)
    audit.send_signal(getattr(signal, name))
    assert audit.communicate(timeout=30)[1] == (b"liarlab: interrupted.\n" * (name == "SIGINT"))
    assert all_end(diary("pid"))
