"""Build the whole site: pages to read at the top, and JupyterLite under run/."""

import json
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

from liarlab.hosting.browser_notebooks import write_notebooks
from liarlab.hosting.course import read_lessons
from liarlab.hosting.folder import publish, refuse_to_overwrite
from liarlab.hosting.in_page import RECORDING
from liarlab.hosting.jupyter_setup import STARTUP
from liarlab.hosting.lite import CONTENTS, RUNTIME, add_our_scripts, build_lite
from liarlab.hosting.pages import write_front_page, write_pages
from liarlab.hosting.recording import record_servers
from liarlab.hosting.runtime import (
    SITE_PACKAGES,
    add_to_lock,
    bytes_to_fetch,
    fetch_runtime,
    precompile,
)
from liarlab.hosting.wheels import pack
from liarlab.lessons.content import own_lessons
from liarlab.lessons.course_copy import EXAMPLE, FOLDERS, course_files, course_root, files_in
from liarlab.paths import PACKAGE

# Pyodide loads a wheel when a cell imports it, but not when the library does.
LIARLAB_IMPORTS = (
    "anywidget",
    "cloudpickle",
    "httpx2",
    "jinja2",
    "lazy-loader",
    "pytest",
    "rich",
    "voluptuous",
)
SET_UP_THE_BROWSER = b"""
from liarlab.hosting.browser_progress import keep_progress_in_the_browser
from liarlab.hosting.in_page import install

install()
keep_progress_in_the_browser()
"""


def build_site(folder: Path, step: Callable[[str], None] = lambda _: None) -> None:
    """Nothing is written to `folder` until every part is built."""
    refuse_to_overwrite(folder)
    lessons = read_lessons()
    with tempfile.TemporaryDirectory(prefix="liarlab-site-") as name:
        site = Path(name, "site")
        build_lab(site / "run", Path(name), step)
        step("recording the boards, and writing the pages")
        wheel = pack("liarlab", package_files(course_files()), site, for_pip=True)
        write_front_page(site, lessons)
        write_pages(site, course_files(), lessons, wheel.name)
        publish(site, folder)


def build_lab(output: Path, work: Path, step: Callable[[str], None] = lambda _: None) -> None:
    source = work / "lite"
    step("fetching the browser's Python")
    fetch_runtime(source / RUNTIME)
    step("recording the good server")
    add_to_lock(browser_wheel(source / RUNTIME), LIARLAB_IMPORTS)
    precompile(source / RUNTIME)
    step("building JupyterLite")
    write_notebooks(source / CONTENTS, read_lessons())
    startup = SITE_PACKAGES.joinpath(*STARTUP.relative_to(PACKAGE.parent).parts)
    build_lite(
        source,
        output,
        packages=["liarlab", "micropip", "jedi"],  # the kernel would fetch the last two in turn
        env={"PYTHONSTARTUP": str(startup)},
        totalBytes=bytes_to_fetch(source / RUNTIME),
    )
    add_our_scripts(output)


def browser_wheel(folder: Path) -> Path:
    """This very package, with the servers' files and the good server's recorded replies."""
    files = package_files(each for each in course_files() if each.parts[0] == "servers")
    files[f"liarlab/hosting/{RECORDING.name}"] = json.dumps(record_servers()).encode()
    files["liarlab/__init__.py"] += SET_UP_THE_BROWSER
    return pack("liarlab", files, folder)


def package_files(of_the_course: Iterable[Path]) -> dict[str, bytes]:
    """By their names in a wheel."""
    files = {f"liarlab/course/{each.as_posix()}": course_root() / each for each in of_the_course}
    files |= {
        f"liarlab/course/{EXAMPLE.name}/{x.as_posix()}": EXAMPLE / x for x in files_in(EXAMPLE)
    }
    for file in PACKAGE.rglob("*"):
        name = file.relative_to(PACKAGE)
        if file.is_file() and name.parts[0] != "course" and "__pycache__" not in name.parts:
            files[f"liarlab/{name.as_posix()}"] = file
    for lesson in own_lessons():  # in the wheel, it is one of ours
        place = f"liarlab/lessons/content/lesson_{lesson.number:02}/"
        files = {name: file for name, file in files.items() if not name.startswith(place)}
        for name in files_in(lesson.folder):
            if name.parts[0] not in FOLDERS:
                files[place + name.as_posix()] = lesson.folder / name
    return {name: file.read_bytes() for name, file in files.items()}
