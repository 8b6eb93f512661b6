"""`liarlab progress`: who has solved what, and who is stuck."""

import csv
import io
import os

import pytest

from liarlab.cli.main import main
from liarlab.lessons.checking.record import FOLDER, Record
from tests.helpers import posix_only


def learner(home, solved=(), where="my-lab/notebooks", **tries):
    (home / where).mkdir(parents=True)
    (home / where / "01-read-the-wire.ipynb").touch()
    record = Record(home / where / FOLDER)
    for id, outcomes in tries.items():
        for outcome in outcomes:
            record.add_try(id.replace("_", "-"), outcome)
    for id in solved:
        record.add(id)
    return home


@pytest.fixture
def progress(capsys):
    def run(*words, code=0):
        assert main(["progress", *map(str, words)]) == code
        return "".join(capsys.readouterr())

    return run


def rows(text):
    return {row.pop("learner"): row for row in csv.DictReader(io.StringIO(text))}


@pytest.fixture
def room(tmp_path):
    return [
        learner(tmp_path / "a", ["read-names", "or-checker"], or_checker=["missed"]),
        learner(tmp_path / "b", ["read-names"], or_checker=["crashed", "false alarm"]),
        learner(tmp_path / "c", or_checker=["missed"], read_names=["wrong"] * 9),
        learner(tmp_path / "d"),
    ]


def test_the_csv_has_each_learners_standing_in_each_exercise(room, progress):
    assert {name: row["or-checker"] for name, row in rows(progress(*room, "--csv")).items()} == {
        "a": "solved",
        "b": "stuck: 2 tries, last false alarm",
        "c": "stuck: 1 try, last missed",
        "d": "not begun",
    }


def test_the_table_puts_what_holds_most_people_up_first(room, progress):
    table, hold_ups = progress(*room).split("Holding most people up:\n")
    assert "b .+.. !.. 1 c" in " ".join(table.split())
    assert "b: or-checker (stuck: 2 tries, last false alarm)" in table
    assert hold_ups.splitlines() == [
        "  or-checker: 2 of 4 stuck, 3 tries in all",
        "  read-names: 1 of 4 stuck, 9 tries in all",
    ]


@pytest.mark.parametrize("where", [".", "my-lab", "my-lab/notebooks"])
def test_your_own_progress_from_any_of_your_folders(room, progress, monkeypatch, where):
    monkeypatch.chdir(room[1] / where)
    assert "✓ read-names" in progress()
    assert "or-checker (stuck: 2 tries, last false alarm)" in progress()
    assert list(rows(progress("--csv"))) == ["b"]


def test_running_the_solutions_earns_no_tick(room, progress):
    learner(room[3], ["or-checker"], where="my-lab/solutions")
    assert set(rows(progress(room[3], "--csv"))["d"].values()) == {"not begun"}


def test_a_folder_counts_once_and_two_of_one_name_stay_apart(tmp_path, progress):
    one, other = (learner(tmp_path / group / "a") for group in ("am", "pm"))
    assert list(rows(progress(one, other, f"{one}/", "--csv"))) == [str(one), str(other)]


@posix_only
@pytest.mark.parametrize(
    ("name", "cell"),
    [
        *((name, f"'{name}") for name in ("=1+1", "+1", "-1", "@SUM(A1)", " =1", "＝1")),
        *((name, f"'{name}") for name in ("007", "1e5", "2026-01-02", "TRUE")),
        *((name, name) for name in ('a,"b";=c', "Zoë [bold]", "01-eve", "e1", ":smile:")),
        ("a\nb", "a\\nb"),
        ("\t=\x1b[2J", "\\t=\\x1b[2J"),
    ],
)
def test_a_folders_name_stays_text(tmp_path, progress, name, cell):
    home = learner(tmp_path / name)
    assert list(rows(progress(home, "--csv"))) == [cell]
    assert cell.split()[-1].lstrip("'") in progress(home)


def test_a_damaged_list_of_tries_keeps_its_good_lines(room, progress):
    tries = room[1] / "my-lab" / "notebooks" / FOLDER / "or-checker.tries"
    tries.write_bytes(b"\xef\xbb\xbfcrashed\r\nmissed\r\n\xff\x00\n=1+1\n")
    assert rows(progress(room[1], "--csv"))["b"]["or-checker"] == "stuck: 2 tries, last missed"


@posix_only
def test_a_link_in_a_record_is_not_followed(room, progress, tmp_path):
    (tmp_path / "other").write_text("someone elses words\n")
    (room[1] / "my-lab" / "notebooks" / FOLDER / "still-fresh.tries").symlink_to(tmp_path / "other")
    assert "elses" not in progress(room[1])


def test_a_folder_that_cannot_be_read_is_named_and_hides_no_other(room, progress, monkeypatch):
    def scandir(folder, real=os.scandir):  # chmod would not stop root
        if folder == room[0]:
            raise PermissionError(13, "Permission denied")
        return real(folder)

    monkeypatch.setattr(os, "scandir", scandir)
    shown = progress(*room, room[0].with_name("typo"), code=2)
    assert f"Could not read {room[0]}: Permission denied." in shown
    assert f"Could not read {room[0].with_name('typo')}" in shown
    assert "or-checker: 2 of 3 stuck" in shown


def test_a_folder_with_no_course_is_not_taken_for_an_idle_learner(room, progress, tmp_path):
    (tmp_path / "empty").mkdir()
    assert "Found no lessons" in progress(tmp_path / "empty", code=2)
    assert progress(*room, tmp_path / "empty").count("no copy of the course") == 1
