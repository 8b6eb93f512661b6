"""The pages to read: the front page, the lessons, their solutions, the docs and the servers."""

import copy
import shutil
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path, PurePosixPath

import nbformat
from bs4 import BeautifulSoup
from nbconvert import HTMLExporter
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook
from pygments.formatters import HtmlFormatter  # type: ignore[import-untyped]

from liarlab.display.view import SCRIPT
from liarlab.hosting.accessibility import make_accessible
from liarlab.hosting.course import SiteLesson
from liarlab.hosting.deck import deck
from liarlab.hosting.links import mark_routes, name_headings, relink
from liarlab.hosting.playable import front_board, made_playable
from liarlab.hosting.reading import fold_predicted, for_reading
from liarlab.hosting.templating import SCRIPTS, TEMPLATES, render
from liarlab.lessons.content.routes import ROUTES
from liarlab.lessons.course_copy import course_root

LANGUAGES = {".py": "python", ".toml": "toml", ".js": "javascript", ".mjs": "javascript"}
QUIZ = "notebooks/quiz.ipynb"


def place_of(file: PurePosixPath) -> str:
    if file.name == "README.md" and len(file.parts) == 1:
        return "readme.html"
    if file.suffix in (".ipynb", ".md"):
        return str(file.with_suffix(".html")).removeprefix("notebooks/")
    return f"{file}.html" if file.suffix in LANGUAGES else str(file)


def as_notebook(file: PurePosixPath, recorded: Mapping[str, NotebookNode]) -> NotebookNode:
    if file.suffix == ".ipynb":
        solved = copy.deepcopy(recorded[file.name])
        if file.parts[0] == "solutions":
            return fold_predicted(solved)
        return for_reading(nbformat.read(course_root() / file, as_version=4), solved)
    text = (course_root() / file).read_text(encoding="utf-8")
    if file.suffix in LANGUAGES:
        text = f"# `{file}`\n\n`````{LANGUAGES[file.suffix]}\n{text}\n`````"
    notebook: NotebookNode = new_notebook(cells=[new_markdown_cell(text)])
    return notebook


def write_pages(
    folder: Path, files: Iterable[Path], lessons: Sequence[SiteLesson], wheel: str
) -> None:
    """`files` are the course's, relative to its folder. `wheel` is the course to download."""
    sources = [PurePosixPath(file.as_posix()) for file in files if file.as_posix() != QUIZ]
    pages = {str(file): place_of(file) for file in sources}
    pages[QUIZ] = f"run/lab/index.html?path={QUIZ}"  # there is nothing in it to read
    pages |= dict.fromkeys(["notebooks", "solutions"], "index.html")
    exporter = HTMLExporter(  # type: ignore[no-untyped-call]
        template_name="basic",
        template_file="cells.html.j2",
        extra_template_paths=[str(TEMPLATES)],
    )

    with ThreadPoolExecutor(2) as pool:
        solved = pool.map(
            made_playable, [course_root() / "solutions" / each.file for each in lessons]
        )
        recorded = {each.file: notebook for each, notebook in zip(lessons, solved, strict=True)}

    def write(place: str, layout: str, **values: object) -> None:
        html = render(layout, root="../" * place.count("/"), **values)
        (folder / place).write_text(html, encoding="utf-8")

    for file in sources:
        place = pages[str(file)]
        (folder / place).parent.mkdir(parents=True, exist_ok=True)
        if place == str(file):
            shutil.copyfile(course_root() / file, folder / place)
            continue
        html, _ = exporter.from_notebook_node(as_notebook(file, recorded))
        body = BeautifulSoup(html, "html.parser")
        make_accessible(body)
        mark_routes(body)
        name_headings(body)
        relink(body, str(file), pages)
        title = body.h1.get_text() if body.h1 else file.name
        lesson = next((each for each in lessons if each.file == file.name), None)
        write(place, "page.html", title=title, body=str(body), lesson=lesson)
    write("install.html", "install.html", title="Install the course", wheel=wheel)
    workshop = {
        each.number: as_notebook(PurePosixPath("notebooks", each.file), recorded)
        for each in lessons
        if "workshop" in each.routes
    }
    slides = deck(workshop, lambda cells: exporter.from_notebook_node(cells)[0])
    (folder / "slides.html").write_text(slides, encoding="utf-8")


def write_front_page(folder: Path, lessons: Sequence[SiteLesson]) -> None:
    """With the style sheet and the scripts, which the other pages use too."""
    values = {"lessons": lessons, "routes": ROUTES, "board": front_board()}
    html = render("front.html", root="", title="Contract tests that can fail", **values)
    (folder / "index.html").write_text(html, encoding="utf-8")
    (folder / "style.css").write_text(style_sheet(), encoding="utf-8")
    for script in (SCRIPT, SCRIPTS / "pages.js", SCRIPTS / "front.js", SCRIPTS / "progress.js"):
        shutil.copyfile(script, folder / script.name)


def style_sheet() -> str:
    parts = []
    for scheme, style in (("light", "default"), ("dark", "github-dark")):
        colours = HtmlFormatter(style=style, nobackground=True).get_style_defs(".highlight")
        parts.append(f"@media (prefers-color-scheme: {scheme}) {{\n{colours}\n}}")
    return "\n".join([*parts, (TEMPLATES / "style.css").read_text(encoding="utf-8")])
