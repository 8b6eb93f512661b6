"""Progress and the links at a lesson's foot follow the three routes."""

import re

import pytest

import liarlab as lab
from liarlab.cli.main import main
from liarlab.errors import LabError
from liarlab.lessons.authoring.build import links
from liarlab.lessons.checking import progress
from liarlab.lessons.checking.record import FOLDER, Record
from liarlab.lessons.content import lessons
from liarlab.lessons.content.lesson import read_lesson
from liarlab.lessons.content.routes import ROUTES

WALKS = {
    "workshop": [1, 2, 3, 4],
    "any-api": [number for number in (1, 2, 3, 4, 5, 9, 12, 13) if number in lessons()],
    "mcp": [*range(1, 12)],
}


@pytest.fixture
def record(tmp_path, monkeypatch):
    monkeypatch.setattr(progress, "RECORD", Record(tmp_path / FOLDER))
    return progress.RECORD


def listed(text):
    return [int(number) for number in re.findall(r"Lesson (\d+):", text)]


@pytest.mark.parametrize("route", ROUTES)
def test_the_links_lead_along_a_route_and_back(route):
    def walk(number, word):
        foot = links(lessons()[number], lessons(), "notebooks").source
        for whose, target in re.findall(rf"{word}( \(.*?\))?: \[(\d+)", foot):
            if not whose or ROUTES[route].title in whose:
                return [number, *walk(int(target), word)]
        return [number]

    assert walk(1, "Next") == walk(WALKS[route][-1], "Previous")[::-1] == WALKS[route]


@pytest.mark.parametrize("route", ROUTES)
def test_progress_keeps_to_the_chosen_route(route, record, monkeypatch, capsys):
    lab.progress(route=route)
    assert listed(lab.progress().text) == WALKS[route]
    monkeypatch.chdir(record.folder.parent)
    assert main(["progress"]) == 0
    assert listed(capsys.readouterr().out) == WALKS[route]
    assert listed(lab.progress(route="all").text) == list(lessons())


def test_progress_names_the_next_lesson(record):
    assert "Next" not in lab.progress(5).text
    assert "Next: lesson 9." in lab.progress(5, route="any-api").text
    assert "Next: lesson 6." in lab.progress(5, route="mcp").text
    assert "This is its end." in lab.progress(4, route="workshop").text
    for id, exercise in lessons()[1].exercises.items():
        if not exercise.extra:
            record.add(id)
    assert "Next: lesson 2." in lab.progress().text


def test_a_misspelt_route_is_named(record, tmp_path):
    with pytest.raises(LabError, match="no route 'any api'. Choose workshop, any-api"):
        lab.progress(route="any api")
    (tmp_path / "lesson_14").mkdir()
    (tmp_path / "lesson_14" / "lesson.toml").write_text('in_browser = true\nroutes = ["api"]')
    with pytest.raises(LabError, match="line 2: there is no route 'api'"):
        read_lesson(tmp_path / "lesson_14")
