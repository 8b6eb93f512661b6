"""`liarlab audit-client`, over HTTP and in real time."""

import json
import shutil
import socket
import sys

import pytest

import liarlab as lab
from liarlab.cli.main import main
from liarlab.clients.contract import DRIVER
from liarlab.contracts.client.clauses import CLIENT_CLAUSES
from liarlab.paths import PACKAGE
from tests.helpers import all_end, liarlab, succeed
from tools.browser import can_run

NPM_CLIENT = "@modelcontextprotocol/client@2.6.0"
# It starts a helper and writes both process ids down, before it misbehaves.
PRELUDE = """
import os, subprocess, sys, time
helper = subprocess.Popen([sys.executable, "-Sc", "import time; time.sleep(60)"])
open(sys.argv[1], "w").write(f"{os.getpid()} {helper.pid}")
input()
"""
LEGACY = """
import json, os, sys, urllib.request as web
for line in sys.stdin:
    try:
        body = b'{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {}}'
        web.urlopen(os.environ["LIARLAB_URL"], body)
    except OSError as error:
        print(json.dumps({"error": str(error)}), flush=True)
"""


def python(code, *words):
    return [sys.executable, "-Suc", code, *map(str, words)]


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("sys.exit('out of luck')", ["stopped", "exit code 1", "out of luck"]),
        ("print('Connecting\\x1b[2J'); input()", ["Connecting\\x1b[2J", "logging to stderr"]),
        ("print('{\"text\": 7}'); input()", ['{"text": "…"}', '{"text": 7}']),
        ("print('[' * 100_000); input()", ["should have answered"]),
        pytest.param("time.sleep(60)", ["within 5 s", "flush"], marks=pytest.mark.slow),
        pytest.param("helper.kill(); os.close(1); input()", ["closed its"], marks=pytest.mark.slow),
        ("while True: print('{\"error\": 1}\\n' * 9)", ["more than was asked for"]),
    ],
)
def test_a_bad_driver_gets_one_clear_error_and_leaves_no_process(code, words, tmp_path, capsys):
    timeout = "5" if "sleep" in code else "30"
    driver = python(PRELUDE + code, tmp_path / "pids")
    assert main(["audit-client", "--timeout", timeout, "--", *driver]) == 2
    out, error = capsys.readouterr()
    assert out == "" and error.count("liarlab: ") == 1 and all(word in error for word in words)
    assert all_end([int(pid) for pid in (tmp_path / "pids").read_text().split()])


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ([], "after --"),
        (["--", "no-such-driver"], "no such command"),
        (["--require", "ttl-present", "--", "no-such-driver"], "no clause 'ttl-present'"),
        (["--timeout", "0", "--", "no-such-driver"], "timeout"),
    ],
)
def test_bad_input(words, said, capsys):
    assert main(["audit-client", *words]) == 2
    assert said in capsys.readouterr().err


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "said"),
    [
        ('import sys\nfor _ in sys.stdin: print(\'{"names": [], "text": ""}\')', "no request"),
        (LEGACY, "began with initialize"),
    ],
    ids=["never connects", "legacy"],
)
def test_a_client_that_shows_nothing_gets_no_report(code, said):
    with pytest.raises(lab.LabError, match=said):
        lab.audit_client(python(code))


@pytest.mark.slow
def test_a_required_clause_that_is_unproven_fails_the_command():
    words = ["--require", "zero-is-stale,no-polling", "--json", "--", *DRIVER, "no-cache"]
    done = liarlab("audit-client", *words)
    report = json.loads(done.stdout)
    assert done.returncode == 1 and report["ok"] is False
    assert list(report["clauses"]) == list(CLIENT_CLAUSES)
    assert report["clauses"]["zero-is-stale"]["verdict"] == "unproven"
    assert "--caches" in report["clauses"]["fresh-reused"]["not_proved"]


@pytest.mark.slow
def test_a_driver_that_knows_two_asks_is_sent_no_third():
    source = (PACKAGE / "clients" / "drivers" / "bundled.py").read_text(encoding="utf-8")
    older = source.replace('"can"', '"other"').replace("ASKS.items()", "[*ASKS.items()][:2]")
    report = lab.audit_client([sys.executable, "-c", older], caches=True)
    assert {id: each for id, each in report.verdicts.items() if each != "pass"} == {
        "keyed-by-method": "unproven"
    }
    assert '"can": ["prompts"]' in report.lines["keyed-by-method"].not_proved


@pytest.mark.slow
def test_the_python_sdk_keeps_every_clause_with_a_proxy_set():
    driver = [sys.executable, "-m", "liarlab.clients.drivers.python_sdk"]
    words = ["--caches", "--require", ",".join(CLIENT_CLAUSES), "--", *driver]
    with socket.socket() as deaf:  # bound, and not listening: whatever is sent to it fails
        deaf.bind(("127.0.0.1", 0))
        proxy = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        env = {"HTTP_PROXY": proxy, "http_proxy": proxy, "NO_PROXY": "", "no_proxy": ""}
        done = liarlab("audit-client", *words, env=env)
    assert done.returncode == 0 and "OK: 16 pass" in done.stdout, done.stdout + done.stderr


@pytest.mark.slow
@pytest.mark.skipif(not can_run("npm"), reason="needs Node")
def test_the_typescript_sdk_gets_the_verdicts_that_the_docs_print(tmp_path):
    succeed(shutil.which("npm"), "install", "--no-audit", "--prefix", tmp_path, NPM_CLIENT)
    driver = shutil.copy(PACKAGE / "clients" / "drivers" / "typescript_sdk.mjs", tmp_path)
    report = lab.audit_client(["node", driver], caches=True)
    assert report.failed == ["retry-not-cached", "page-expires-alone"]
    assert "unproven" not in report.verdicts.values()
