"""An instructor's lesson: made, checked, and handed out, with no change to the package."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from liarlab.cli.main import main
from liarlab.errors import LabError
from liarlab.lessons.authoring import build
from liarlab.lessons.authoring.review import review
from liarlab.lessons.checking.judge import judged
from liarlab.lessons.content import VARIABLE, lessons
from liarlab.lessons.content.lesson import read_lesson

NOTEBOOK = "solutions/14-lesson.ipynb"


@pytest.fixture(autouse=True)
def only_our_lessons_afterwards():
    yield
    os.environ.pop(VARIABLE, None)
    lessons.cache_clear()
    for name in [name for name in sys.modules if name.startswith("liarlab_lesson_14")]:
        del sys.modules[name]


@pytest.fixture
def folder(tmp_path):
    assert main(["new-lesson", str(tmp_path / "lesson_14")]) == 0
    return tmp_path / "lesson_14"


def built(folder):
    """As check-lesson leaves it, but for the outputs."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(build, "run", lambda *_: None)
        build.build(lesson := read_lesson(folder), {lesson.number: lesson})
    return str(folder)


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


@pytest.mark.slow
def test_the_example_passes_its_check_under_any_number_and_as_windows_saves_it(tmp_path, capsys):
    folder = tmp_path / "my lesson 3"
    assert main(["new-lesson", str(folder)]) == 0
    for path in folder.rglob("*.*"):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert main(["check-lesson", str(folder)]) == 0, capsys.readouterr()
    for_learners = (folder / "notebooks/03-lesson.ipynb").read_text(encoding="utf-8")
    assert for_learners.count("○ Not yet") >= 3 and "BEGIN SOLUTION" not in for_learners


def test_a_new_lesson_overwrites_nothing(folder, capsys):
    (folder / "api.py").write_text("mine")
    assert main(["new-lesson", str(folder)]) == 2
    assert (folder / "api.py").read_text() == "mine" and "in use" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        ("api.py", "import json", "import jsno", r"api\.py, line 3: ModuleNotFoundError"),
        ("api.py", "import json", "import json, rich", r"api\.py, line 3: a browser has no rich"),
        ("judges.py", "reply.status_code = 200", "pass", r"(?s)toml, line .*200 changed nothing"),
        ("lesson.toml", '"unknown-is-404"', '"nope"', r"toml, line \d+: there is no clause 'nope'"),
        ("lesson.toml", 'gets = "missed"', "", r"toml, line \d\d?: exercises.*gets: required key"),
        ("lesson.toml", "[exercises.", "[exercises.X", r"line \d: .*write an id in small letters"),
        ("lesson.toml", "dates >= ", "dates > ", r"line 4: (?s:.*)not explained: return dates >="),
        (NOTEBOOK, "# END SOLUTION", "# END SOLUTON", r"ipynb, cell 8: `# BEGIN"),
        (
            NOTEBOOK,
            "lab.progress(14)",
            "import rich",
            "code cell 9, line 1: a browser has no rich",
        ),
        ("api.py", "    def app(", "    async def app(", r"judges\.py: desk is not on a WSGI app"),
        ("judges.py", "app=create_app", "'http://127.0.0.1:1'", "desk is not on a WSGI app"),
        (NOTEBOOK, "# 14. The", "# 14. ![](../docs/no.svg)", r"cell 1: there is no .*no\.svg"),
        (NOTEBOOK, "# 14. The", "The", r"ipynb, cell 1: start with a title"),
        (NOTEBOOK, '"cells": [', '"cells": [,', r"ipynb is not a notebook: .*line 2"),
        (NOTEBOOK, "reverse=True", "reverse=False", "line 4: the solution of desk-order is ref"),
        (
            NOTEBOOK,
            "    # BEGIN SOLUTION\\n",
            "    # BEGIN SOLUTION: return __import__('liarlab_lesson_14').newest_first(api)\\n",
            "line 4: desk-order passes with nothing filled in",
        ),
    ],
)
def test_a_fault_is_named_with_its_place(folder, file, old, new, words):
    edit(folder / file, old, new)
    with pytest.raises(LabError, match=words):
        list(review(read_lesson(folder)))


