"""A lie is caught only if a test fails under it, fails under it again, and passes without it."""

import os
import signal
import subprocess
import sys

import pytest

import liarlab as lab
from tests.helpers import LIARLAB, eventually, posix_only, standalone
from tests.scoring.suites import PYTEST, outcomes, project, python_suite

slow = pytest.mark.slow
PRICE, TITLE = "GET /book 200 /price changed", "GET /book 200 /title changed"
LIED_TO = 'api.get("/book").json()["price"] != 12'


def score(folder, tests=PYTEST, **options):
    return lab.score(tests, folder=folder, **{"mutants": [PRICE, TITLE], **options})


@slow
@pytest.mark.parametrize("seed", range(20))
def test_a_test_that_checks_nothing_and_fails_three_times_in_ten_earns_no_ok(seed, tmp_path):
    tests = f"""
        def test_nothing():
            api.get("/book")
            print(file=open("runs", "a"), flush=True)
            assert random.Random(f"{seed} {{os.path.getsize('runs')}}").random() >= 0.3
        """
    try:
        assert lab.score(PYTEST, folder=project(tmp_path, tests)).exit_code == 1
    except lab.LabError as error:
        assert "with no lie" in str(error)


NO_CATCH = {
    "it fails just once": (
        f"""
        def test_it():
            if {LIED_TO} and not os.path.exists("once"):
                assert not open("once", "w")
        """,
        "missed",
    ),
    "it is killed": (f"def test_it():\n if {LIED_TO}: os._exit(1)", "error"),
    "it is interrupted": (f"def test_it():\n if {LIED_TO}: raise KeyboardInterrupt", "error"),
    "it skips": (f"def test_it():\n if {LIED_TO}: pytest.skip()", "missed"),
    "it was expected to fail, and passes": (
        f"@pytest.mark.xfail(strict=True)\ndef test_it(): assert {LIED_TO}",
        "missed",
    ),
    "it stays red once the lie has spoiled its data": (
        f"""
        def test_it():
            if {LIED_TO}: open("spoiled", "w").close()
            assert not os.path.exists("spoiled")
        def test_another(): api.get("/book")
        """,
        "error",
    ),
}


@slow
@pytest.mark.parametrize(("tests", "outcome"), NO_CATCH.values(), ids=NO_CATCH)
def test_there_is_no_catch_when(tests, outcome, tmp_path):
    assert outcomes(score(project(tmp_path, tests), mutants=PRICE).mutants) == {PRICE: outcome}


@slow
def test_a_catch_is_taken_back_when_its_test_turns_out_to_be_flaky(tmp_path):
    tests = """
        def test_it():
            book = api.get("/book").json()
            if book["title"] != "Dune": open("moody", "w").close()
            assert book["price"] == 12 and not os.path.exists("moody")
        def test_another(): api.get("/book")
        """
    result = score(project(tmp_path, tests))
    assert not result.having("caught") and "test_it.py::test_it" in result.note


@slow
def test_a_test_that_skips_its_clean_up_earns_no_ok_and_loses_no_accepted_line(tmp_path):
    tests = """
        def test_it():
            open("user", "x").close()
            book = api.get("/book").json()
            assert book["price"] == 12 and book["title"]
            os.remove("user")
        def test_another(): assert api.get("/other").json()["price"] == 12
        """
    (file := project(tmp_path, tests) / "liarlab-accepted.txt").write_text(f"{TITLE}  # free\n")
    result = score(tmp_path, accept=True, mutants=[PRICE, TITLE, "GET /other 200 /price changed"])
    assert result.having("error") == [PRICE, TITLE]
    assert result.summary == "FAILED: 1 caught, 0 missed, 1 accepted, 1 error, 0 not told"
    assert file.read_text() == f"{TITLE}  # free\n"


@slow
def test_a_random_key_gives_no_id_that_differs_by_run(tmp_path):
    tests = """
        def serve(request):
            return Response(200, json={"by": {"".join(random.choices("ghijklmnop", k=9)): 1}})
        def test_it(): api.get("/book")
        """
    result = score(project(tmp_path, tests), mutants="GET /book 200 /")
    assert list(result.mutants) == ["GET /book 200 /by dropped"]
    assert "Not scored, as no second run had them: parts of GET /book 200" in result.note


def test_a_command_that_selects_no_test_is_not_called_red(tmp_path):
    with pytest.raises(lab.LabError, match="found no test"):
        score(project(tmp_path, "def test_it(): pass"), [*PYTEST, "-k", "none"])


@slow
def test_a_gate_is_no_test_whatever_pytests_own_settings(tmp_path):
    tests = """
        def test_it():
            book = api.get("/book").json()
            if book["price"] == 12: os.environ["COVERED"] = "1"
            assert book["title"] == "Dune"
        """
    (project(tmp_path, tests) / "conftest.py").write_text(
        "import os\ndef pytest_sessionfinish(session):\n"
        "    session.exitstatus = session.exitstatus or 'COVERED' not in os.environ\n"
    )
    result = score(tmp_path, [*PYTEST, "-pno:junitxml", "-pxdist.plugin", "-n2"])
    assert outcomes(result.mutants) == {PRICE: "missed", TITLE: "caught"}
    assert list(result.mutants[TITLE].asserts) == ["test_it.py::test_it"]


