"""The learner's record outlasts a restart, and never stops a lesson."""

import errno
import os
import sys
from pathlib import Path

import pytest

import liarlab as lab
from liarlab.lessons.checking import check, progress
from liarlab.lessons.checking.record import Record, lines_of
from tests.helpers import succeed
from tests.kernel import kernel

# Records hold these ids, so each must stay for good. Add to the list; never rename.
STORED_IDS = """
    read-names read-stamps still-fresh or-checker quietest-liar laziest-checker catalog-names
    catalog-order ttl-present scope-present contrast-test build-matrix find-evidence own-lie
    ttl-valid scope-valid ttl-positive names-unique stale-stretch straddle ttl-kept
    order-repeatable order-survives-restart definitions-survive-restart stateless walk-pages
    public-is-shared guest-locked-out derived-liar pytest-file fix-server stronger-suite take-home
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    record = Record(tmp_path / ".liarlab-progress")
    for module in (check, progress):
        monkeypatch.setattr(module, "RECORD", record)
    return tmp_path / ".liarlab-progress"


def solve():
    return lab.check("quietest-liar", ["no-ttl"]).text


def test_a_new_process_sees_what_was_solved_and_only_that(folder, monkeypatch):
    solve()
    lab.check("or-checker", lambda result: True)
    monkeypatch.delenv("LIARLAB_PROGRESS")
    code = "import liarlab; print(liarlab.progress(2))"
    shown = succeed(sys.executable, "-c", code, cwd=folder.parent)
    assert "○ or-checker  ✓ quietest-liar" in shown


def test_a_tick_outlasts_a_later_wrong_answer(folder):
    solve()
    assert lab.check("quietest-liar", []).text.startswith("✗")
    assert Record(folder).solved() == {"quietest-liar"}


def test_extras_are_counted_apart_from_the_required_work(folder):
    solve()
    Record(folder).add("laziest-checker")
    assert lab.progress(2).text.startswith("Solved: 1 of 2 required. Extras: 1 of 1.")
    Record(folder).add("or-checker")
    assert lab.progress(2).text.startswith("Solved: 2 of 2 required.")


def test_a_stored_record_opens_whole_whatever_else_is_in_it(folder):
    folder.mkdir()
    for name in [*STORED_IDS.split(), ".DS_Store", "from-a-later-release"]:
        (folder / name).write_bytes(b"\xff\x00")
    assert lab.progress().text.count("✓") == 33


def test_a_file_in_the_records_place_is_kept_and_stops_nothing(folder):
    folder.write_text("mine")
    assert solve().startswith("✓")
    assert "1 of 2 required. Extras: 0 of 1. Could not save your progress" in lab.progress(2).text
    assert folder.read_text() == "mine"


def test_a_read_only_record_stops_nothing(folder, monkeypatch):
    def refuse(*_, **__):  # chmod would not stop root
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr(Path, "mkdir", refuse)
    assert solve().startswith("✓")
    assert "(Read-only file system)" in lab.progress(2).text


def test_tries_are_kept_beside_the_ticks_and_earn_none(folder):
    record = Record(folder)
    record.add_try("or-checker", "missed")
    record.add_try("or-checker", "false alarm")
    assert lines_of(folder / "or-checker.tries") == ["missed", "false alarm"]
    assert record.solved() == set()


def test_a_try_that_cannot_be_saved_stops_nothing(folder):
    folder.write_text("mine")
    record = Record(folder)
    record.add_try("or-checker", "missed")
    assert record.trouble.startswith("Could not save")


def test_the_latest_prediction_outlasts_a_restart_and_earns_no_tick(folder):
    record = Record(folder)
    assert record.answer("or-checker") is None
    record.add_answer("or-checker", "It fails")
    record.add_answer("or-checker", "`OK` → still green")
    assert Record(folder).answer("or-checker") == "`OK` → still green"
    assert Record(folder).solved() == set()


def lesson_in(home):
    notebook = home / "my-lab" / "notebooks" / "02-lesson.ipynb"
    notebook.parent.mkdir(parents=True)
    notebook.touch()
    return notebook


def store_tick(folder, id):
    (folder / ".liarlab-progress").mkdir(parents=True)
    (folder / ".liarlab-progress" / id).touch()


@pytest.mark.parametrize(
    ("started_in", "told_by"),
    [(".", ""), ("my-lab", ""), ("elsewhere", "__vsc_ipynb_file__"), ("elsewhere", "__session__")],
)
def test_a_lesson_and_its_ticks_stay_beside_the_notebook(
    started_in, told_by, tmp_path, monkeypatch
):
    notebook = lesson_in(tmp_path)
    store_tick(tmp_path / started_in, "read-names")
    monkeypatch.delenv("LIARLAB_PROGRESS")
    code = f"""
import os, liarlab
globals()[{told_by!r}] = {str(notebook)!r}
liarlab.ready()
print(os.listdir())
os.chdir({str(tmp_path)!r})
from liarlab.lessons.checking.record import RECORD
RECORD.add("or-checker")
print(sorted(RECORD.solved()))"""
    said = succeed(sys.executable, "-c", code, cwd=tmp_path / started_in).splitlines()
    assert said[1:] == ["['02-lesson.ipynb']", "['or-checker', 'read-names']"]
    assert Record(notebook.with_name(".liarlab-progress")).solved() == {"or-checker"}


@pytest.mark.slow
def test_a_real_kernel_finds_the_ticks_that_another_editor_left(tmp_path, monkeypatch):
    notebook = lesson_in(tmp_path / "home")
    store_tick(tmp_path / "home", "or-checker")
    store_tick(tmp_path / "home" / "my-lab", "quietest-liar")
    monkeypatch.delenv("LIARLAB_PROGRESS")
    with kernel(tmp_path, env={**os.environ, "JPY_SESSION_NAME": str(notebook)}) as lesson:
        assert "Solved: 2 of 2" in lesson.run("import liarlab; print(liarlab.progress(2))")