@pytest.mark.slow
def test_a_listed_answer_must_get_what_it_says(folder, capsys):
    edit(folder / "lesson.toml", '"missed"', '"solved"')
    assert main(["check-lesson", str(folder)]) == 1
    assert 'this answer gets "missed"' in capsys.readouterr().out
    assert not (folder / "notebooks").exists()


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("if reply.status_code == 404: reply.status_code = 410", "right: Your mutant breaks"),
        ("...", "not yet"),
        ("return True", "changes nothing"),
        ("body['x'] = 1", "unknown-is-404 does not fail"),
        ("reply.status_code = 200; body.get('tickets', []).reverse()", "newest-first too"),
        ("reply.status_code = 200; body.clear()", "cannot read the reply"),
        ("body['tickets'].pop()", "crashed: Your mutant raised"),
    ],
)
def test_a_learners_mutant_must_break_its_clause_alone(folder, code, words):
    exec(f"def lie(reply, body):\n    {code}", cell := {})
    outcome = judged(read_lesson(folder).exercises["desk-own-lie"], cell["lie"])
    assert words in f"{outcome.state}: {outcome.sentence}"


def test_an_unchecked_change_is_not_handed_out(folder, tmp_path, capsys):
    built(folder)
    edit(folder / NOTEBOOK, "help desk", "desk")
    assert main(["start", str(tmp_path / "lab"), "--no-launch", "--lessons", str(folder)]) == 2
    assert "Run: liarlab check-lesson" in capsys.readouterr().err


def test_a_copy_remembers_a_lesson_that_takes_the_place_of_ours(tmp_path, capsys, monkeypatch):
    monkeypatch.delenv("LIARLAB_PROGRESS", raising=False)
    own, copy = tmp_path / "own" / "lesson_03", tmp_path / "lab"
    main(["new-lesson", str(own)])
    built(own)
    assert main(["start", str(copy), "--no-launch", "--lessons", str(own.parent)]) == 0
    shutil.rmtree(own)
    assert main(["start", str(copy), "--no-launch"]) == 0
    assert [each.name for each in copy.glob("*s/03-*")] == ["03-lesson.ipynb"] * 2
    last_cell = json.loads(next(copy.glob("notebooks/02-*")).read_bytes())["cells"][-1]
    assert "[3. The help desk](03-lesson.ipynb)" in "".join(last_cell["source"])

    cell = "import liarlab as lab; lab.check('desk-order', lab.lesson(3).newest_first)"
    subprocess.run([sys.executable, "-c", cell], cwd=copy / "notebooks", check=True)
    capsys.readouterr()
    assert main(["progress", str(copy), "--csv", "--lessons", str(copy / ".liarlab-lessons")]) == 0
    heading, row = (line.split(",") for line in capsys.readouterr().out.splitlines())
    assert row[heading.index('"desk-order"')] == '"solved"' and '"catalog-names"' not in heading
    assert main(["fresh", "3", str(copy)]) == 0
    assert (copy / "notebooks/03-fresh-1-lesson.ipynb").exists()


@pytest.mark.slow
def test_the_sites_wheel_has_the_lesson_as_one_of_ours(folder, tmp_path):
    site = pytest.importorskip("liarlab.hosting.site")
    os.environ[VARIABLE] = built(folder)
    lessons.cache_clear()
    wheel = site.pack("liarlab", site.package_files(site.course_files()), tmp_path)
    zipfile.ZipFile(wheel).extractall(installed := tmp_path / "installed")
    del os.environ[VARIABLE]
    cell = "import liarlab as lab; assert lab.check('desk-order', lab.lesson(14).newest_first)"
    subprocess.run([sys.executable, "-c", cell], cwd=installed, check=True)
    assert (installed / "liarlab/course/notebooks/14-lesson.ipynb").exists()