@slow
@posix_only
@pytest.mark.parametrize(
    ("then", "outcome"),
    [
        ("os.kill(os.getpid(), 9)", "error"),
        ("assert os.path.exists('once') or not open('once', 'w')", "missed"),
        ("assert False", "caught"),
    ],
)
def test_without_pytest_and_behind_a_shell(then, outcome, tmp_path):
    project(tmp_path, f"if {LIED_TO}: {then}", "check.py")
    result = score(tmp_path, ["sh", "-c", f"{sys.executable} check.py; exit $?"], mutants=PRICE)
    assert outcomes(result.mutants) == {PRICE: outcome}


@slow
def test_a_test_that_is_as_red_on_the_twin_catches_nothing():
    tests = python_suite(
        "ask = connect(); page = ask()",
        "if 'nextCursor' in page: ask(cursor=page['nextCursor']); assert False",
    )
    result = lab.score(tests, server=standalone(), mutants="page-two-no-ttl paged")
    assert outcomes(result.mutants) == {"page-two-no-ttl": "missed"} and not result
    assert "also on the honest twin paged" in result.mutants["page-two-no-ttl"].evidence


CHECKS_WHAT_WAS_KEPT = {
    "in a global": """
        kept = {}
        def test_first(): kept.update(api.get("/book").json())
        def test_second(): api.get("/other"); assert kept["price"] == 12
        """,
    "in a list that may be empty": """
        kept = []
        def test_first(): kept.append(api.get("/book").json())
        def test_second(): assert all(book["price"] == 12 for book in kept)
        """,
    "though it gets that reply too": """
        kept = []
        def test_first(): kept.append(api.get("/book").json()["price"])
        def test_second(): api.get("/book").json().get("price"); assert set(kept) <= {12}
        """,
    "by a fixture": """
        @pytest.fixture(scope="session")
        def book(): return api.get("/book").json()
        def test_first(book): pass
        @pytest.mark.parametrize("random_id", [random.random()])
        def test_second(book, random_id): assert book["price"] == 12
        """,
    "at import": """
        book = api.get("/book").json()
        def test_first(): api.get("/book")
        def test_second(): assert book["price"] == 12
        """,
    "on disk, with a last test that tidies up": """
        def test_first(): print(api.get("/book").json()["price"], file=open("kept", "x"))
        def test_second(): api.get("/other"); assert open("kept").read() == "12\\n"
        def test_third(): api.get("/other"); os.remove("kept")
        """,
    "where there is no fork": """
        vars(os).pop("fork", None)
        def test_first(): api.get("/book")
        def test_second(): assert api.get("/book").json()["price"] == 12
        """,
}


@slow
@pytest.mark.parametrize("tests", CHECKS_WHAT_WAS_KEPT.values(), ids=CHECKS_WHAT_WAS_KEPT)
def test_no_shortcut_loses_a_test_that_checks_what_was_kept(tests, tmp_path):
    result = score(project(tmp_path, tests))
    assert outcomes(result.mutants) == {PRICE: "caught", TITLE: "missed"}
    assert "test_second" in result.mutants[PRICE].evidence


@slow
@pytest.mark.parametrize(
    ("keeps", "checks"),
    [
        ("['price']", "os.kept == 12"),
        ("['price']", "getattr(os, 'kept', 12) == 12"),  # so it passes alone
        ("", "getattr(os, 'kept', {'price': 12})['price'] == 12"),
    ],
)
def test_nor_one_in_another_file(keeps, checks, tmp_path):
    project(tmp_path, f"def test_it(): os.kept = api.get('/book').json(){keeps}")
    project(tmp_path, f"def test_it(): assert {checks}", "test_later.py")
    assert outcomes(score(tmp_path, jobs=2).mutants) == {PRICE: "caught", TITLE: "missed"}


@slow
def test_nor_one_that_two_other_misses_turn_red_when_told_at_once(tmp_path):
    project(tmp_path, "def test_it(): os.kept = api.get('/book').json()['price']")
    later = """
        def test_it():
            other = api.get("/other").json()
            assert other["price"] == 12 or other["title"] == "Dune"
            assert getattr(os, "kept", 12) == 12
        """
    result = score(project(tmp_path, later, "test_later.py"), mutants=[PRICE, "GET /other 200 /"])
    assert result.having("caught") == [PRICE, "GET /other 200 /price dropped"]


