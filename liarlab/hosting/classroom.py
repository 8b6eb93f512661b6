"""Read the progress of many learners from their folders."""

import csv
import io
import os
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from liarlab.lessons.checking.record import FOLDER, Record, solved_in, tries_in
from liarlab.lessons.content import exercises
from liarlab.lessons.content.routes import ROUTE_QUESTION
from liarlab.lessons.notebook_folder import LESSON_FILES, PLACES
from liarlab.text import printable

# What a spreadsheet runs as a formula, or turns into a number, a date or a truth, quoted or not.
NOT_TEXT = re.compile(r"(?i)[=+\-@].*|[\d.][\d .,:/%e+\-]*|true|false")


@dataclass(frozen=True)
class Learner:
    name: str
    has_course: bool
    solved: set[str]
    stuck: dict[str, list[str]]  # the outcomes so far of each exercise that is tried and unsolved
    route: str | None

    def standing(self, id: str) -> str:
        if tries := self.stuck.get(id):
            return f"stuck: {in_tries(len(tries))}, last {tries[-1]}"
        return "solved" if id in self.solved else "not begun"


def in_tries(number: int) -> str:
    return "1 try" if number == 1 else f"{number} tries"


def read_learner(name: str, folder: Path) -> Learner:
    """Raises OSError for a folder that cannot be read, which must not pass for "not begun"."""
    os.scandir(folder).close()
    places = [folder / place for place in PLACES]
    records = [place / FOLDER for place in places if (place / FOLDER).is_dir()]
    solved = {id for record in records for id in solved_in(record)} & exercises().keys()
    stuck = {
        id: tries
        for id in exercises()
        if id not in solved and (tries := [t for each in records for t in tries_in(each, id)])
    }
    has_course = bool(records) or any(any(p.glob(LESSON_FILES)) for p in places)
    routes = [Record(each).answer(ROUTE_QUESTION) for each in records]
    return Learner(on_one_line(name), has_course, solved, stuck, next(filter(None, routes), None))


def named(folders: Iterable[Path]) -> dict[str, Path]:
    """Each folder once, under its own name, or under its whole path if two share that name."""
    whole = list(dict.fromkeys(Path(os.path.normpath(each.absolute())) for each in folders))
    names = [
        next((part for part in reversed(each.parts) if part not in PLACES), each.name)
        for each in whole
    ]
    return {
        name if names.count(name) == 1 else str(each): each
        for name, each in zip(names, whole, strict=True)
    }


def on_one_line(name: str) -> str:
    """Or a folder's name could pass for another learner's row."""
    return printable(name).replace("\n", "\\n")


def holding_up(learners: Sequence[Learner]) -> list[tuple[str, list[Learner]]]:
    """The exercises that someone is stuck on: most people first, and then most tries."""
    stuck = {id: [each for each in learners if id in each.stuck] for id in exercises()}

    def weight(id: str) -> tuple[int, int]:
        return len(stuck[id]), sum(len(each.stuck[id]) for each in stuck[id])

    return [(id, stuck[id]) for id in sorted(stuck, key=weight, reverse=True) if stuck[id]]


def as_csv(learners: Iterable[Learner]) -> str:
    text = io.StringIO()
    rows = csv.writer(text, quoting=csv.QUOTE_ALL)
    rows.writerow(["learner", *exercises()])
    for each in learners:
        guard = "'" if NOT_TEXT.fullmatch(unicodedata.normalize("NFKC", each.name).strip()) else ""
        rows.writerow([guard + each.name, *map(each.standing, exercises())])
    return text.getvalue()
