"""`lie` in front of a stranger's server."""

import json
import subprocess
import sys
from contextlib import closing

import pytest

import liarlab as lab
from liarlab.cli.commands.lie import listing
from liarlab.cli.main import main
from liarlab.contracts.server.clauses import ONE_LIST
from liarlab.liar.library import load
from liarlab.transports.relay_notes import relay_notes
from liarlab.transports.stdio import StdioLink
from tests.helpers import all_end, eventually, liarlab, standalone
from tests.standalone import NAMES

ONE_LIST_MUTANTS = [lie for lie in load().lies.values() if lie.breaks in ONE_LIST]
MINE = '''\
from liarlab import mutant
print("a stray print")
@mutant(breaks="ttl-valid")
def ttl_soon(result):
    """Stamps « bientôt »."""
    print("a stray print")
    result["ttlMs"] = "bientôt"
'''


def requests(*methods):
    asked = [{"jsonrpc": "2.0", "id": n, "method": m, "params": {}} for n, m in enumerate(methods)]
    return "".join(json.dumps(each) + "\n" for each in asked)


def through(flags, quirks="", greeting="server/discover"):
    """The last reply to a greeting and a list, and the process."""
    done = liarlab("lie", *flags, "--", *standalone(quirks), input=requests(greeting, "tools/list"))
    return json.loads((done.stdout.splitlines() or ["null"])[-1]), done


@pytest.mark.slow
@pytest.mark.parametrize("mutant", ONE_LIST_MUTANTS, ids=lambda lie: lie.id)
def test_audit_catches_each_one_list_mutant_for_its_own_clause(mutant):
    report = lab.audit(lab.lie(standalone(), mutant.id), tools=NAMES, cacheable=True, only=ONE_LIST)
    assert (report.failed, [x for x in report.notes if mutant.id in x]) == ([mutant.breaks], [])


def test_everything_else_is_relayed_byte_for_byte_in_both_directions():
    mirror = "import sys\nfor line in sys.stdin.buffer: sys.stdout.buffer.write(line)"
    sent = (
        b'{ "jsonrpc" : "2.0", "id": "x", "method": "resources/list", "n": 1.50 }\r\n'
        b'{"jsonrpc":"2.0","id":0,"result":{"tools":[],"ttlMs":1,"t":"\xc3\xa9\\u00e9"}}\n'
        b'{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":9}}\n'
        b"not JSON \xff\n"
    )
    command = lab.lie([sys.executable, "-c", mirror], "no-ttl")
    assert subprocess.run(command, input=sent, capture_output=True, timeout=60).stdout == sent


def test_with_a_journal_stderr_holds_only_what_the_server_wrote(tmp_path, monkeypatch):
    monkeypatch.setenv("LIARLAB_LAUNCH", "0")
    (tmp_path / "mine.py").write_text(MINE, encoding="utf-8")
    flags = "--journal", tmp_path / "journal", "--mutant-file", tmp_path / "mine.py"
    lies = "ttl-soon", "rotates", "changes-early"  # one prints, one is never told, one cannot apply
    reply, done = through([*flags, "--mutant", *lies])
    assert (reply["result"]["ttlMs"], done.stderr) == ("bientôt", "")


def test_a_client_that_stops_reading_is_no_crash():
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(lab.lie(standalone(), "no-ttl"), **pipes) as relay:
        relay.stdout.close()
        relay.stdin.write(requests("server/discover").encode())
        relay.stdin.flush()
        assert (b"crashed" in relay.stderr.read(), relay.wait(60) in (0, 1)) == (False, True)


def test_it_ends_with_the_server_and_passes_on_its_stderr_and_exit_code():
    server = [sys.executable, "-c", "import sys; print('bye', file=sys.stderr); sys.exit(7)"]
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(lab.lie(server, "no-ttl"), **pipes) as relay:
        code, said = relay.wait(60), relay.stderr.read().splitlines()
    assert (code, said[0]) == (7, b"bye")
    assert said[1:] == [b"liarlab lie: no-ttl was never told: nothing came that it could edit."]


@pytest.mark.slow
def test_it_ends_with_the_client_and_takes_a_stubborn_server_along(diary):
    with subprocess.Popen(
        lab.lie(standalone("stubborn"), "no-ttl"), stdin=subprocess.PIPE
    ) as relay:
        assert eventually(lambda: len(diary("pid")) == 2)
    assert relay.returncode == 0
    assert all_end(diary("pid"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("mutant", "quirks", "why"),
    [
        ("reversed", "one-tool", "too few tools"),
        ("missing-tool", "no-tools", "too few tools"),
        ("page-two-no-ttl", "one-tool", "too few tools for a second page"),
        ("no-ttl", "legacy", "legacy era"),
        ("ttl-zero", "zero-private", "ttlMs is 0 already"),
        ("public-but-personal", "", "there is no second caller"),
        ("changes-early", "", "pass --change-file"),
        ("restart-order", "", "set LIARLAB_LAUNCH=1"),
    ],
)
def test_a_mutant_that_cannot_apply_says_so(mutant, quirks, why):
    greeting = "initialize" if quirks == "legacy" else "server/discover"
    _, done = through(["--mutant", mutant], quirks, greeting)
    assert f"liarlab lie: {mutant} cannot apply: " in done.stderr
    assert why in done.stderr


@pytest.mark.slow
def test_a_lie_that_fits_one_of_the_servers_own_pages_makes_no_excuse():
    report = lab.audit(lab.lie(standalone("paged"), "rotates"), only="order-repeatable")
    assert (report.failed, report.notes) == (["order-repeatable"], ())


@pytest.mark.slow
def test_audit_repeats_that_note():
    report = lab.audit(lab.lie(standalone("one-tool"), "reversed"), only="ttl-present")
    assert "reversed cannot apply" in report.notes[0]


def test_a_mutant_file_as_windows_saves_it(tmp_path):
    (tmp_path / "my lies.py").write_text(MINE, encoding="utf-8-sig", newline="\r\n")
    reply, done = through(["--mutant-file", tmp_path / "my lies.py"])
    assert reply["result"]["ttlMs"] == "bientôt"
    assert "a stray print" not in done.stdout


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (None, "There is no file"),
        ("x = 1", "defines no mutant"),
        ("def f(:", "SyntaxError"),
        ("\n1 / 0", "line 2: ZeroDivisionError"),
        (MINE.replace("ttl_soon", "no_ttl"), "reuses the id no-ttl"),
        (MINE.replace("ttl-valid", "ttl-vaild"), "no clause. Did you mean 'ttl-valid'?"),
    ],
)
def test_a_bad_mutant_file(text, cause, tmp_path, capsys):
    if text:
        (tmp_path / "mine.py").write_text(text, encoding="utf-8")
    assert main(["lie", "--mutant-file", str(tmp_path / "mine.py"), "--", *standalone()]) == 2
    assert cause in capsys.readouterr().err


