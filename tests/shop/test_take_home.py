"""The saved file needs no Liarlab, and goes red when it should."""

import os
import re
import shutil
import sys
from importlib.metadata import version

import pytest

from liarlab import open_shop
from liarlab.errors import LabError
from liarlab.lessons.shop.marked_cells import without_try_outs
from liarlab.lessons.shop.take_home import TEST_FILE, take_home
from tests.helpers import run, succeed
from tests.shop.solved import CELLS, NAMES, marked

SMALL = CELLS["helpers"], CELLS["tagged"], "# take-home: whole\nwhole = tagged"


@pytest.fixture(scope="module")
def bare_python(tmp_path_factory):
    venv = tmp_path_factory.mktemp("venv")
    succeed(sys.executable, "-m", "venv", "--without-pip", venv)
    python = venv / ("Scripts" if os.name == "nt" else "bin") / "python"
    pins = [f"{name}=={version(name)}" for name in ("pytest", "httpx2")]
    succeed(sys.executable, "-m", "pip", "--python", python, "install", "--no-compile", *pins)
    assert run(python, "-c", "import liarlab", cwd=venv).returncode == 1
    return python


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    assert "GREEN" in take_home(CELLS, folder := tmp_path_factory.mktemp("saved")).text
    return folder


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "edits", "red"),
    [
        (TEST_FILE, {}, []),
        ("shop.py", {'= "private"': '= "public"'}, ["the service keeps basket-private"]),
        (
            "shop.py",
            {'"ETag": self.etag(number)': '"ETag": ""'},
            ["the service keeps etag-present"],
        ),
        (TEST_FILE, {'body["currency"] = "EUR"': "pass"}, ["harmless breaks nothing"]),
        (
            TEST_FILE,
            {'"max-age=60"': '"public, max-age=0"', '"public, max-age=301"': '"max-age=60"'},
            [
                "not-public breaks pages-public alone",
                "cached-too-long breaks max-age-in-range alone",
            ],
        ),
    ],
    ids=["as saved", "one fault", "a fault that blinds others", "an idle twin", "mutants swapped"],
)
def test_with_only_pytest_and_the_client(bare_python, saved, tmp_path, file, edits, red):
    folder = shutil.copytree(saved, tmp_path / "copy")
    text = (folder / file).read_text()
    for old, new in edits.items():
        assert old in text
        text = text.replace(old, new)
    (folder / file).write_text(text)
    done = run(bare_python, "-m", "pytest", "--tb=no", cwd=folder)
    assert done.returncode == bool(red), done.stdout + done.stderr
    assert re.findall(r"FAILED .*?\[(.*?)]", done.stdout) == red


@pytest.mark.slow
def test_api_url_aims_it_at_another_service(bare_python, tmp_path):
    take_home(marked(*SMALL), tmp_path)
    (tmp_path / "shop.py").write_text("app = lambda: 1 / 0")
    env = {"API_URL": open_shop().url}
    assert "3 passed" in succeed(bare_python, "-m", "pytest", cwd=tmp_path, env=env)


def test_a_second_save_replaces_our_files_and_never_an_edited_one(tmp_path):
    take_home(marked(*SMALL), tmp_path)
    take_home(marked(*SMALL, "# take-home: more\nlater = 1"), tmp_path)
    assert "later = 1" in (tmp_path / TEST_FILE).read_text()
    (tmp_path / "shop.py").write_text("mine")
    with pytest.raises(LabError, match="Nothing was saved"):
        take_home(marked(*SMALL), tmp_path)
    assert "later = 1" in (tmp_path / TEST_FILE).read_text()


def test_try_out_lines_and_names_that_start_with_test_leave_it_green():
    cell = (
        "# take-home: more\ndef test_it(api): ...\napi = shop.client()\ntest_it(api)\nreply.json()"
    )
    said = take_home(marked(*SMALL, cell), "").text
    assert "GREEN: 3 passed" in said and "notebook: test_it(api)" in said, said


def test_a_red_file_is_not_saved_and_its_cause_is_shown(tmp_path):
    cell = "# take-home: more\ndel pages"
    assert not (result := take_home(marked(*SMALL, cell), tmp_path))
    said = result.text
    assert "name 'pages' is not defined" in said and not any(tmp_path.iterdir()), said


def test_a_file_that_lacks_part_of_the_notebooks_contract_is_not_saved(monkeypatch, tmp_path):
    whole = NAMES["tagged"] | NAMES["baskets"]
    monkeypatch.setattr(sys.modules["__main__"], "whole", whole, raising=False)
    with pytest.raises(LabError, match="would lack strangers-refused, basket-private, needs-no"):
        take_home(marked(*SMALL), tmp_path)
    assert not any(tmp_path.iterdir())


def test_dicts_of_checks_and_mutants_are_saved_with_each_mutants_clause(monkeypatch, tmp_path):
    cell = (
        "def tagged(api): return 'ETag' in api.get('/products').headers\n"
        "checks, twins = {'tagged': tagged}, {'t': lambda reply, body: body.update(x=1)}\n"
        "mutants = {'m': lambda reply, body: reply.headers.pop('ETag', 0)}"
    )
    monkeypatch.setitem(sys.modules, "__main__", notebook := type(sys)("__main__"))
    exec(cell, vars(notebook))
    assert "GREEN: 4 passed" in take_home(marked(f"# take-home: mutants\n{cell}"), tmp_path).text
    assert "id='m', breaks='tagged'" in (tmp_path / TEST_FILE).read_text()


def test_the_file_gets_each_marked_cell_as_last_run_without_what_it_only_shows():
    cells = marked(
        "# take-home: whole\nchecks.update(a=1)\nlab.check(\n    'x')\nprint(checks)",
        "# take-home: helpers\nold = 1",
        "# take-home: helpers\nchecks = {}\nm = lambda: print()\nfor f in [m]:\n    shop.client()",
        "unmarked = 1",
    )
    kept = without_try_outs(cells.joined())[0]
    assert kept == "checks = {}\nm = lambda: print()\n\n\nchecks.update(a=1)"
