"""What an audit says: never OK without evidence, and fit for a terminal, a notebook and CI."""

import json
import sys
from xml.etree import ElementTree

import pytest

import liarlab as lab
from liarlab.cli.main import main
from tests.helpers import run, standalone, standalone_url
from tests.probe.scripted import Scripted
from tests.standalone import NAMES


def test_a_report_with_no_pass_and_no_fail_is_not_ok(capsys):
    report = Scripted().audit(only="stdout-clean")
    assert (bool(report), report.ok, report.failed) == (False, False, [])
    assert str(report).endswith("NOT OK: nothing was proved (0 pass, 0 fail, 1 unproven)")
    assert main(["audit", "--only", "ttl-kept", "--", *standalone()]) == 1


def test_an_audit_that_could_not_tell_does_not_say_ok(capsys):
    assert main(["audit", "--", *lab.lie(standalone(), "missing-tool")]) == 0
    *rest, last = capsys.readouterr().out.replace("\n  ", " ").splitlines()
    assert last.startswith("No failure seen: ") and last.endswith("pass --tools a,b,c.")
    assert "catalog-names" in last and not any(line.startswith("OK") for line in rest)
    assert Scripted().audit(only="ttl-present").summary == "OK: 1 pass, 0 fail, 0 unproven"


@pytest.mark.parametrize("argument", ["only", "require"])
def test_an_empty_list_of_clauses_is_an_error(argument):
    with pytest.raises(lab.LabError, match=f"{argument}= names no clause"):
        lab.audit(standalone(), **{argument: []})


@pytest.mark.parametrize("id", ["ttl-kept", "ttl-present@resources/read"])
def test_a_required_clause_that_is_unproven_counts_as_failed(id):
    report = Scripted().audit(require=["ttl-present", id])
    assert (report.ok, report.failed, report.verdicts[id]) == (False, [id], "unproven")
    assert "It is required, so unproven counts as failed." in str(report)


def test_each_input_that_proved_nothing_is_named():
    class Asks(Scripted):
        def result(self, method, caller):
            asks = method in ("tools/call", "resources/read")
            return {"resultType": "input_required"} if asks else super().result(method, caller)

    report = Asks().audit(call="north", change=lambda: None, read="note://north", timeout=5)
    assert [note.partition(" proved nothing")[0] for note in report.notes] == [
        *("call=", "change=", "read="),
        "Not judged: resources/read (refused by the server).",
    ]
    assert "it asked for input" in report.notes[0]


def test_a_lie_that_went_unseen_is_named_with_what_would_show_it():
    liar, only = lab.lie(standalone(), "reversed"), "ttl-present,catalog-order"
    (note,) = lab.audit(liar, only=only).notes
    assert note.startswith("The lie reversed is on, and went unseen: catalog-order is unproven.")
    assert "tools=" in note
    caught = lab.audit(liar, only=only, tools=NAMES)
    assert (caught.failed, caught.notes) == (["catalog-order"], ())


def test_the_terminal_report_is_short_and_narrow(capsys):
    with standalone_url("empty-scope") as url:
        assert main(["audit", "--url", url]) == 1
        short = capsys.readouterr().out.splitlines()
        main(["audit", "--verbose", "--url", url])
        verbose = capsys.readouterr().out.splitlines()
    assert max(map(len, short + verbose)) <= 80
    assert len(short) < 45 < len(verbose)
    parts = ["FAIL scope-valid", '    cacheScope is "".', "(? is unproven)", "To prove more, pass:"]
    places = [next(n for n, line in enumerate(short) if line.startswith(x)) for x in parts]
    assert places == sorted(places)


def test_advice_names_a_flag_in_a_terminal_and_an_argument_in_python(capsys):
    with Scripted().serving() as url:
        main(["audit", "--url", url])
        report = lab.audit(url)
    assert "--other-header" in capsys.readouterr().out
    for shown in (str(report), report._repr_html_()):
        assert "other_headers=" in shown and "--other" not in shown


def test_python_takes_the_forms_that_the_command_takes(diary, monkeypatch):
    script = standalone()[-1]
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, script.removesuffix("standalone.py"))
    command = [sys.executable, "~/standalone.py", "per-tenant"]
    report = lab.audit(command, other_env="TENANT=acme", call='north={"n": 1}')
    assert (report.failed, diary("call")) == (["public-is-shared"], ['north {"n": 1}'])


def test_json_and_junit_agree_with_the_exit_code(tmp_path, capsys):
    file = tmp_path / "new folder" / "audit.xml"
    words = "--only", "ttl-present,scope-valid,ttl-kept", "--json", "--junit", str(file)
    assert main(["audit", *words, "--", *standalone("empty-scope")]) == 1
    report = json.loads(capsys.readouterr().out)
    assert (report["ok"], report["notes"]) == (False, [])
    assert report["counts"] == {"pass": 1, "fail": 1, "unproven": 1}
    cases = ElementTree.parse(file).iter("testcase")
    assert {case.get("name"): [x.tag for x in case] for case in cases} == {
        "ttl-present": [],
        "scope-valid": ["failure"],
        "ttl-kept": ["skipped"],
    }


@pytest.mark.parametrize(
    "words", [["--", "no-such-program"], ["--only", "ttl-kept", "--", *standalone()]]
)
def test_a_junit_file_is_not_green_without_a_pass(words, tmp_path):
    assert main(["audit", "--junit", str(tmp_path / "audit.xml"), *words]) != 0
    assert {"error", "failure"} & {x.tag for x in ElementTree.parse(tmp_path / "audit.xml").iter()}


def test_the_version(capsys):
    assert main(["--version"]) == 0
    assert capsys.readouterr().out.startswith("liarlab 0.")


@pytest.mark.slow
def test_the_assertion_that_the_docs_teach_prints_the_whole_evidence(tmp_path):
    (tmp_path / "test_it.py").write_text(
        "import liarlab as lab\n"
        "def test_it():\n"
        f"    report = lab.audit({standalone('unstamped hash-order')!r})\n"
        "    assert report, str(report)\n"
    )
    said = run(sys.executable, "-m", "pytest", "-q", cwd=tmp_path, env={"CI": ""}).stdout
    for words in ("ttlMs is missing.", "cacheScope is missing.", "The order moved", "FAILED: ttl"):
        assert words in said
