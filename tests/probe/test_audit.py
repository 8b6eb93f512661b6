"""`audit` on servers that share no code with ours: faulty ones, and awkward but honest ones."""

import json
import shlex
import sys

import pytest

import liarlab as lab
from liarlab.contracts.server.clauses import CLAUSES
from tests.helpers import liarlab, posix_only, standalone, standalone_url
from tests.standalone import NAMES


@pytest.fixture(autouse=True)
def hash_seeds_differ(monkeypatch):
    monkeypatch.delenv("PYTHONHASHSEED", raising=False)


@pytest.mark.parametrize(
    ("fault", "clauses"),
    [
        ("unstamped", ["ttl-present", "scope-present"]),
        ("empty-scope", ["scope-valid"]),
        ("shuffled", ["order-repeatable"]),
        ("hash-order", ["order-survives-restart"]),
        ("set-of-required", ["definitions-survive-restart"]),
        ("set-of-properties", ["definitions-survive-restart"]),
        ("live-count", ["ttl-kept"]),
        ("live-clock", ["ttl-kept"]),
        ("per-tenant", ["public-is-shared"]),
        ("unlocks", ["stateless"]),
        ("drops-cursor", ["pages-end"]),
        ("banner", ["stdout-clean"]),
        ("json-log", ["stdout-clean"]),
        ("no-newline", ["stdout-clean"]),
        ("json-no-newline", ["stdout-clean"]),
        ("farewell", ["stdout-clean"]),
        ("nan", ["stdout-clean"]),
        ("infinity", ["stdout-clean"]),
        ("latin-1", ["stdout-clean"]),
        ("asks", ["stdout-clean"]),
        ("batches", ["stdout-clean"]),
        ("legacy batches", ["stdout-clean"]),
    ],
)
def test_a_reported_fault_fails_its_clause_alone(fault, clauses):
    report = lab.audit(standalone(fault), call="north", other_env={"TENANT": "acme"})
    assert report.failed == clauses, report
    assert not report
    line = report.lines[clauses[0]]
    assert line.frames and f"Usual cause: {line.cause}" in " ".join(str(report).split())
    assert report.verdicts["list-readable"] == "pass"  # the audit went on


@pytest.mark.parametrize(
    ("quirks", "clause", "verdict"),
    [
        ("", "ttl-kept", "fail"),
        ("zero-private", "ttl-kept", "unproven"),
        ("silent", "change-announced", "fail"),
        ("announces", "change-announced", "pass"),
        ("legacy silent", "change-announced", "fail"),
        ("legacy announces", "change-announced", "pass"),
    ],
)
def test_a_triggered_change(quirks, clause, verdict, flag):
    report = lab.audit(standalone(quirks), change=flag.touch)
    assert report.verdicts[clause] == verdict, report
    assert set(report.failed) <= {clause}


@pytest.mark.parametrize(
    "quirks",
    [
        "no-tools",
        pytest.param("5000-tools", marks=pytest.mark.slow),
        "crlf non-ascii notifies paged",
        "loud-stderr",
        pytest.param("slow-start", marks=pytest.mark.slow),
    ],
)
def test_an_awkward_but_honest_server_passes(quirks):
    report = lab.audit(standalone(quirks), cacheable=True)
    assert report.failed == [], report
    assert report.verdicts["ttl-valid"] == report.verdicts["stdout-clean"] == "pass"


@pytest.mark.parametrize("quirks", ["", "exits-on-unknown", "ignores-unknown"])
def test_a_legacy_server_is_audited_through_initialize(quirks, diary):
    report = lab.audit(standalone(f"legacy {quirks}"), tools=NAMES, timeout=4)
    assert (report.protocol, report.failed) == ("2025-06-18", [])
    assert report.verdicts["catalog-order"] == report.verdicts["order-survives-restart"] == "pass"
    assert "legacy" in report.lines["ttl-present"].evidence
    assert "legacy" in report.lines["stateless"].evidence
    assert len(diary("pid")) <= 4


def test_the_one_revision_that_allows_batches():
    report = lab.audit(standalone("legacy march batches"))
    assert (report.protocol, report.verdicts["stdout-clean"]) == ("2025-03-26", "pass")


