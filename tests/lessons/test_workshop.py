"""pytest in a cell, lesson 1's switches and lesson 4's file, used as a notebook uses them."""

import linecache
import re
import sys
from types import ModuleType
from urllib.parse import unquote

import pytest

import liarlab as lab
from liarlab.core import endless
from liarlab.lessons.workshop import take_home
from tests.helpers import code_cells, lessons, run

ECHO = """def test_echo(server):
    assert server.call("echo", message="hello")["content"][0]["text"] == "hello"
"""
LOOP = "def f():\n    for n in range(500): print(n)\n    while True: pass\n"
FILE = "test_my_contract.py"


@pytest.fixture
def cell(monkeypatch, tmp_path, capsys):
    """Runs a cell in a new notebook, and gives what it printed. `cell.names` has its globals."""
    notebook = ModuleType("notebook")
    monkeypatch.setitem(sys.modules, "notebook", notebook)
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("LIARLAB_PROGRESS")

    def run_cell(source):
        name = f"<cell {len(linecache.cache)} {hash(source)}>"
        linecache.cache[name] = 0, None, source.splitlines(True), name
        exec(compile(source, name, "exec"), vars(notebook))
        return re.sub(r"\x1b\[[\d;]*m", "", capsys.readouterr().out)

    notebook.lab, run_cell.names = lab, vars(notebook)
    return run_cell


def test_a_report_is_pytests_own_and_the_same_on_any_machine(cell, monkeypatch):
    cell("_LAST = 2\ndef test_it(f):\n    assert f() == [1, _LAST]\ndef test_other(): assert 0")
    first = cell("lab.pytest(test_it, f=lambda: [1, 3])")
    assert "At index 1 diff: 3 != 2" in first and first.endswith("\n1 failed\n")
    for name, value in {"CI": "1", "COLUMNS": "30", "PYTEST_ADDOPTS": "-vv"}.items():
        monkeypatch.setenv(name, value)
    assert cell("lab.pytest(test_it, f=lambda: [1, 3])") == first


def test_a_test_runs_as_last_written_and_in_the_notebooks_folder(cell, tmp_path):
    (tmp_path / "data").touch()
    test = "import os\ndef test_it(): assert os.listdir() {} ['data']\nlab.pytest(test_it)"
    assert "1 passed" in cell(test.format("=="))
    assert "1 failed" in cell(test.format("!="))


def test_a_fixture_that_is_still_a_stub_gives_no_verdict(cell):
    said = cell("def mine(r): ...\ndef test_it(f): assert f(1)\nlab.pytest(test_it, f=mine)")
    assert said == "○ Not yet. Write mine, then run this cell again.\n"
    assert "1 failed" in cell("lab.pytest(test_it, f=lambda r: None)")


def test_a_loop_in_what_a_test_calls_is_stopped_at_its_line(cell, monkeypatch):
    monkeypatch.setattr(endless, "MAX_STEPS", 2000)
    said = cell(f"{LOOP}def test_it(): f()\nlab.pytest(test_it)")
    assert "still going after" in said and "while True" in said and len(said.splitlines()) < 50


@pytest.mark.parametrize(
    ("given", "words"),
    [("", "Name the tests"), ("check()", "not None"), ("check", "starts with test")],
)
def test_what_is_no_test_is_refused(cell, given, words):
    with pytest.raises(lab.LabError, match=words):
        cell(f"def check(): pass\nlab.pytest({given})")


@pytest.mark.slow
def test_each_switch_breaks_the_app_and_the_echo_test_notices_only_one(cell):
    cell(f"{ECHO}view = lab.side_by_side(test_echo)")
    view = cell.names["view"]
    assert "Missed" in view.text
    honest = dict.fromkeys(view.values, False)
    assert "The app works, and the test is green" in view.move(honest).text
    for lie, verdict in zip(honest, ["Missed"] * 3 + ["Caught"], strict=True):
        assert verdict in view.move(honest | {lie: True}).text and "✗ broken" in view.html


@pytest.mark.parametrize(
    ("test", "verdict"),
    [
        ("def test_it(result): assert result['ttlMs']", "✓ Caught"),
        ("def test_it(result): assert reslt", "⚠ The test crashed"),
        ("def test_it():\n    while True: pass", "⚠ The test crashed"),
        ("def test_it(no_such_fixture): pass", "⚠ The test crashed"),
    ],
)
def test_a_crash_is_no_catch(cell, test, verdict, monkeypatch):
    monkeypatch.setattr(endless, "MAX_STEPS", 2000)
    assert verdict in cell(f"{test}\nprint(lab.side_by_side(test_it).text)")


@pytest.fixture
def save(cell, monkeypatch):
    """Lesson 4's solved definitions are run. This runs its cell that saves the file."""
    sources = {each.id: each.source for each in code_cells([*lessons("solutions").values()][3])}
    for id in ("04", "mutant", "smaller-lie-code", "mend-check-code", "contract"):
        cell(sources[f"l04-{id}"].partition("lab.check(")[0])
    shown = cell.names["shown"] = []
    monkeypatch.setattr(take_home, "display", shown.append)
    return lambda: cell(sources["l04-save"])


def test_the_saved_file_is_green_and_red_when_any_check_or_mutant_is_gutted(cell, save, tmp_path):
    assert save().endswith("6 passed\n")
    text = (tmp_path / FILE).read_text(encoding="utf-8")
    assert unquote(re.search('href="data:.*?,(.*?)"', cell.names["shown"][0].html)[1]) == text
    for clause, functions in cell.names["CONTRACT"].items():
        for function in functions:
            said = cell(f"my_file.run(gut={function.__name__!r})")
            assert f"[{clause}] FAILED" in said and said.endswith("1 failed, 5 passed\n")
    assert (tmp_path / FILE).read_text(encoding="utf-8") == text


@pytest.mark.slow
def test_the_saved_file_needs_only_pytest_and_says_when_it_uses_a_recording(save, tmp_path):
    save()
    code = (
        "import sys, pytest; sys.modules['liarlab'] = None; "
        f"sys.exit(pytest.main(['--disable-plugin-autoload', {str(tmp_path)!r}]))"
    )
    done = run(sys.executable, "-c", code)
    assert "6 passed" in done.stdout and "the good server is a recording" in done.stdout


def test_saving_again_takes_the_latest_answers_and_loses_no_edit(cell, save, tmp_path):
    save()
    cell("import re as regex\nfrom operator import truth\ndef filled(x): return truth(regex and x)")
    cell("def tools_described(r): return any(filled(t.get('description')) for t in r['tools'])")
    assert "[tools-described] FAILED" in (said := save()) and "NameError" not in said
    assert not list(tmp_path.glob("*.bak"))
    (tmp_path / FILE).write_text("# my own work")
    save()
    assert [file.read_text() for file in tmp_path.glob("*.bak")] == ["# my own work"]


def test_a_stub_saves_nothing(cell, save, tmp_path):
    cell("def my_mutant(result): ...")
    assert "Not yet. Write my_mutant" in save() and not (tmp_path / FILE).exists()


def test_what_cannot_be_written_out_is_named(cell, save):
    cell("CONTRACT['ttl-present'][0] = lambda result: True")
    with pytest.raises(lab.LabError, match="Write the one in CONTRACT with `def`"):
        save()
