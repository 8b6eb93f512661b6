"""The slides: all of the workshop's required path, in one file that stands alone."""

import shutil

import pytest

from liarlab.hosting.deck import advice_for
from liarlab.hosting.reading import for_reading
from liarlab.hosting.slides import slides_of
from liarlab.lessons.content import lessons as course
from tests.helpers import lessons, liarlab
from tools import axe
from tools.browser import Learner

WORKSHOP = {n: each for n, each in course().items() if "workshop" in each.routes}
SLIDE = "section.present"


@pytest.mark.parametrize("number", WORKSHOP)
def test_a_lessons_prose_is_shown_or_said_and_no_solution_is_shown(number):
    name = WORKSHOP[number].notebook("solutions").name
    lesson = for_reading(lessons("notebooks")[name], lessons("solutions")[name])
    slides = slides_of(lesson)
    shown = "\n".join(x for each in slides for x in (each.heading, *(y.source for y in each.cells)))
    said = "\n".join(note for each in slides for note in each.notes)
    prose = "\n".join(cell.source for cell in lesson.cells if cell.cell_type == "markdown")
    for line in prose.partition("## Extras")[0].splitlines():
        assert line.lstrip("# ") in shown or line in said, line
    assert "<summary>Solution" in said and "<summary>" not in shown
    assert said.count("*The answer:*") == sum(each.kind == "question" for each in slides) > 0
    tasks = [each for each in slides if each.kind == "exercise"]
    assert len(tasks) == sum(not each.extra for each in WORKSHOP[number].exercises.values())
    assert not any(cell.get("outputs") for each in tasks for cell in each.cells)
    assert "if you are behind" in advice_for(number) and "ask the room" in advice_for(number)


@pytest.mark.slow
def test_a_copy_of_the_slides_plays_offline_fits_a_projector_and_passes_axe(
    site, browser, tmp_path
):
    presenter = Learner(browser)
    page, url = presenter.page, shutil.copy(site / "slides.html", tmp_path)
    page.goto(f"file://{url}")
    page.locator(".reveal.ready").wait_for()
    kinds = page.evaluate("Reveal.getSlides().map(slide => slide.classList[0])")
    for place, kind in enumerate(kinds):
        page.evaluate(f"Reveal.slide({place}, 0, 99)")
        zoom = page.evaluate(f"document.querySelector('{SLIDE} .frame > div').style.zoom")
        assert float(zoom) >= 1, f"slide {place + 1} is too small to read"
        if kind in ("board", "question") or kinds.index(kind) == place:
            assert axe.violations(page) == [], place
    assert page.evaluate("[...document.images].map(x => x.naturalWidth > 0)") == [True] * 4

    for kind, control in (("question", "[type=radio]"), ("board", "[role=switch]")):
        page.evaluate(f"Reveal.slide({kinds.index(kind)})")
        before = page.locator(f"{SLIDE} .liarlab form").inner_text()
        page.locator(f"{SLIDE} {control}").last.click()
        assert page.locator(f"{SLIDE} .liarlab form").inner_text() != before
        page.wait_for_function("document.activeElement === document.body")
        page.keyboard.press("ArrowRight")
        assert page.evaluate("Reveal.getIndices().h") == kinds.index(kind) + 1

    page.evaluate(f"Reveal.slide({kinds.index('exercise')})")
    with page.context.expect_page() as speaker:
        page.keyboard.press("s")
    speaker.value.get_by_text("Solution", exact=True).first.wait_for(state="attached")
    assert {each.partition(":")[0] for each in presenter.requested} <= {"file", "data"}


@pytest.mark.slow
def test_a_learner_on_the_site_takes_the_quiz_and_hands_it_in(host, browser, tmp_path):
    learner = Learner(browser)
    learner.page.goto(f"{host.url}run/lab/index.html?path=notebooks/quiz.ipynb")
    learner.wait_for_kernel("notebooks/quiz.ipynb")
    learner.run('quiz("before")', and_above=True)
    quiz = learner.page.locator(".liarlab-live .liarlab-quiz")
    for number in range(5):
        quiz.get_by_role("radiogroup").nth(number).get_by_role("radio").first.click()
    quiz.get_by_role("button").click()
    quiz.get_by_text("You got 1 of 5.").first.wait_for()
    assert axe.violations(learner.page, ".liarlab-live") == []

    learner.write({"quiz-7": 'lab.hand_in("one")'})
    learner.run("hand_in")
    with learner.page.expect_download() as download:
        learner.page.get_by_role("link", name="Download liarlab-one.json").click()
    download.value.save_as(tmp_path / "liarlab-one.json")
    assert "not-proved 1 of 1" in " ".join(liarlab("progress", tmp_path).stdout.split())
