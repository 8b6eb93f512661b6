"""The quiz. Its keys stay in the kernel until the answers are in, and the first answers count."""

from functools import cache
from pathlib import Path
from typing import Self

from liarlab.core.data_file import DataFile, Table
from liarlab.display.panel import Panel, Picture, Values
from liarlab.display.view import render
from liarlab.errors import LabError
from liarlab.lessons.checking.record import RECORD
from liarlab.lessons.content.lesson import ID, QUESTION

PARTS = ("before", "after")
QUIZ = {ID: {**QUESTION, "code": str}}


@cache
def quiz_questions(part: str) -> dict[str, Table]:
    file = DataFile(Path(__file__).parents[1] / "content" / "quiz.toml", QUIZ)
    return {id: each for id, each in file.data.items() if id.startswith(f"quiz-{part}-")}


def is_right(question: Table, answer: str | None) -> bool:
    return any(each["say"] == answer and each.get("right") for each in question["choices"])


class Quiz(Panel):
    kind = "quiz"

    def __init__(self, part: str) -> None:
        self._questions = quiz_questions(part)
        options = {id: [x["say"] for x in each["choices"]] for id, each in self._questions.items()}
        super().__init__(options, self._given() or dict.fromkeys(options))

    def _given(self) -> Values:
        answers = {id: RECORD.answer(id) for id in self._questions}
        return answers if all(answers.values()) else {}

    def draw(self, values: Values) -> Picture:
        status, done = "", bool(self._given())
        if done:
            right = sum(is_right(each, values[id]) for id, each in self._questions.items())
            status = f"You got {right} of {len(self._questions)}. {RECORD.trouble}".strip()
        html = render("quiz", questions=self._questions, values=values, done=done, status=status)
        text = status or "Five questions. If they do not show, run `liarlab doctor`."
        return Picture(text, html, status)

    def move(self, changes: Values, *, again: bool = False) -> Self:
        """`again` is the button that ends the quiz."""
        answers = {id: (self.values | changes)[id] for id in self._questions}
        if again and not self._given() and all(answers[x] in self.options[x] for x in answers):
            for id, answer in answers.items():
                RECORD.add_answer(id, answer)
        return super().move(self._given() or answers)


def quiz(part: str) -> Panel:
    """Five questions for "before" the workshop, or five for "after" it."""
    if part not in PARTS:
        raise LabError('Ask for quiz("before") or quiz("after").')
    return Quiz(part)
