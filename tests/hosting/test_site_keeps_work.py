"""A learner's work on the site outlasts a second tab and a reload, and can be taken along."""

import json
import re
import subprocess
import sys
import sysconfig
import zipfile

import nbformat
import pytest

from liarlab.hosting.course import read_lessons
from liarlab.lessons.content import lessons
from tests.helpers import code_cells, posix_only
from tools.browser import CLASSROOM, PANEL, Learner

pytestmark = pytest.mark.slow
LESSON = read_lessons()[0]
PATH = f"notebooks/{LESSON.file}"
IS_OPEN = f"path => {PANEL}?.context?.path === path && {PANEL}.context.isReady"


def opened(learner, url):
    learner.page.goto(url + LESSON.run_url)
    learner.page.wait_for_function(IS_OPEN, arg=PATH)
    return learner


def test_keys_in_a_tab_that_was_left_behind_lose_no_answer(host, browser):
    first = opened(Learner(browser), host.url)
    cell = first.code_cells()[1]["id"]
    second = opened(first.in_a_new_tab(), host.url)
    first.page.wait_for_function(f"{PANEL}?.context?.path !== '{PATH}'", polling=100)
    # If the first tab saved as it closed, the second is loading that. This load ends after it.
    second.page.evaluate(f"{PANEL}.context.revert()")
    second.write({cell: "'my answer'"})
    second.wait_for_autosave()
    second.page.close()

    for _ in range(3):
        first.page.keyboard.press("Shift+Enter")
    first.page.wait_for_function(IS_OPEN, arg=PATH)
    assert first.code_cells()[1]["source"] == "'my answer'"

    with first.page.expect_download() as download:
        first.command("docmanager:download")
    assert download.value.suggested_filename == LESSON.file
    assert "my answer" in download.value.path().read_text(encoding="utf-8")


def ticks(learner):
    learner.write({learner.code_cells()[-1]["id"]: "import liarlab\nliarlab.progress()"})
    learner.run("liarlab.progress()")
    return re.findall(
        r"✓ ([\w-]+)", str(learner.code_cells()[-1]["outputs"][0]["data"]["text/plain"])
    )


def test_over_plain_http_ticks_outlast_a_reload_and_only_ones_own_count(site, host, browser):
    learner = Learner(browser)
    learner.page.goto(host.url.replace("127.0.0.1", CLASSROOM) + LESSON.run_url)
    assert not learner.page.evaluate("isSecureContext")
    loading = learner.page.locator("#liarlab-loading")
    loading.get_by_text(re.compile(r"\d+ of \d+ MB|starting it")).wait_for()
    learner.wait_for_kernel(PATH)
    loading.wait_for(state="hidden")

    # One exercise in the lesson, and the others after the solved copy's first cell.
    mine = next(iter(lessons()[1].exercises))
    solved = code_cells(nbformat.read(site / "run/files/solutions" / LESSON.file, as_version=4))
    learner.write({cell.id: cell.source for cell in solved[1:]})
    learner.run(f'check("{mine}"', and_above=True)
    learner.write({solved[0].id: solved[0].source})
    learner.command("notebook:run-all-cells")
    assert not any("Not yet" in str(cell["outputs"]) for cell in learner.code_cells())
    learner.write({solved[0].id: ""})
    learner.wait_for_autosave()
    learner.page.reload()
    learner.wait_for_kernel(PATH)
    assert ticks(learner) == [mine]


def test_on_a_phone_the_lesson_has_the_screen(host, browser):
    learner = opened(Learner(browser, width=390), host.url)
    learner.page.wait_for_function(f"{PANEL}.node.offsetWidth > 300", timeout=30_000)


@posix_only
def test_the_install_pages_commands_work_on_its_download(site, tmp_path):
    page = (site / "install.html").read_text(encoding="utf-8")
    wheel = re.search(r'href="([^"]+)" download', page)[1]
    assert f".venv/bin/pip install {wheel}\n.venv/bin/liarlab start" in page
    with zipfile.ZipFile(site / wheel) as archive:
        (about,) = [name for name in archive.namelist() if name.endswith("/METADATA")]
        assert b"Requires-Dist: jupyterlab" in archive.read(about)

    # The requirements are borrowed from this environment, but its liarlab is not.
    venv = tmp_path / ".venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    pip = [sys.executable, "-m", "pip", "--python", venv / "bin" / "python", "install", "--no-deps"]
    subprocess.run([*pip, site / wheel], check=True)
    (next(venv.glob("lib/*/site-packages")) / "borrowed.pth").write_text(
        sysconfig.get_path("purelib")
    )
    subprocess.run([venv / "bin" / "liarlab", "start", "--no-launch"], cwd=tmp_path, check=True)
    copied = [
        json.loads(each.read_bytes()) for each in tmp_path.glob("my-lab/notebooks/??-*.ipynb")
    ]
    assert len(copied) == len(read_lessons())