def test_a_mutant_that_exits_with_0_ends_the_relay_with_2(tmp_path):
    quits = MINE.replace('result["ttlMs"] = "bientôt"', "raise SystemExit(0)")
    (tmp_path / "mine.py").write_text(quits, encoding="utf-8")
    _, done = through(["--mutant-file", tmp_path / "mine.py"])
    assert (done.returncode, ", at line 7: " in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--mutant", "no_ttl", "--", "x"], "Did you mean 'no-ttl'?\nMutants: missing-tool"),
        (["--", "x"], "Name a lie"),
        (["--mutant", "no-ttl"], "Name the server's command"),
        (["--mutant", "no-ttl", "--url", "localhost:1"], "The URL must look like"),
        (["--mutant", "no-ttl", "--url", "http://127.0.0.1", "--", "x"], "in its place"),
    ],
)
def test_bad_usage(words, cause, capsys):
    assert main(["lie", *words]) == 2
    assert cause in capsys.readouterr().err


@pytest.mark.slow
def test_a_server_that_does_not_exist():
    done = liarlab("lie", "--mutant", "no-ttl", "--", "no-such-program")
    assert (done.returncode, "no such command" in done.stderr) == (2, True)


def test_a_function_or_a_mutant_is_a_lie_too():
    @lab.mutant(breaks="ttl-present")
    def no_ttl(result):  # the library has one of this name
        result["ttlMs"] = "mine"

    lambdas = [lambda result: result.update(a=1), lambda result: result.update(b=2)]
    with lab.connect(lab.lie(standalone(), no_ttl, *lambdas, load().find("no-scope"))) as server:
        result = server.list_tools()
    assert [result.get(key) for key in ("ttlMs", "a", "b", "cacheScope")] == ["mine", 1, 2, None]


def test_a_function_too_must_name_a_real_clause():
    with pytest.raises(lab.LabError, match="no clause. Did you mean 'ttl-valid'"):
        lab.lie(standalone(), lab.mutant("mine", breaks="ttl-vaild")(lambda result: None))


def test_connect_repeats_a_remark_and_leaves_the_launch_number_alone(capsys, monkeypatch):
    monkeypatch.setenv("LIARLAB_LAUNCH", "1")
    with lab.connect(lab.lie(standalone("zero-private"), "restart-order", "ttl-zero")) as server:
        assert [tool["name"] for tool in server.list_tools()["tools"]] == NAMES[::-1]
    assert capsys.readouterr().err == "liarlab lie: ttl-zero cannot apply: ttlMs is 0 already.\n"


def test_a_prober_learns_which_clauses_the_lies_break():
    command = lab.lie(standalone(), "reversed", "changes-early", "no-ttl@server/discover", "paged")
    with closing(StdioLink(command, {"LIARLAB_LAUNCH": "0"})) as link:
        link.request("tools/list")
    assert relay_notes(link.process.stderr).breaks == {
        "reversed": "catalog-order",
        "no-ttl@server/discover": "ttl-present@server/discover",
    }


def test_a_lie_about_another_method_leaves_the_tools_alone():
    with lab.connect(lab.lie(standalone(), "no-ttl@server/discover")) as server:
        assert "ttlMs" in server.list_tools().keys() - server.request("server/discover").keys()


def test_the_list(tmp_path, capsys):
    (tmp_path / "mine.py").write_text(MINE, encoding="utf-8")
    assert "ID@METHOD" in " ".join(listing([], []))
    rows = {row.partition(" ")[0]: row for row in listing([], [tmp_path / "mine.py"])}
    assert rows.keys() > {*load().lies, "ttl-soon"}
    assert rows["ttl-soon"].split()[1:] == ["ttl-valid", "Stamps", "«", "bientôt", "»."]
    assert main(["lie", "--list", "--mutant", "cursor-loop@prompts/list"]) == 0
    named = capsys.readouterr().out.splitlines()
    assert [row.split()[:2] for row in named[1:]] == [
        ["cursor-loop@prompts/list", "pages-end@prompts/list"],
        ["paged@prompts/list", "nothing:"],
    ]