@slow
@pytest.mark.parametrize("fails", ["runs > 4", "runs == 5", "runs in (5, 6) or runs > 7"])
def test_a_flaky_test_that_no_lie_reaches_changes_no_outcome(fails, tmp_path):
    project(tmp_path, "def test_it(): assert api.get('/book').json()['price'] == 12")
    flaky = f"""
        def test_it():
            print(file=open("runs", "a"), flush=True)
            runs = os.path.getsize("runs")
            assert not ({fails})
        """
    result = score(project(tmp_path, flaky, "test_later.py"))
    assert outcomes(result.mutants) == {PRICE: "caught", TITLE: "missed"}


@slow
def test_nor_one_in_another_file_that_shares_a_fixture(tmp_path):
    fixture = "@pytest.fixture(scope='session')\ndef book(): return api.get('/book').json()"
    project(tmp_path, fixture, "conftest.py")
    project(tmp_path, "def test_it(book): pass")
    project(
        tmp_path, "def test_a(): pass\ndef test_b(book): assert book['price'] == 12", "test_z.py"
    )
    assert outcomes(score(tmp_path).mutants) == {PRICE: "caught", TITLE: "missed"}


@slow
def test_only_the_tests_that_saw_a_reply_are_rerun(tmp_path):
    tests = """
        def test_book(): api.get("/book")
        def test_other(): api.get("/other"); print(file=open("runs", "a"))
        """
    assert len(score(project(tmp_path, tests), mutants="GET /book ").missed) > 5
    assert (tmp_path / "runs").read_text().count("\n") == 4 + 2  # no lie, and the misses at once


# The event is what a connection raises first. No socket is opened.
REACHES_OUT = """
    import sys
    def test_it():
        api.get("/book")
        sys.audit("socket.getaddrinfo", "payments.example", 443, 0, 0, 0)
        sys.audit("socket.connect", None, ("192.0.2.1", 443))
        open("sent", "w").close()
    """


def test_a_host_that_is_not_local_stops_the_score_until_it_is_allowed(tmp_path):
    with pytest.raises(lab.LabError, match="--allow-host payments.example"):
        score(project(tmp_path, REACHES_OUT))
    assert not (tmp_path / "sent").exists()
    assert score(tmp_path, allow_hosts="Payments.example").missed


def test_a_file_that_cannot_be_imported_is_red_and_not_killed(tmp_path):
    with pytest.raises(lab.LabError, match="(?s)red with no lie.*no_such_module"):
        score(project(tmp_path, "import no_such_module"))


def test_a_suite_that_no_adapter_met_is_told_what_is_supported(tmp_path):
    with pytest.raises(lab.LabError, match="httpx2.*Django"):
        lab.score([sys.executable, "-c", "pass"], folder=tmp_path)


@slow
@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_signal_leaves_nothing_behind_and_ctrl_c_reports_what_is_known(name, tmp_path):
    (temporary := tmp_path / "tmp").mkdir()
    tests = """
        def test_it():
            book = api.get("/book").json()
            if book["title"] != "Dune": open("waiting", "w").close(); __import__("time").sleep(600)
        """
    with subprocess.Popen(
        [*LIARLAB, "score", "--accept", "--mutant", PRICE, TITLE, "--", *PYTEST],
        cwd=project(tmp_path, tests),
        env={**os.environ, "TMPDIR": str(temporary)},
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(getattr(signal, name), signal.SIG_DFL),
    ) as process:
        assert eventually((tmp_path / "waiting").exists) and any(temporary.iterdir())
        process.send_signal(getattr(signal, name))
        said = process.communicate(timeout=30)[0]
    assert eventually(lambda: not any(temporary.iterdir()))
    assert not (tmp_path / "liarlab-accepted.txt").exists()
    if name == "SIGINT":
        assert process.returncode == 130 and "1 missed, 0 not told, 1 not tried" in said


@slow
def test_a_lie_changes_nothing_but_its_own_part(tmp_path):
    tests = """
        import gzip
        def serve(request):
            headers = {"content-encoding": "gzip", "content-type": "application/json"}
            body = gzip.compress('{"title":"Düne","price":12}'.encode())
            reply = Response(200, headers=headers, content=body, extensions={"ours": 1})
            reply.template = "book.html"
            return reply
        def test_it():
            reply = api.get("/book")
            assert (reply.template, reply.extensions["ours"]) == ("book.html", 1)
            assert reply.headers["content-encoding"] == "gzip" and '"title":"Düne"' in reply.text
        """
    lies = [PRICE, "GET /book 200 status changed"]
    assert score(project(tmp_path, tests), [*PYTEST, "-Werror"], mutants=lies).missed == lies


@slow
def test_a_huge_reply_gets_a_stated_cap(tmp_path, monkeypatch):
    monkeypatch.setattr("liarlab.scoring.plan.MOST_LIES", 4)
    result = lab.score(PYTEST, folder=project(tmp_path, "def test_it(): api.get('/book')"))
    assert len(result.mutants) == 4 and "shallowest lies were tried on GET /book 200" in result.note
