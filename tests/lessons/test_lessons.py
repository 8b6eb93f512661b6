"""The notebooks as files: in step with their source, and able to turn nbval red."""

import builtins
import os
import re
import symtable
import sys

import pytest

from liarlab.display.view import WIDGET
from liarlab.lessons.authoring.build import LINKS, derive, links
from liarlab.lessons.authoring.spoilers import answering_cells
from liarlab.lessons.content import exercises, questions
from liarlab.lessons.content import lessons as course
from tests.helpers import ROOT, code_cells, lessons, run

SOLVED, UNSOLVED = lessons("solutions"), lessons("notebooks")
HINTS_ONLY = {12}  # it is an exam


def uses(call, notebook):
    cells = code_cells(notebook)
    return [(id, cell) for cell in cells for id in re.findall(rf'{call}\("(.+?)"', cell.source)]


def test_there_are_the_same_lessons_in_both_folders_with_no_gap():
    assert list(SOLVED) == list(UNSOLVED)
    assert [int(name[:2]) for name in SOLVED] == list(range(1, len(SOLVED) + 1))


@pytest.mark.parametrize("name", SOLVED)
def test_a_lesson_has_not_drifted_from_its_solution(name):
    def sources(notebook):
        return [cell.source for cell in notebook.cells if cell.id != LINKS]

    assert sources(UNSOLVED[name]) == sources(derive(SOLVED[name])), "run tools/build_lessons.py"


@pytest.mark.parametrize("name", SOLVED)
def test_a_lesson_ends_with_its_links_and_every_link_leads_to_a_file(name):
    for folder, notebook in (("solutions", SOLVED[name]), ("notebooks", UNSOLVED[name])):
        foot = links(course()[int(name[:2])], course(), folder)
        assert notebook.cells[-1].source == foot.source, "run tools/build_lessons.py"
        text = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
        prose = re.sub(r"(?s)```.*?```|`.*?`", "", text)
        for target in re.findall(r"\]\((?!https:)([^)#]+)", prose):
            assert (ROOT / folder / target).exists(), target
            if folder == "notebooks" and os.name != "nt":  # as `jupyter lab notebooks` reads it
                assert (ROOT / folder / target.removeprefix("../")).exists(), target


@pytest.mark.parametrize("name", SOLVED)
def test_nbval_has_every_output_to_compare_but_a_lesson_shows_no_answer(name):
    answers = {cell.id for cell in answering_cells(SOLVED[name]) if "lab.check(" not in cell.source}
    for notebook in (SOLVED[name], UNSOLVED[name]):
        assert "widgets" not in notebook.metadata
        for number, cell in enumerate(code_cells(notebook), 1):
            is_withheld = notebook is UNSOLVED[name] and cell.id in answers
            assert cell.execution_count == (None if is_withheld else number), "rebuild the lesson"
            assert "NBVAL" not in cell.source.upper() and not cell.metadata.get("tags")
            for output in cell.outputs:
                assert output.output_type != "error"
                assert "text" in output or "text/plain" in output.data
                assert WIDGET not in output.get("data", {})


@pytest.mark.parametrize("name", SOLVED)
def test_each_solution_passes_and_each_stub_says_not_yet(name):
    wanted = sorted(id for id, each in exercises().items() if each.lesson == int(name[:2]))
    for notebook, start in ((SOLVED[name], "✓"), (UNSOLVED[name], "○ Not yet.")):
        checks = uses(r"lab\.check", notebook)
        assert sorted(id for id, _ in checks) == wanted
        for id, cell in checks:
            assert cell.outputs[-1].data["text/plain"].startswith(start), id


@pytest.mark.parametrize("name", SOLVED)
def test_each_exercise_has_a_heading_two_hints_and_a_solution(name):
    cells = UNSOLVED[name].cells
    for id, cell in uses(r"lab\.check", UNSOLVED[name]):
        heading = f"### {'Extra exercise' if exercises()[id].extra else 'Exercise'}: `{id}`"
        assert any(heading in each.source for each in cells)
        hints, *after = cells[cells.index(cell) + 1 :]
        assert re.findall("<summary>(.*?)<", hints.source) == ["Hint 1", "Hint 2"]
        if int(name[:2]) in HINTS_ONLY:
            assert not any("<summary>Solution" in each.source for each in cells)
        else:
            assert re.findall("<summary>(.*?)<", after[0].source) == ["Solution"]
            pasted = re.search(r"(?s)```python\n(.*?)```", after[0].source)[1]
            assert pasted.startswith("%%source") or f'lab.check("{id}"' in pasted


@pytest.mark.parametrize("name", SOLVED)
def test_no_cell_needs_an_extra_exercise(name):
    extras = [cell for id, cell in uses(r"lab\.check", SOLVED[name]) if exercises()[id].extra]
    defined = set()
    for cell in code_cells(SOLVED[name]):
        if not cell.source.startswith("%%"):
            top = symtable.symtable(cell.source, name, "exec")
            own = {s.get_name() for s in top.get_symbols() if s.is_local() or s.is_imported()}
            assert globals_used(top) <= {*defined, *own, *dir(builtins)}, cell.source
        else:
            own = {cell.source.split()[1]}
        defined |= set() if cell in extras else own


def globals_used(table):
    here = {s.get_name() for s in table.get_symbols() if s.is_global() and s.is_referenced()}
    return here.union(*map(globals_used, table.get_children()))


def all_that_is_shown(notebook):
    outputs = [output for cell in code_cells(notebook) for output in cell.outputs]
    texts = [output.get("text") or output.data["text/plain"] for output in outputs]
    return " ".join(" ".join([*(cell.source for cell in notebook.cells), *texts]).split())


@pytest.mark.parametrize("name", SOLVED)
def test_no_saved_output_counts_another_lessons_exercises(name):
    own = sum(each.lesson == int(name[:2]) and not each.extra for each in exercises().values())
    for notebook in (SOLVED[name], UNSOLVED[name]):
        assert set(re.findall(r"Solved: \d+ of (\d+)", all_that_is_shown(notebook))) <= {str(own)}


def test_every_question_is_asked_once():
    asked = [id for notebook in SOLVED.values() for id, _ in uses(r"lab\.predict", notebook)]
    assert sorted(asked) == sorted(questions())


@pytest.mark.parametrize(
    "edit",
    [
        ("mutants.py", 'del result["ttlMs"]', "pass"),
        pytest.param(("good.py", "def health(", "def status("), marks=pytest.mark.slow),
    ],
    ids=["a mutant is mended", "the good server breaks"],
)
def test_strict_nbval_goes_red_when(edit, servers):
    servers(*edit)
    lesson = "solutions/03-one-predicate-per-clause.ipynb"
    done = run(sys.executable, "-m", "pytest", "--nbval", "-x", "-n0", "-pno:cacheprovider", lesson)
    assert done.returncode == 1
    assert "Cell outputs differ" in done.stdout
