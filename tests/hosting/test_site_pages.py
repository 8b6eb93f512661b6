"""The pages to read, in a browser: they play with no Python, and everyone can use them."""

import pytest

from liarlab.hosting.course import read_lessons
from tests.helpers import code_cells, lessons
from tools import axe
from tools.browser import PANEL, Learner, can_run

pytestmark = pytest.mark.slow
LESSONS = {lesson.number: lesson for lesson in read_lessons()}


@pytest.fixture
def expect():
    from playwright.sync_api import expect

    expect.set_options(timeout=60_000)
    return expect


def visit(browser, url, **options):
    page = Learner(browser, **options).page
    page.goto(url)
    return page


def test_three_steps_lead_to_a_green_test_that_tests_nothing(host, browser, expect):
    page = visit(browser, host.url)
    untested, moral = page.locator(".ll-check.ll-untested"), page.locator(".moral")
    expect(moral).to_contain_text("each of its four checks catches a lie")
    for done in (1, 2, 3):
        page.locator(".steps .next button").press("Enter")
        expect(untested).to_have_count(done)
        expect(page.locator('[data-test="OR test"]')).to_contain_text("Passes")
    expect(moral).to_contain_text("it tests nothing")
    expect(page.locator('[data-test="Per-clause test"]')).to_contain_text("Fails")
    page.locator("input[name=missing-tool]").click()
    expect(moral).to_contain_text("go red")
    assert sum(size for _, size in host.sent) < 200_000
    assert not [path for path, _ in host.sent if path.startswith("/run/")]


def test_the_pages_follow_the_chosen_route(host, browser, expect):
    page = visit(browser, host.url, width=390)
    shown = page.locator(".lessons h3 a:visible")
    expect(shown).to_have_count(len(LESSONS))
    page.get_by_label("Any API").check()
    titles = [each.title for each in LESSONS.values() if "any-api" in each.routes]
    expect(shown).to_have_text(titles)
    page.reload()
    expect(shown).to_have_text(titles)
    page.goto(host.url + LESSONS[5].page)
    expect(page.locator(".yours a")).to_have_text(LESSONS[9].title)


def test_a_reader_can_play_a_board_and_the_timeline(host, browser, expect):
    page = visit(browser, host.url + LESSONS[6].page)
    page.evaluate("document.querySelectorAll('details.output').forEach(fold => fold.open = true)")
    timeline, board = (page.locator(f".liarlab-{kind}").first for kind in ("timeline", "board"))
    timeline.locator("input[type=range]").press("End")
    expect(timeline.get_by_role("status")).to_contain_text("triggered at 3")
    board.locator("input[name=changes-early]").click()
    expect(board.locator(".ll-title")).to_contain_text("tells 1 lie")
    expect(board).to_contain_text("Recorded from real servers")


def test_no_board_on_a_page_is_a_still_picture(site):
    for lesson in LESSONS.values():
        html = (site / lesson.page).read_text(encoding="utf-8")
        assert html.count('class="liarlab-recorded"') == html.count("<fieldset"), lesson.page


@pytest.mark.parametrize(("scheme", "width"), [("light", 390), ("dark", 1280)])
def test_every_page_passes_axe_and_fits_the_screen(site, host, browser, scheme, width):
    page, faults = Learner(browser, width, color_scheme=scheme).page, []
    # A solution's page has the markup of its lesson's.
    for file in [*site.glob("*.html"), *site.glob("docs/*.html"), site / "servers/good.py.html"]:
        page.goto(host.url + file.relative_to(site).as_posix())
        page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
        faults += [f"{file.name}: {fault}" for fault in axe.violations(page)]
        if page.evaluate("document.documentElement.scrollWidth") > width:
            faults.append(f"{file.name} is wider than the screen")
    assert faults == []


@pytest.mark.skipif(not can_run("firefox-esr"), reason="needs firefox-esr")
def test_in_firefox_the_front_page_plays_and_a_lesson_earns_its_ticks(host):
    from tools.firefox import firefox

    lesson = LESSONS[2]
    solved = {cell.id: cell.source for cell in code_cells(lessons("solutions")[lesson.file])}
    with firefox() as page:
        page.goto(host.url)
        for _ in range(3):
            page.click(".steps .next button")
        assert "it tests nothing" in page.evaluate("document.querySelector('.moral').textContent")

        page.goto(host.url + lesson.run_url)
        page.wait_for_function(f"{PANEL}?.sessionContext?.session?.kernel?.status === 'idle'")
        page.evaluate(
            f"""solved => {{
                for (const cell of {PANEL}.content.model.cells)
                    if (cell.id in solved) cell.sharedModel.setSource(solved[cell.id])
                return window.jupyterapp.commands.execute('notebook:run-all-cells').then(() => {{}})
            }}""",
            solved,
        )
        page.goto(host.url)
        ticks = f"✓ {len(lesson.exercises)} of {len(lesson.exercises)}"
        page.wait_for_function("ticks => document.body.textContent.includes(ticks)", ticks)
