"""Build the site, and take the course from it in Chromium with no other host in reach."""

import posixpath
import re
import zipfile
from itertools import pairwise
from urllib.parse import unquote, urljoin, urlsplit

import pytest

from liarlab.hosting.browser_notebooks import needs_the_sdk
from liarlab.hosting.course import read_lessons
from liarlab.lessons.content import exercises
from tests.helpers import code_cells, lessons
from tools.browser import Learner, chromium, hosted

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def pages(site):
    from bs4 import BeautifulSoup

    files = [*site.glob("*.html"), *site.glob("[!r]*/**/*.html")]
    return {
        file.relative_to(site).as_posix(): BeautifulSoup(file.read_bytes(), "html.parser")
        for file in files
    }


def test_every_link_leads_somewhere_under_any_prefix(site, pages):
    assert {lesson.page for lesson in read_lessons()} < pages.keys()
    for name, page in pages.items():
        for tag in page.select("[href], [src]"):
            url = urlsplit(tag.get("href") or tag["src"])
            if url.scheme:
                assert tag.name == "a" or url.scheme == "data", (name, tag)
                continue
            path = posixpath.join(posixpath.dirname(name), unquote(url.path)) if url.path else name
            path = posixpath.normpath(path)
            assert not path.startswith(("/", "..")) and (site / path).is_file(), (name, tag)
            assert not url.fragment or pages[path].find(id=url.fragment), (name, tag)


def test_the_lab_names_an_icon_before_any_script_runs(site):
    assert '<link rel="icon"' in (site / "run" / "lab" / "index.html").read_text(encoding="utf-8")


def test_what_each_kernel_imports_of_the_standard_library_is_compiled(site):
    with zipfile.ZipFile(site / "run/static/pyodide/python_stdlib.zip") as library:
        assert {"json/__init__.pyc", "unittest/mock.py"} <= set(library.namelist())


def test_each_page_has_its_links_outputs_and_folds(pages):
    all_lessons = read_lessons()
    for route in ("any-api", "mcp"):
        for lesson, following in pairwise(each for each in all_lessons if route in each.routes):
            assert pages[lesson.page].select(f'main a[href="{following.page}"]'), lesson
    for lesson in all_lessons:
        page = pages[lesson.page]
        assert page.select('main a[href="docs/cheat-sheet.html"]'), lesson
        assert page.find("summary", string="Hint 1"), lesson
        # An audit's evidence stands open, but inside a fold that is closed.
        assert not page.select("details[open]:not(details:not([open]) > details)"), lesson
        assert (
            "you need the install" in page.select_one(".notice").get_text()
        ) != lesson.in_browser
    page = pages["02-the-or-that-hides.html"]
    assert page.select(".liarlab-recorded .liarlab-board")
    assert page.find("summary", string=re.compile("Predict first"))


def text_of(outputs):
    """What a cell printed and gave, with its errors."""
    parts = [
        each.get("text") or each.get("traceback") or each.get("data", {}).get("text/plain", "")
        for each in outputs
    ]
    return "".join("".join(part) for part in parts).strip()


def solve(learner, lesson):
    """Write the solutions in, and run it all. Return the cells of the installed course."""
    solved = {cell.id: cell for cell in code_cells(lessons("solutions")[lesson.file])}
    learner.write({id: cell.source for id, cell in solved.items()})
    learner.command("notebook:run-all-cells")
    first, *rest = learner.code_cells()
    assert "lives in this page" in text_of(first["outputs"])
    assert len(solved) - len([first, *rest]) == sum(map(needs_the_sdk, solved.values()))
    for cell in rest:  # word for word what the installed course says, with its real processes
        assert text_of(cell["outputs"]) == text_of(solved[cell["id"]].outputs), cell["source"]
    return [solved[cell["id"]] for cell in (first, *rest)]


@pytest.mark.parametrize("last", [4, 99], ids=["the workshop", "every lesson"])
def test_each_lesson_that_is_offered_in_the_browser_earns_its_ticks_there(site, last):
    assert {1, 2, 3, 4, 9, 12} <= {lesson.number for lesson in read_lessons() if lesson.in_browser}
    here = [lesson for lesson in read_lessons() if lesson.in_browser and lesson.number <= last]
    in_browser = {lesson.number for lesson in here}
    with hosted(site) as host, chromium() as browser:
        learner = Learner(browser)
        learner.page.goto(host.url)
        learner.page.get_by_text("Start lesson 1 in your browser").click()
        learner.wait_for_kernel(f"notebooks/{here[0].file}")
        for lesson in here:
            if lesson is not here[0]:
                learner.move_on_to(f"notebooks/{lesson.file}")
            cells = solve(learner, lesson)
            if lesson.number == 2:
                assert learner.flip("no-ttl")
                learner.page.locator('.ll-untested[data-clause="ttl-present"]').first.wait_for()

        learner.wait_for_autosave()
        learner.page.reload()
        learner.wait_for_kernel(f"notebooks/{here[-1].file}")
        assert [cell["source"] for cell in learner.code_cells()] == [c.source for c in cells]
        learner.write({cells[0].id: "import liarlab as lab\nlab.progress()"})
        learner.run("lab.progress()")
        ticked = re.findall(r"✓ (\S+)", text_of(learner.code_cells()[0]["outputs"]))
        assert ticked == [id for id, each in exercises().items() if each.lesson in in_browser]

        learner.command("docmanager:open", path="notebooks/10-your-own-server.ipynb")
        rendered = learner.page.locator(
            ".jp-RenderedMarkdown"
        )  # its hidden source has the words too
        rendered.get_by_text("This lesson needs the installed course.").wait_for()

    # Each file once: this profile has no disk cache, so each kernel fetches Python again.
    assert 15_000_000 < sum(dict(host.sent).values()) <= 30_000_000
    asked = [url for url in learner.requested if url.startswith("http")]
    assert any(url.endswith("pyodide.asm.wasm") for url in asked), "workers' requests are seen"
    # JupyterLite keeps its service worker awake with this, whatever the prefix. The host is ours.
    heartbeat = urljoin(host.url, "/api/service-worker-heartbeat")
    assert {url for url in asked if not url.startswith(host.url)} <= {heartbeat}