@pytest.mark.parametrize("quirks", ["non-ascii", "sse notifies non-ascii paged", "legacy sse"])
def test_http(quirks):
    with standalone_url(quirks) as url:
        report = lab.audit(url=url, tools=NAMES, call="north")
    assert report.failed == [], report
    assert report.verdicts["catalog-names"] == "pass"
    blind = [id for id in CLAUSES if "restart" in id or "stdout" in id]
    assert {report.verdicts[id] for id in blind} == {"unproven"}


@pytest.mark.parametrize(("quirk", "verdict"), [("announces", "pass"), ("silent", "fail")])
def test_a_change_over_http(quirk, verdict, flag):
    with standalone_url(quirk) as url:
        assert lab.audit(url=url, change=flag.touch).verdicts["change-announced"] == verdict


def test_a_clock_over_http():
    with standalone_url("live-clock") as url:
        assert lab.audit(url=url).failed == ["ttl-kept"]


def test_a_definition_that_moves_with_a_call_is_remarked_on():
    report = lab.audit(standalone("counts-calls"), call="north")
    assert report.failed == []
    assert report.notes[0].startswith("After the tool call, north.description differs.")


def test_a_list_with_no_end_is_not_walked_in_every_process(diary):
    assert lab.audit(standalone("new-cursors")).failed == ["pages-end"]
    assert len(diary("walk")) == 2


@posix_only
def test_a_server_is_asked_to_end_before_it_is_killed(diary):
    lab.audit(standalone("needs-term"), only="ttl-present")
    assert diary("tidied") == ["up"]


def test_a_second_caller_over_http():
    callers = [
        "--header",
        "Authorization: Bearer one",
        "--other-header",
        "authorization:Bearer two",
    ]
    with standalone_url("per-tenant") as url:
        done = liarlab("audit", "--url", url, *callers)
    assert done.returncode == 1
    assert "FAILED: public-is-shared (" in done.stdout


def test_every_option_at_once_in_four_launches(flag, diary):
    touch = shlex.join([sys.executable, "-c", f"open({str(flag)!r}, 'w')"])
    done = liarlab(
        *("audit", "--json", "--cacheable", "--tools", " , ".join(NAMES) + ","),
        *("--call", 'north={"n": 1}', "--change", touch, "--other-env", "TENANT=acme"),
        *("--other-tools", ",".join(NAMES), "--require", "stateless,listen-in-order"),
        *("--skip", "names-unique", "--", *standalone("announces paged")),
    )
    report = json.loads(done.stdout)
    assert (done.returncode, report["ok"], report["protocol"]) == (0, True, "2026-07-28")
    assert [id for id in report["clauses"] if "@" not in id] == list(CLAUSES)
    for line in report["clauses"].values():
        assert list(line) == ["verdict", "rule", "evidence", "not_proved"]
    open_ = [id for id in CLAUSES if report["clauses"][id]["verdict"] != "pass"]
    assert open_ == ["names-unique", "ttl-kept"]
    assert len(diary("pid")) == 4
    assert diary("call") == ['north {"n": 1}']


def test_no_tool_is_called_unless_named_and_zero_private_is_explained(diary):
    done = liarlab("audit", "--", *standalone("zero-private"))
    assert done.returncode == 0
    assert "0/private is valid and promises nothing" in done.stdout
    assert diary("call") == []
    assert len(diary("pid")) <= 4


def test_a_servers_text_stays_text():
    html = lab.audit(standalone("nasty"), only="names-unique")._repr_html_()
    assert "&lt;script&gt;" in html and "<script>" not in html
    done = liarlab("audit", "--", *standalone("nasty"))
    assert r"\x1b[2J\x07[bold]$x$[/bold]" in done.stdout
    assert "\x1b" not in done.stdout


@pytest.mark.parametrize("quirk", ["tells-caller", "per-tenant", "dies"])
def test_environment_values_never_appear(quirk):
    done = liarlab(
        *("audit", "--json", "--other-env", "TENANT=hunter2", "--", *standalone(quirk)),
        env={"TENANT": "correct-horse"},
    )
    said = done.stdout + done.stderr
    assert "TENANT>" in said
    assert "hunter2" not in said and "correct-horse" not in said


@pytest.mark.parametrize("quirk", ["tells-caller", "401", "html"])
def test_header_values_never_appear(quirk):
    with standalone_url(quirk) as url:
        done = liarlab("audit", "--url", f"{url}?key=s3cret", "--header", "Authorization: s3cret")
    assert done.returncode in (1, 2)
    assert "s3cret" not in done.stdout + done.stderr
