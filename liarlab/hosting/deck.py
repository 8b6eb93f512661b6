"""The workshop's slides as one HTML file, which holds reveal.js and every picture."""

import base64
import mimetypes
import posixpath
import re
from collections.abc import Callable, Mapping

from bs4 import BeautifulSoup
from nbformat import NotebookNode
from nbformat.v4 import new_notebook
from pygments.formatters import HtmlFormatter  # type: ignore[import-untyped]

from liarlab.display.view import SCRIPT
from liarlab.hosting.slides import slides_of
from liarlab.hosting.templating import SCRIPTS, render
from liarlab.hosting.tools import from_npm
from liarlab.lessons.content import own_lessons
from liarlab.lessons.course_copy import course_root

REVEAL_VERSION = "6.0.2"
REVEAL_FILES = ("LICENSE", "dist/reveal.css", "dist/reveal.js", "dist/plugin/notes.js")


def data_url(name: str, content: bytes) -> str:
    return f"data:{mimetypes.guess_type(name)[0]};base64,{base64.b64encode(content).decode()}"


def advice_for(number: int) -> str:
    """The rows about one of our lessons, from the tables on the instructors' page."""
    if number in (each.number for each in own_lessons()):
        return ""
    page = (course_root() / "docs" / "instructors.md").read_text(encoding="utf-8")
    row = rf"(?m)^(\|.*\n\|[-|]+\n)(?:\|.*\n)*?(\| (?:{number}|\S+ \| Lesson {number}) \|.*)"
    return "\n\n".join(head + line for head, line in re.findall(row, page))


def deck(lessons: Mapping[int, NotebookNode], as_html: Callable[[NotebookNode], str]) -> str:
    """`lessons` are as a reader sees them, by their numbers."""
    slides = []
    for number, lesson in lessons.items():
        own = slides_of(lesson)
        own[0].notes.append(advice_for(number))
        slides += [(each, as_html(new_notebook(cells=each.cells))) for each in own]
    files = from_npm("reveal.js", REVEAL_VERSION, REVEAL_FILES) | {
        each.name: each.read_bytes() for each in (SCRIPT, SCRIPTS / "slides.js")
    }
    urls = {name: data_url(name, content) for name, content in files.items()}
    colours = HtmlFormatter(style="xcode", nobackground=True).get_style_defs(".highlight")
    licence = files["LICENSE"].decode()
    html = render("slides.html", slides=slides, urls=urls, licence=licence, colours=colours)
    page = BeautifulSoup(html, "html.parser")
    for pilcrow in page.select("a.anchor-link"):
        pilcrow.decompose()
    for link in page.select(".slides a:not([href^=http], [download])"):  # the file stands alone
        link.unwrap()
    for picture in page.select("img:not([src^='data:'])"):
        file = course_root() / posixpath.normpath(f"notebooks/{picture['src']}")
        if file.is_file():
            picture["src"] = data_url(file.name, file.read_bytes())
        else:  # on another host
            picture.replace_with(str(picture.get("alt", "")))
    return str(page)
