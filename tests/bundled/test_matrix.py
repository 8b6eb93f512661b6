"""The two contrast commands: smoke and matrix."""

import json
import shlex
import sys

import pytest

from liarlab.bundled.contract import ServerContract
from liarlab.bundled.judge import flip_bundled
from liarlab.bundled.role import Role
from liarlab.cli.main import main
from liarlab.contracts.server.clauses import CLAUSES, EVERY_CLAUSE, ONE_LIST
from liarlab.core.matrix import Matrix, Row
from liarlab.core.verdict import Verdict
from liarlab.liar.library import load
from tests.helpers import liarlab, run

FOUR = ["ttl-present", "scope-present", "catalog-names", "catalog-order"]
MAIN = 'if __name__ == "__main__":'


@pytest.fixture(scope="module")
def matrix():
    """All of it, from the command. Its twins wait out their TTLs, so it is for slow tests."""
    done = liarlab("matrix", "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["servers"]


def test_smoke_names_the_four_live_lies():
    done = liarlab("smoke")
    good, worse, ok = done.stdout.splitlines()
    assert done.returncode == 0
    assert "[health, echo, confirm_echo]" in good and "60000" in good and "public" in good
    assert "[echo, health]" in worse and worse.count("(missing)") == 2
    assert ok.startswith("OK") and all(clause in ok for clause in FOUR)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flag", "command", "named"),
    [
        ("--worse", "python servers/lying.py --mutant reversed --mutant missing-tool", FOUR[:2]),
        ("--good", "python servers/lying.py --mutant swap-two", ["catalog-order"]),
    ],
)
def test_smoke_names_what_went_wrong(flag, command, named):
    done = liarlab("smoke", flag, command)
    assert done.returncode == 1
    assert [clause for clause in CLAUSES if clause in done.stdout] == named


def test_a_server_that_fails_to_start_shows_its_stderr(capsys):
    assert main(["smoke", "--good", shlex.join([sys.executable, "-c", "exit('no config')"])]) == 2
    assert capsys.readouterr().err.endswith("Its stderr ends:\n  no config\n")


def test_each_mutant_of_the_tools_fails_its_own_clause_alone():
    mutants = [load().find(id) for id in load().ids(mutants=True)]
    failed = {lie.id: flip_bundled(Role((lie.id,)), CLAUSES).broken for lie in mutants}
    assert failed == {lie.id: [lie.breaks] for lie in mutants}
    assert {lie.breaks for lie in mutants} == set(CLAUSES)


@pytest.mark.slow
def test_on_every_method_each_mutant_fails_its_own_clause_alone(matrix):
    for id, row in matrix.items():
        failed = [clause for clause in EVERY_CLAUSE if row["verdicts"][clause] == "fail"]
        assert failed == ([row["breaks"]] if row["kind"] == "mutant" else []), id
    assert {row["breaks"] for row in matrix.values()} == {None, *EVERY_CLAUSE}


@pytest.mark.slow
def test_each_clause_passes_on_an_honest_server(matrix):
    honest = [row["verdicts"] for row in matrix.values() if row["kind"] != "mutant"]
    assert [c for c in EVERY_CLAUSE if not any(row[c] == "pass" for row in honest)] == []


@pytest.mark.slow
def test_stamped_is_not_cached(matrix):
    assert matrix["good"]["verdicts"]["ttl-kept"] == "unproven"
    assert matrix["counts-down"]["verdicts"]["ttl-kept"] == "pass"
    for id in ("changes-early", "changes-next-call"):
        assert matrix[id]["verdicts"]["ttl-kept"] == "fail"
        assert {matrix[id]["verdicts"][clause] for clause in ONE_LIST} == {"pass"}


def matrix_of(ids, *flags):
    """The command on just these servers. It exits with 1, for the clauses that then lack one."""
    mutants = [id for id in ids if id != "good"]
    cut = f"from liarlab.bundled import contract; contract.mutant_ids = lambda: {mutants!r}"
    program = f"{cut}\nfrom liarlab.cli.main import main; raise SystemExit(main())"
    done = run(sys.executable, "-c", program, "matrix", "--json", *flags)
    assert done.returncode == 1, done.stderr
    return json.loads(done.stdout)["servers"], done.stderr


@pytest.mark.slow
def test_the_table_has_a_row_for_each_server_and_its_last_line_decides(matrix, monkeypatch, capsys):
    def row(id, states):
        on = () if id == "good" else (load().find(id),)
        return Row(on, {clause: Verdict(state, "") for clause, state in states.items()})

    rows = {id: row(id, each["verdicts"]) for id, each in matrix.items()}
    monkeypatch.setattr(ServerContract, "matrix", lambda *_: Matrix("server", EVERY_CLAUSE, rows))
    assert main(["matrix"]) == 0
    *table, last = capsys.readouterr().out.splitlines()
    marks = {words[0]: words.count("F") for words in map(str.split, table) if words}
    assert last.startswith("OK:")
    assert {id: marks[id] for id in rows} == {id: bool(row.breaks) for id, row in rows.items()}
    rows["no-ttl"].verdicts["ttl-present"] = Verdict("pass", "")
    assert main(["matrix"]) == 1
    assert capsys.readouterr().out.splitlines()[-1].startswith("FAILED: no-ttl went uncaught")


@pytest.mark.slow
def test_the_mutants_follow_a_fourth_tool_and_a_mended_one_is_named(servers):
    servers("good.py", MAIN, f"@server.tool()\ndef shout(text: str) -> str: return text\n{MAIN}")
    servers("contract.toml", '"confirm_echo"]', '"confirm_echo", "shout"]')
    servers("mutants.py", 'wire.say("Listing tools...")', "pass")
    assert "names=[confirm_echo, echo, health]" in liarlab("smoke").stdout
    rows, said = matrix_of(load().ids(mutants=True))
    failed = {
        id: [c for c, v in row["verdicts"].items() if v == "fail"] for id, row in rows.items()
    }
    quiet = {"good": [], "chatty-stdout": []}
    assert failed == {id: [row["breaks"]] for id, row in rows.items()} | quiet
    assert "FAILED: chatty-stdout went uncaught" in said


@pytest.mark.slow
def test_fresh_processes_give_the_same_verdicts(matrix):
    """One lie for each thing that a warm process only plays: a launch, a caller and a trigger."""
    sample = ["good", "restart-order", "public-but-personal", "silent-change@prompts/list"]
    assert matrix_of(sample, "--fresh")[0] == {id: matrix[id] for id in sample}
