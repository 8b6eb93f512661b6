"""Mend what Markdown leaves hard to use by keyboard, by screen reader or on a phone."""

from bs4 import BeautifulSoup

from liarlab.hosting.links import HEADINGS


def make_accessible(body: BeautifulSoup) -> None:
    # What is too wide scrolls by itself, and takes the focus so that arrow keys can scroll it.
    for table in body.select("table:not(.liarlab table)"):
        table.wrap(body.new_tag("div", attrs={"class": "scrolls", "tabindex": "0"}))
    for code in body.select("pre"):
        code["tabindex"] = "0"

    # Markdown has no table without a row of headers, so an empty one names nothing.
    for header in body.select("th"):
        if not header.get_text().strip():
            header.name = "td"

    # An exercise has a heading of level 3, even before a lesson's first section.
    level = 0
    for heading in body.find_all(HEADINGS):
        level = min(int(heading.name[1]), level + 1)
        heading.name = f"h{level}"
