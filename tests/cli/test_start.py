"""A learner's own copy: start and fresh."""

import json
import os
import shutil
import subprocess
from importlib import metadata
from pathlib import Path

import httpx2
import nbformat
import pytest

from liarlab.errors import LabError
from liarlab.lessons.course_copy import copy_course, fresh_lesson
from tests.helpers import LIARLAB, ROOT, code_cells, eventually, lessons, liarlab, posix_only

LESSON_3 = "notebooks/03-one-predicate-per-clause.ipynb"


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    home = tmp_path_factory.mktemp("start")
    assert liarlab("start", "--no-launch", cwd=home).returncode == 0
    return home / "my-lab"


@pytest.fixture
def copy(started, tmp_path):
    return shutil.copytree(started, tmp_path / "my-lab")


def files(folder):
    return {f.relative_to(folder): f.read_bytes() for f in folder.rglob("*") if f.is_file()}


def test_the_copy_spoils_nothing(copy):
    copied = lessons(copy / "notebooks")
    assert list(copied) == list(lessons("notebooks"))
    assert not any(cell.outputs for lesson in copied.values() for cell in code_cells(lesson))


def test_a_second_start_keeps_edits_and_restores_what_is_gone(copy):
    (copy / LESSON_3).write_text("my work")
    (copy / "servers" / "good.py").unlink()
    assert "1 files copied" in liarlab("start", copy, "--no-launch").stdout
    assert (copy / LESSON_3).read_text() == "my work"
    assert (copy / "servers" / "good.py").exists()


@posix_only
def test_a_start_that_fails_inside_a_file_leaves_no_part_of_it(copy, tmp_path):
    def small_disk():
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (12_000, 12_000))

    cut = tmp_path / "cut"
    failed = liarlab("start", cut, "--no-launch", preexec_fn=small_disk)
    assert (failed.returncode, "Could not write" in failed.stderr) == (2, True)
    assert files(cut).items() < files(copy).items()
    copy_course(cut)
    assert files(cut) == files(copy)


def test_a_file_named_like_a_module_does_not_stop_jupyterlab(copy):
    for name in ("email", "random", "json", "jupyterlab"):
        (copy / f"{name}.py").write_text("raise SystemExit('my own module ran')")
    done = liarlab("start", copy, "--", "--version")
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, metadata.version("jupyterlab"))


@pytest.mark.parametrize("where", [".", "notebooks"])
def test_fresh_writes_nothing_into_a_checkout(copy, where, monkeypatch):
    shutil.copytree(ROOT / "liarlab", copy / "liarlab")
    monkeypatch.chdir(copy / where)
    with pytest.raises(LabError, match="course's own lessons(.|\n)*git restore"):
        fresh_lesson(3, None)
    assert not list(copy.rglob("*-fresh-*"))


@pytest.mark.parametrize("where", ["..", ".", "notebooks"])
def test_a_fresh_lesson_goes_beside_the_old_one(copy, where):
    (copy / LESSON_3).write_text("my work")
    for number in (1, 2):
        assert liarlab("fresh", "3", cwd=copy / where).returncode == 0
        fresh = nbformat.read(copy / LESSON_3.replace("03-", f"03-fresh-{number}-"), 4)
        assert fresh.cells[0].source.startswith("# 3.")
    assert (copy / LESSON_3).read_text() == "my work"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["start", "a-file", "--no-launch"], "Could not write"),
        (["fresh", "99"], f"They run from 1 to {len(lessons('notebooks'))}"),
        (["fresh", "3"], "No lessons in my-lab"),
    ],
)
def test_bad_usage(words, cause, tmp_path):
    (tmp_path / "a-file").touch()
    done = liarlab(*words, cwd=tmp_path)
    assert done.returncode == 2
    assert cause in done.stderr


def test_two_copiers_at_once_both_succeed(copy, tmp_path, monkeypatch):
    rename = Path.rename

    def let_another_finish_first(unfinished, target):
        monkeypatch.undo()
        copy_course(tmp_path / "both")
        return rename(unfinished, target)

    monkeypatch.setattr(Path, "rename", let_another_finish_first)
    copy_course(tmp_path / "both")
    assert files(tmp_path / "both") == files(copy)


@pytest.mark.slow
def test_lesson_1_opens_whatever_folders_jupyters_config_names(copy, tmp_path):
    elsewhere = tmp_path / "elsewhere"
    (elsewhere / "work").mkdir(parents=True)
    saved = {"root_dir": str(elsewhere), "preferred_dir": str(elsewhere / "work")}
    config = dict.fromkeys(["ServerApp", "ContentsManager", "FileContentsManager"], saved)
    config["NotebookApp"] = {"notebook_dir": str(elsewhere)}
    (tmp_path / "jupyter_server_config.json").write_text(json.dumps(config))
    env = {"JUPYTER_CONFIG_DIR": str(tmp_path), "JUPYTER_RUNTIME_DIR": str(tmp_path)}
    start = [*LIARLAB, "start", copy, "--", "--no-browser", "--port=0", "--ip=127.0.0.1"]
    with subprocess.Popen(start, env=os.environ | env) as jupyter:
        try:
            assert eventually(lambda: any(tmp_path.glob("jpserver-*-open.html")))
            server = json.loads(next(tmp_path.glob("jpserver-*.json")).read_bytes())
            url = f"{server['url']}api/contents/notebooks/01-read-the-wire.ipynb"
            reply = httpx2.get(url, params={"token": server["token"]}, trust_env=False, timeout=60)
        finally:
            jupyter.terminate()
    assert (reply.status_code, server["root_dir"]) == (200, str(copy.resolve()))
