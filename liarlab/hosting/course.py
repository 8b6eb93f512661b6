"""The course's lessons, and which of them a browser can run."""

import re
from dataclasses import dataclass
from pathlib import Path

import nbformat

from liarlab.lessons import course_copy
from liarlab.lessons.content import lessons


@dataclass(frozen=True)
class SiteLesson:
    file: str
    title: str
    summary: str  # Markdown

    @property
    def number(self) -> int:
        return int(self.file[:2])

    @property
    def page(self) -> str:
        return Path(self.file).with_suffix(".html").name

    @property
    def in_browser(self) -> bool:
        return lessons()[self.number].in_browser

    @property
    def routes(self) -> list[str]:
        return lessons()[self.number].routes

    @property
    def exercises(self) -> list[str]:
        """The ids of those that are not extra."""
        return [id for id, each in lessons()[self.number].exercises.items() if not each.extra]

    @property
    def run_url(self) -> str:
        return f"run/lab/index.html?path=notebooks/{self.file}"


def read_lessons() -> list[SiteLesson]:
    """A lesson opens with its title, and a paragraph that starts with its minutes."""
    lessons = []
    for path in course_copy.lessons():
        opening = nbformat.read(path, as_version=4).cells[0].source
        title = re.findall(r"(?m)^# (.+)", opening)
        summary = re.findall(r"(?m)^\*\d+ minutes.*", opening)
        # Its links are written for the lesson's own folder, and the front page is elsewhere.
        unlinked = re.sub(r"\[([^]]*)]\([^)]*\)", r"\1", "".join(summary[:1]))
        lessons.append(SiteLesson(path.name, title[0], unlinked))
    return lessons
