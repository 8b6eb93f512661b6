"""The lessons in real JupyterLab, at 1280×720. test_widgets.py tries each widget more closely.

nbval runs every cell of both folders, so each lesson is run here just once, for its widgets.
HTTP_PROXY is set throughout, as on a company laptop, and no lesson may send anything to it.
"""

import re

import pytest

from liarlab.display.view import RUN_UP_TO_HERE, WIDGET
from tests.helpers import eventually, lessons
from tests.jupyterlab import chromium_page, jupyterlab
from tests.lessons.proxy import mock_proxy
from tools.browser import PANEL, can_run

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not can_run("chromium"), reason="needs chromium"),
]
LESSONS = list(lessons("notebooks"))
NOTE_A_BAR = """new MutationObserver(
    () => window.sawBar ||= document.querySelector('.widget-hprogress')?.checkVisibility()
).observe(document.body, {childList: true, attributes: true, subtree: true})"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("browser")
    with (
        mock_proxy() as proxy,
        chromium_page() as page,
        jupyterlab(folder, page, proxy.env) as started,
    ):
        started.landed_on, started.proxy = page.evaluate(f"{PANEL}.context.path"), proxy
        yield started


@pytest.fixture
def expect(lab):
    from playwright.sync_api import expect

    expect.set_options(timeout=60_000)
    return expect


def run_lesson(lab, expect, number, folder="notebooks"):
    """Run it to its end, and see that every widget is drawn, once, and fits the window."""
    lab.open(f"{folder}/{LESSONS[number - 1]}")
    lab.run_all()
    cells = lab.cells()
    assert all(cell["execution_count"] for cell in cells)
    outputs = [output for cell in cells for output in cell["outputs"]]
    assert [o for o in outputs if o["output_type"] == "error" or o.get("name") == "stderr"] == []
    assert [line for line in lab.proxy.requests if "127.0.0.1" in line] == []
    widgets = [o for o in outputs if WIDGET in o.get("data", {})]
    drawn = lab.page.locator(".liarlab-live:visible")
    expect(drawn).to_have_count(len(widgets))  # so no finished progress bar is left to be saved
    expect(lab.page.locator("[data-state=saved]:visible")).to_have_count(0)
    for widget in drawn.all():
        if widget.get_by_role("switch").count() <= 10:  # each switch needs a row
            assert widget.bounding_box()["height"] <= lab.height()
        assert widget.evaluate("box => box.scrollWidth <= box.clientWidth + 1")


def test_start_lands_in_lesson_one(lab):
    assert lab.landed_on == f"notebooks/{LESSONS[0]}"


@pytest.mark.parametrize("number", [3, 4, 6, 8, *range(10, len(LESSONS) + 1)])
def test_a_lesson_runs_to_its_end_with_every_widget_drawn(lab, expect, number):
    run_lesson(lab, expect, number)


def test_after_a_restart_the_instruction_revives_the_board(lab, expect):
    run_lesson(lab, expect, 2)
    board = lab.page.locator(".liarlab-live .liarlab-board").last
    lab.restart()
    expect(board).to_contain_text(RUN_UP_TO_HERE)

    early = lab.cell("lab.predict(")
    early.locator(".cm-content").press("Control+Enter")
    expect(early).to_contain_text("name 'lab' is not defined")
    expect(early).to_contain_text(RUN_UP_TO_HERE)

    board.locator(".ll-notice").click()
    lab.choose(*re.search(r"choose (\w+) > (.*)\.", RUN_UP_TO_HERE).groups())
    lab.page.get_by_role("button", name="Confirm Kernel Restart").click()
    expect(board).to_have_attribute("data-state", "ready")
    board.get_by_role("button", name="All honest").click()
    expect(board).to_contain_text("There is no lie to catch.")


def test_a_stray_key_or_click_loses_no_choice_or_answer_and_shows_no_solution(lab, expect):
    run_lesson(lab, expect, 1)
    question = lab.page.locator(".liarlab-live .liarlab-question").first
    question.get_by_role("radio").last.check()
    answer = question.locator(".ll-result").text_content()
    question.evaluate("box => box.classList.add('first-time')")
    lab.page.keyboard.press("Shift+Enter")
    expect(lab.page.locator(".first-time")).to_have_count(0)
    expect(question).to_contain_text(answer)

    for fold in ("Hint 1", "Solution"):
        lab.page.get_by_text(fold, exact=True).first.dblclick()
        expect(lab.page.locator(".jp-MarkdownCell .cm-content:visible")).to_have_count(0)

    solution = lab.page.locator(".jp-MarkdownCell details pre").first.text_content()
    exercise = lab.cell('lab.check("stamps-test"')
    exercise.locator(".cm-content").fill(solution)
    exercise.locator(".cm-content").press("Control+Enter")
    expect(exercise).to_contain_text("✓ Caught.")
    file = lab.folder / "notebooks" / LESSONS[0]
    assert eventually(lambda: "✓ Caught.".encode() in file.read_bytes(), 60), "it saves by itself"


@pytest.mark.parametrize("number", [5, 7])
def test_the_biggest_boards_fit_one_screen_at_every_switch(lab, expect, number):
    run_lesson(lab, expect, number)
    board = lab.page.locator(".liarlab-live .liarlab-board").last
    for switch in board.get_by_role("switch").all():
        board.get_by_role("button", name="All honest").click()
        switch.check()
        expect(board).to_have_attribute("data-state", "ready")
        assert board.bounding_box()["height"] <= lab.height(), switch.get_attribute("name")


def test_a_long_check_shows_progress_and_then_clears_it(lab, expect):
    lab.open(f"solutions/{LESSONS[8]}")
    lab.page.evaluate(NOTE_A_BAR)
    lab.run_all()
    assert lab.page.evaluate("window.sawBar")
    expect(lab.cell("lab.progress(").locator(".jp-OutputArea")).to_contain_text("Solved: 2 of 2")
    expect(lab.page.locator(".widget-hprogress:visible")).to_have_count(0)
    widgets = [o for cell in lab.cells() for o in cell["outputs"] if WIDGET in o.get("data", {})]
    expect(lab.page.locator(".liarlab-live")).to_have_count(len(widgets))  # no bar is saved


def test_the_command_at_a_lessons_end_makes_a_fresh_copy(lab, expect):
    lab.open(f"notebooks/{LESSONS[3]}")
    command = re.search("!liarlab fresh 4", lab.cell("To start again").text_content())[0]
    editor = lab.page.locator(".jp-CodeCell .cm-content").first
    editor.fill(command)
    editor.press("Control+Enter")
    assert eventually(lambda: list(lab.folder.glob("notebooks/04-fresh-1-*.ipynb")), 60)


def test_each_link_at_a_lessons_end_opens_its_page(lab, expect):
    pages = {
        "1. Read the wire": "1. Read the wire",
        "3. One predicate per clause": "3. One predicate per clause",
        "This lesson, solved": "2. The OR that hides",
        "Cheat sheet": "Cheat sheet",
    }
    for link, heading in pages.items():
        lab.open(f"notebooks/{LESSONS[1]}")  # alone, so that no other page has such a link
        lab.page.locator("#jp-main-dock-panel a:visible", has_text=link).last.click()
        lab.page.wait_for_function(
            "path => window.jupyterapp.shell.currentWidget?.context?.path !== path",
            arg=f"notebooks/{LESSONS[1]}",
        )
        expect(lab.page.locator("#jp-main-dock-panel h1:visible")).to_contain_text(heading)
