"""`score` on suites whose outcomes are known beforehand."""

import json
import signal
import subprocess
import sys
from contextlib import nullcontext

import pytest

import liarlab as lab
from tests.helpers import (
    LIARLAB,
    all_end,
    eventually,
    liarlab,
    posix_only,
    standalone,
    standalone_url,
)
from tests.lessons.proxy import mock_proxy
from tests.scoring.suites import HERE, NODE, needs_node, outcomes, python_suite

slow = pytest.mark.slow
UNIQUE = python_suite("got = names(connect()())", "assert len(got) == len(set(got))")
SERVER = subprocess.list2cmdline(standalone())


@slow
@pytest.mark.parametrize("http", [False, True], ids=["stdio", "http"])
@pytest.mark.parametrize("tests", [UNIQUE, pytest.param(NODE, marks=needs_node)], ids=["py", "js"])
def test_each_outcome_in_each_language_on_each_transport(tests, http, monkeypatch):
    monkeypatch.setenv("LIARLAB_SERVER" if http else "LIARLAB_URL", "left over")
    wanted = {"duplicate-tool": "caught", "no-ttl": "missed", "rotates": "not-told"}
    wanted["restart-order"] = "not-told"
    with mock_proxy() as proxy, standalone_url() if http else nullcontext(SERVER) as server:
        options = ["--url" if http else "--server", server, "--mutant", *wanted, "announces"]
        done = liarlab("score", *options, "--json", "--", *tests, env=proxy.env)
    assert not proxy.requests
    mutants = json.loads(done.stdout)["mutants"]
    assert {id: each["outcome"] for id, each in mutants.items()} == wanted
    assert done.returncode == 1
    assert "- ttlMs: 60000" in mutants["no-ttl"]["diff"]
    assert mutants["no-ttl"]["breaks"] == "ttl-present" in mutants["no-ttl"]["evidence"]
    assert "list twice" in mutants["rotates"]["evidence"]
    assert ("score with --server" in mutants["restart-order"]["evidence"]) == http


def test_a_lie_that_cannot_be_told_is_not_run_and_is_no_score(tmp_path):
    tests = python_suite(f"open({str(tmp_path / 'runs')!r}, 'a').write('.')", "connect()")
    done = liarlab("score", "--server", SERVER, "--", *tests)
    assert done.returncode == 2 and "NO SCORE" in done.stdout
    assert "a test would have to send tools/list" in " ".join(done.stdout.split())
    assert max(map(len, done.stdout.splitlines())) <= 80
    assert len((tmp_path / "runs").read_text()) <= 3  # a twin may edit server/discover


@slow
def test_lies_of_a_second_look_are_told_to_a_suite_that_takes_one():
    tests = python_suite(
        "ask = connect()", "assert names(ask()) == names(ask()) == names(connect()())"
    )
    lies = ["rotates", "restart-order", "public-but-personal", "paged"]
    result = lab.score(tests, server=standalone(), mutants=lies, jobs=2)
    assert outcomes(result.mutants) == {
        "rotates": "caught",
        "restart-order": "caught",
        "public-but-personal": "not-told",
    }
    assert "as the admin" in result.mutants["public-but-personal"].evidence
    assert result and result.exit_code == 0


@slow
def test_a_red_twin_is_a_possible_false_alarm_and_lends_its_mutant_no_catch():
    tests = python_suite("assert len(names(connect()())) == 8")
    result = lab.score(tests, server=standalone(), mutants="missing-tool page-two-no-ttl paged")
    assert outcomes(result.mutants) == {"missing-tool": "caught", "page-two-no-ttl": "not-told"}
    assert "follow nextCursor" in result.mutants["page-two-no-ttl"].evidence
    assert outcomes(result.twins) == {"paged": "red"}
    assert "Possible false alarm: paged" in repr(result) and result


@slow
def test_a_lie_on_page_two_is_told_to_a_suite_that_turns_the_page():
    tests = python_suite(
        "ask = connect(); page = ask()",
        "while 'nextCursor' in page:",
        "    page = ask(cursor=page['nextCursor']); assert 'ttlMs' in page",
    )
    result = lab.score(tests, server=standalone(), mutants="page-two-no-ttl scope-flips paged")
    assert outcomes(result.mutants) == {"page-two-no-ttl": "caught", "scope-flips": "missed"}
    assert outcomes(result.twins) == {"paged": "green"}


def test_tests_that_pass_only_once_get_no_score(tmp_path):
    tests = python_suite("connect()()", f"open({str(tmp_path / 'left over')!r}, 'x')")
    with pytest.raises(lab.LabError, match="(?s)red when run again.*FileExistsError"):
        lab.score(tests, server=standalone(), mutants="no-ttl announces")


def test_each_lie_that_is_not_told_says_why_and_what_would_meet_it():
    wanted = {
        "restart-order": "list in the second process",
        "changes-early": "--change-file",
        "unlocks-after-call": "after a tool call",
        "one-list-for-all": "as the admin",
        "no-ttl@prompts/list": "have to send prompts/list",
        "ttl-zero": "0 already.\nNo test can",
    }
    server = standalone("zero-private")
    result = lab.score(python_suite("connect()()"), server=server, mutants=[*wanted, "announces"])
    for id, words in wanted.items():
        assert words in result.mutants[id].evidence
    assert result.exit_code == 2 and not result


