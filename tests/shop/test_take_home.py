"""The saved file needs no Liarlab, and goes red when it should."""

import os
import re
import sys
from importlib.metadata import version
from types import SimpleNamespace

import httpx2
import pytest

from liarlab.contracts.shop import take_home
from liarlab.contracts.shop.client import SERVICE
from liarlab.contracts.shop.relay import edited
from liarlab.errors import LabError
from liarlab.lessons.shop.kept import PARTS, KeptCells
from tests.helpers import run, succeed
from tests.shop.solved import CELLS

FILES = take_home.files(CELLS)
TESTS = take_home.TEST_FILE


@pytest.fixture(scope="module")
def bare_python(tmp_path_factory):
    venv = tmp_path_factory.mktemp("venv")
    succeed(sys.executable, "-m", "venv", "--without-pip", venv)
    python = venv / ("Scripts" if os.name == "nt" else "bin") / "python"
    pins = [f"{name}=={version(name)}" for name in ("pytest", "httpx2")]
    succeed(sys.executable, "-m", "pip", "--python", python, "install", "--no-compile", *pins)
    assert run(python, "-c", "import liarlab", cwd=venv).returncode == 1
    return python


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "old", "new", "red"),
    [
        (TESTS, "", "", []),
        ("shop.py", '= "private"', '= "public"', ["test_the_service_keeps[basket-private]"]),
        (
            TESTS,
            'reversed(body["items"][:2])',
            'body["items"][:2]',
            [
                "test_just_one_clause_is_broken_by[swaps-two]",
                "test_some_mutant_breaks_only[cheapest-first]",
            ],
        ),
    ],
    ids=["as saved", "the service is broken", "a mutant is mended"],
)
def test_with_only_pytest_and_the_client(bare_python, tmp_path, file, old, new, red):
    assert old in FILES[file]
    take_home.save({**FILES, file: FILES[file].replace(old, new)}, tmp_path)
    done = run(bare_python, "-m", "pytest", "--tb=no", cwd=tmp_path)
    assert done.returncode == bool(red), done.stdout + done.stderr
    assert re.findall(r"FAILED \S+::(\S+)", done.stdout)[: len(red)] == red


@pytest.mark.slow
def test_api_url_aims_it_at_another_service(bare_python, tmp_path):
    take_home.save({TESTS: FILES[TESTS]}, tmp_path)  # with no shop.py to fall back on
    env = {"API_URL": SERVICE.url}
    assert "10 passed" in succeed(bare_python, "-m", "pytest", "-k", "keeps", cwd=tmp_path, env=env)


def test_saving_overwrites_nothing(tmp_path):
    (tmp_path / "shop.py").write_text("mine")
    with pytest.raises(LabError, match="Nothing was saved"):
        take_home.save(FILES, tmp_path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]


def test_the_same_files_can_be_saved_twice(tmp_path):
    assert take_home.save(FILES, tmp_path) == take_home.save(FILES, tmp_path)


def test_a_mutant_leaves_a_reply_that_is_not_json_whole():
    reply = edited(httpx2.Response(200, text="tea"), lambda reply, _: reply.headers.clear())
    assert reply.text == "tea" and "Content-Type" not in reply.headers


def test_the_file_gets_each_marked_cell_as_last_run_without_what_it_only_shows():
    kept = KeptCells()

    def run_cell(source):
        kept.after_cell(SimpleNamespace(info=SimpleNamespace(raw_cell=source)))

    with pytest.raises(LabError, match="take-home: helpers"):
        kept.sources()
    for part in reversed(PARTS):
        run_cell(f"# take-home: {part}\nold = 1")
    run_cell('# take-home: checks\nchecks.update(a=1)\nlab.check(\n    "x")\nprint(checks)')
    run_cell("# take-home: mutants\nm = lambda: print()\nfor f in [m]:\n    f(shop.client())")
    run_cell("unmarked = 1")
    assert kept.sources() == ["old = 1", "checks.update(a=1)", "m = lambda: print()", "old = 1"]
