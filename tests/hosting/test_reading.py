"""The pages give no answer away, and `liarlab site` overwrites nothing of anyone's."""

import pytest

from liarlab.errors import LabError
from liarlab.hosting.course import read_lessons
from liarlab.hosting.folder import publish, refuse_to_overwrite
from liarlab.hosting.reading import for_reading
from tests.helpers import code_cells, lessons


def test_what_follows_a_prediction_or_an_exercise_is_folded():
    solved, predictions = lessons("solutions"), 0
    for name, lesson in lessons("notebooks").items():
        shown = [cell for cell in code_cells(for_reading(lesson, solved[name])) if cell.outputs]
        for cell, following in zip(shown, shown[1:], strict=False):
            if "lab.predict(" in cell.source and "lab.predict(" not in following.source:
                is_answered = "what-a-stamp-proves" not in cell.source  # a new section follows it
                assert bool(following.metadata.get("fold")) == is_answered, name
                predictions += 1
            if "# your code here" in cell.source:
                assert cell.metadata.fold, name
                assert "Not yet" not in str(cell.outputs), name
    assert predictions > 10


def test_a_later_output_of_the_same_section_is_folded_too():
    """Lesson 2 mends its liar in steps, and each step's green would answer the prediction."""
    name = "02-the-or-that-hides.ipynb"
    cells = code_cells(for_reading(lessons("notebooks")[name], lessons("solutions")[name]))
    asked = [number for number, cell in enumerate(cells) if "lab.predict(" in cell.source]
    telling = [cell for cell in cells[asked[1] : asked[2]] if "1 passed" in str(cell.outputs)]
    assert len(telling) > 1
    assert all(cell.metadata.get("fold") for cell in telling)
    assert not next(cell for cell in cells if "lab.board(" in cell.source).metadata.get("fold")


def test_a_lesson_that_withholds_its_solutions_shows_none_of_their_clauses():
    name = "12-on-your-own.ipynb"
    cells = code_cells(for_reading(lessons("notebooks")[name], lessons("solutions")[name]))
    telling = [cell for cell in cells if "etag-follows-content" in str(cell.outputs)]
    assert telling
    assert all(cell.metadata.get("fold") for cell in telling)


def test_every_lesson_has_a_title_and_a_summary():
    for lesson in read_lessons():
        assert lesson.title.startswith(f"{lesson.number}. ")
        assert "minutes" in lesson.summary


def test_a_folder_of_someone_elses_is_refused(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(LabError, match="not a site that this command built"):
        refuse_to_overwrite(tmp_path)
    with pytest.raises(LabError, match="is a file"):
        refuse_to_overwrite(tmp_path / "index.html")


def test_a_site_can_be_built_again_and_keeps_what_was_added(tmp_path):
    built, folder = tmp_path / "built", tmp_path / "a" / "site"
    built.mkdir()
    for text in ("old", "new"):
        (built / "index.html").write_text(text)
        refuse_to_overwrite(folder)
        publish(built, folder)
        (folder / f"{text}.txt").touch()
    assert (folder / "index.html").read_text() == "new"
    assert (folder / "old.txt").exists()
