"""Read the progress of many learners from their folders, or from the files that they hand in."""

import csv
import io
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from liarlab.lessons.checking.checker import Grade
from liarlab.lessons.checking.hand_in import PREFIX, Entries, entries_in, read_handed_in
from liarlab.lessons.checking.record import ANSWERS, FOLDER, TRIES
from liarlab.lessons.content import exercises, questions
from liarlab.lessons.content.routes import ROUTE_QUESTION, ROUTES
from liarlab.lessons.notebook_folder import LESSON_FILES, PLACES
from liarlab.lessons.widgets.quiz import PARTS, is_right, quiz_questions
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
    answers: dict[str, str]  # their first choice, for each prediction and question of the quiz

    def marks(self, part: str) -> list[bool]:
        """Which questions they got right in that part of the quiz, if they finished it."""
        asked = quiz_questions(part)
        marks = [is_right(each, self.answers.get(id)) for id, each in asked.items()]
        return marks if asked.keys() <= self.answers.keys() else []

    def standing(self, id: str) -> str:
        if tries := self.stuck.get(id):
            return f"stuck: {in_tries(len(tries))}, last {tries[-1]}"
        return "solved" if id in self.solved else "not begun"


def in_tries(number: int) -> str:
    return "1 try" if number == 1 else f"{number} tries"


def read_learner(name: str, source: Path) -> Learner:
    """From a folder or a handed-in file. One that cannot be read must not pass for "not begun"."""
    if source.is_file():
        return learner_of(name, True, [read_handed_in(source)])
    os.scandir(source).close()
    places = [source / place for place in PLACES]
    records = [entries_in(place / FOLDER) for place in places if (place / FOLDER).is_dir()]
    return learner_of(name, bool(records) or has_lessons(source), records)


def has_lessons(folder: Path) -> bool:
    return any(any((folder / place).glob(LESSON_FILES)) for place in PLACES)


def learner_of(name: str, has_course: bool, records: Sequence[Entries]) -> Learner:
    """A learner can write anything in a record, so only the course's own words are kept."""

    def lines(file: str, known: Container[str]) -> list[str]:
        return [line for each in records for line in each.get(file, ()) if line in known]

    solved = {id for id in exercises() if any(id in each for each in records)}
    tries = {id: lines(id + TRIES, get_args(Grade)) for id in exercises() if id not in solved}
    asked = questions() | quiz_questions("before") | quiz_questions("after")
    answers = {
        id: given[0]  # a later one was chosen after the explanation
        for id, question in asked.items()
        if (given := lines(id + ANSWERS, [choice["say"] for choice in question["choices"]]))
    }
    route = [None, *lines(ROUTE_QUESTION + ANSWERS, [*ROUTES, "all"])][-1]
    stuck = {id: outcomes for id, outcomes in tries.items() if outcomes}
    return Learner(on_one_line(name), has_course, solved, stuck, route, answers)


def with_handed_in(sources: Iterable[Path]) -> Iterator[Path]:
    """A folder of handed-in files stands for those files."""
    for each in sources:
        files = sorted(each.glob(f"{PREFIX}*.json"))
        yield from files if files and not has_lessons(each) else [each]


def without_repeats(learners: Sequence[Learner]) -> list[Learner]:
    """A second download is named "NAME (1)", and holds all that the first did. Namesakes differ."""

    def name(learner: Learner) -> str:
        return re.sub(r" ?\(\d+\)$", "", learner.name)

    kept: list[Learner] = []
    for each in sorted(learners, key=lambda each: -len(each.solved) - len(each.answers)):
        later = (x for x in kept if name(x) == name(each) and x.solved >= each.solved)
        if not any(x.answers.items() >= each.answers.items() for x in later):
            kept.append(each)
    return [each for each in learners if each in kept]


def wrong_predictions(learners: Sequence[Learner]) -> list[tuple[str, str, int]]:
    """Each question's id, a wrong choice, and how many made it. The commonest come first."""
    wrong = Counter(
        (id, answer)
        for each in learners
        for id, answer in each.answers.items()
        if id in questions() and not is_right(questions()[id], answer)
    )
    return [(id, answer, count) for (id, answer), count in wrong.most_common()]


def named(folders: Iterable[Path]) -> dict[str, Path]:
    """Each folder once, under its own name, or under its whole path if two share that name."""
    whole = list(dict.fromkeys(Path(os.path.normpath(each.absolute())) for each in folders))
    names = [
        each.stem.removeprefix(PREFIX)
        if each.suffix == ".json"
        else next((part for part in reversed(each.parts) if part not in PLACES), each.name)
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
    rows.writerow(["learner", *exercises(), *(f"quiz {part}" for part in PARTS)])
    for each in learners:
        guard = "'" if NOT_TEXT.fullmatch(unicodedata.normalize("NFKC", each.name).strip()) else ""
        scores = [sum(marks) if marks else "not begun" for marks in map(each.marks, PARTS)]
        rows.writerow([guard + each.name, *map(each.standing, exercises()), *scores])
    return text.getvalue()