@pytest.mark.parametrize(
    ("opening", "words"),
    [
        (["initialize"], "a test would have to connect with 2026-07-28"),
        (["server/discover", "initialize"], "older than 2026-07-28.\nNo test can"),
    ],
    ids=["the client's choice", "the server's age"],
)
def test_an_old_handshake_is_blamed_on_the_side_that_chose_it(opening, words):
    tests = python_suite(
        "send = over_stdio()",
        f"for id, method in enumerate({[*opening, 'tools/list']}):",
        "    line = json.dumps({'jsonrpc': '2.0', 'id': id + 1, 'method': method}).encode()",
        "    reply = send(method, line + b'\\n')",
        "    while b'roots/list' in reply: reply = send(method, b' ')",
    )
    lies = ["no-ttl", "restart-ttl"]
    result = lab.score(tests, server=standalone("legacy"), mutants=[*lies, "short-ttl"])
    assert all(words in result.mutants[id].evidence for id in lies), result


@slow
def test_a_score_names_what_one_caller_cannot_catch():
    lies = ["public-but-personal", "personal-private"]
    result = lab.score(python_suite("connect()()"), server=standalone("zero-private"), mutants=lies)
    assert "a second caller" in result.mutants["public-but-personal"].evidence


@slow
def test_a_crashed_mutant_and_a_run_that_never_ends_are_no_catches(tmp_path):
    (tmp_path / "mine.py").write_text(
        "from liarlab import mutant\n"
        "@mutant(breaks='ttl-valid')\n"
        "def clumsy(result): result['nothing']\n"
        "@mutant(breaks='ttl-valid')\n"
        "def fatal(result): __import__('os')._exit(0)\n"
        "@mutant(breaks='ttl-valid')\n"
        "def stuck(result): __import__('time').sleep(600)\n"
        "@mutant(breaks='ttl-valid')\n"
        "def idle(result): print('nothing to do')\n"
    )
    tests = python_suite("import time", "time.sleep(0 if 'ttlMs' in connect()() else 600)")
    result = lab.score(
        tests,
        server=standalone(),
        mutants=["clumsy", "fatal", "stuck", "idle", "no-ttl", "extra-fields"],
        mutant_file=tmp_path / "mine.py",
        timeout=8,
        jobs=3,
    )
    assert outcomes(result.mutants) == {"idle": "not-told"} | dict.fromkeys(
        ["no-ttl", "clumsy", "fatal", "stuck"], "error"
    )
    assert "KeyError" in result.mutants["clumsy"].evidence
    assert "out of time" in result.mutants["no-ttl"].evidence
    assert result.exit_code == 1


@slow
def test_pytest_names_the_test_and_tells_an_assert_from_an_exception(tmp_path, monkeypatch):
    (tmp_path / "test_it.py").write_text(
        "from plain_suite import connect\n"
        "result = connect()()\n"
        "def test_ttl():\n"
        "    try: assert 'ttlMs' in result, '<b>no ttl</b>'\n"
        "    except Exception as error: raise ExceptionGroup('as the SDK does', [error])\n"
        "def test_scope(): result['cacheScope']\n"
    )
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(HERE))
    tests, lies = [sys.executable, "-m", "pytest"], "no-ttl,no-scope,announces"
    result = lab.score(tests, server=standalone(), mutants=lies, jobs=2)
    assert result.mutants["no-ttl"].evidence == "test_it.py::test_ttl: <b>no ttl</b>"
    assert "test_scope, by an exception" in result.mutants["no-scope"].evidence
    assert result.summary.startswith("OK: 2 caught (1 by an exception)")
    assert "<b>no ttl" not in result._repr_html_()


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        (["connect()", "sys.exit('on fire')"], "(?s)red with no lie.*on fire"),
        (["pass"], "never reached the server in LIARLAB_SERVER"),
    ],
)
def test_there_is_no_score_for(steps, words):
    with pytest.raises(lab.LabError, match=words):
        lab.score(python_suite(*steps), server=standalone())


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"folder": "no/such"}, "no folder"),
        ({"server": "x", "url": "http://127.0.0.1:1"}, "Name one server"),
        ({"url": "localhost:8000"}, "starts with http"),
        ({"server": "x", "jobs": 0}, "jobs"),
        ({"server": "x", "timeout": float("nan")}, "timeout"),
        ({"server": "x", "mutants": ["no-tll"]}, "Did you mean 'no-ttl'"),
        ({"server": "x"}, "Could not start 'no-such-tests'"),
    ],
)
def test_bad_input(options, words):
    with pytest.raises(lab.LabError, match=words):
        lab.score("no-such-tests", **options)


@slow
@posix_only
def test_ctrl_c_ends_the_runs(tmp_path):
    pids = tmp_path / "pids"
    tests = python_suite(
        "import time",
        "if 'ttlMs' not in connect()():",
        f"    print(os.getpid(), file=open({str(pids)!r}, 'w'), flush=True); time.sleep(600)",
    )
    command = [*LIARLAB, "score", "--server", SERVER, "--mutant", "no-ttl", "paged", "--", *tests]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        # A test run in the background hands down an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as score:
        assert eventually(lambda: pids.exists() and pids.read_text())
        score.send_signal(signal.SIGINT)
        assert score.wait(15) == 130
    assert all_end([int(pids.read_text())])
