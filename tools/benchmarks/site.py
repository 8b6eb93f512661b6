"""From a link to a first verdict, on the front page and in lesson 2, beside a bare JupyterLite.

Each visit is a first one, in a new browser profile. It needs `liarlab[site]`, npm and Chromium.
"""

import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat
from nbformat.v4 import new_code_cell

from liarlab.hosting.course import read_lessons
from liarlab.hosting.lite import CONTENTS, RUNTIME, build_lite
from liarlab.hosting.pages import write_front_page
from liarlab.hosting.runtime import fetch_runtime
from liarlab.hosting.site import build_lab
from tools.benchmarks import ROOT
from tools.browser import Learner, chromium, hosted

VISITS = 3


def build_bare(work: Path, path: str) -> None:
    """The same JupyterLite and the same Python, with nothing of the course."""
    fetch_runtime(work / "source" / RUNTIME)
    notebook = nbformat.read(ROOT / path, as_version=4)  # for its kernel's name
    notebook.cells = [new_code_cell("import ipywidgets\nipywidgets.Checkbox(description='Shown')")]
    (work / "source" / CONTENTS / path).parent.mkdir(parents=True)
    nbformat.write(notebook, work / "source" / CONTENTS / path)
    build_lite(work / "source", work / "bare" / "run")


def first_flip(browser: Any, folder: Path) -> tuple[float, int]:
    with hosted(folder) as host:
        page = Learner(browser).page
        start = time.perf_counter()
        page.goto(host.url)
        page.click(".steps .next button")
        page.wait_for_selector(".ll-check.ll-untested")
        seconds = time.perf_counter() - start
        page.context.close()
        return seconds, sum(size for _, size in host.sent)


def run() -> Iterator[str]:
    lesson = read_lessons()[1]
    path = f"notebooks/{lesson.file}"
    solved = nbformat.read(ROOT / "solutions" / lesson.file, as_version=4).cells
    answers = {cell.id: cell.source for cell in solved if cell.cell_type == "code"}

    def visit(browser: Any, folder: Path, cell: str, awaited: str) -> tuple[float, int]:
        with hosted(folder) as host:
            learner = Learner(browser)
            start = time.perf_counter()
            learner.page.goto(host.url + lesson.run_url)
            learner.wait_for_kernel(path)
            learner.write(answers)
            learner.run(cell, and_above=True)
            learner.page.locator(".jp-OutputArea").get_by_text(awaited).first.wait_for()
            seconds = time.perf_counter() - start
            learner.page.context.close()
            return seconds, sum(size for _, size in host.sent)

    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        build_lab(work / "site" / "run", work)
        write_front_page(work / "site", read_lessons())
        build_bare(work, path)
        ours, bare, front = [], [], []
        with chromium() as browser:
            for _ in range(VISITS):
                bare.append(visit(browser, work / "bare", "Checkbox", "Shown"))
                ours.append(visit(browser, work / "site", "lab.check(", "✓ Caught"))
                front.append(first_flip(browser, work / "site"))
    verdict, widget, flip = (statistics.median(s for s, _ in each) for each in (ours, bare, front))
    yield (
        f"link to the front page's first flipped verdict: {flip:.2f} s; ratio {flip / widget:.3f} "
        f"(target: 0.05 at most); {front[0][1] / 1e3:.0f} kB (target: under 200)"
    )
    yield (
        f"link to lesson 2's first verdict: {verdict:.1f} s; bare JupyterLite to one widget: "
        f"{widget:.1f} s; ratio {verdict / widget:.2f} (target: 1.5 at most)"
    )
    download = max(sent for _, sent in ours)
    yield f"download, uncompressed: {download / 1e6:.1f} MB (target: 30 at most)"
