"""Links in the course name its files. On the site they must name its pages."""

import posixpath
import re
from collections.abc import Mapping
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup

from liarlab.lessons.content.routes import ROUTES

HEADINGS = ["h1", "h2", "h3", "h4", "h5", "h6"]


def relink(soup: BeautifulSoup, source: str, pages: Mapping[str, str]) -> None:
    """`pages` maps the course's files, `source` among them, to their places on the site."""
    for name, attribute in (("a", "href"), ("img", "src")):
        for tag in soup.select(f"{name}[{attribute}]"):
            url = urlsplit(str(tag[attribute]))
            if url.scheme or url.netloc or not url.path:
                continue
            file = posixpath.normpath(posixpath.join(posixpath.dirname(source), unquote(url.path)))
            if file in pages:
                path = posixpath.relpath(pages[file], posixpath.dirname(pages[source]) or ".")
                tag[attribute] = url._replace(path=path).geturl()
            else:  # a file that only the repository has, such as a test
                tag.unwrap()


def name_headings(soup: BeautifulSoup) -> None:
    """Give headings the ids that GitHub gives them, which the docs' links are written for."""
    for pilcrow in soup.select("a.anchor-link"):
        pilcrow.decompose()
    for heading in soup.find_all(HEADINGS):
        heading["id"] = re.sub(r"[^\w\- ]", "", heading.get_text().lower()).replace(" ", "-")


def mark_routes(soup: BeautifulSoup) -> None:
    """Where routes part at a lesson's foot, pages.js picks out the reader's own "Next"."""
    for step in soup.select("strong:has(a)"):
        if named := re.match(r"Next \((.+?)\):", step.get_text()):
            titles = named[1].split(", ")
            step["data-routes"] = " ".join(id for id in ROUTES if ROUTES[id].title in titles)
