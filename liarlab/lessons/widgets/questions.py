"""Prediction questions. They live in a data file, so that the cell gives nothing away."""

from typing import Self

from liarlab.display.panel import Panel, Picture, Values
from liarlab.display.view import render
from liarlab.errors import LabError
from liarlab.lessons.checking.record import RECORD
from liarlab.lessons.content import questions


class Prediction(Panel):
    kind = "question"
    recorded = ""

    def __init__(self, id: str) -> None:
        self._id, self._question = id, questions()[id]
        self._choices = {choice["say"]: choice for choice in self._question["choices"]}
        super().__init__({"choice": [*self._choices]}, {"choice": RECORD.answer(id)})

    def draw(self, values: Values) -> Picture:
        chosen, status = values["choice"], ""
        if choice := self._choices.get(chosen):
            status = f"{'Right' if choice.get('right') else 'Not so'}. {choice['why']}"
        lines = [f"Predict: {self._question['ask']}", *(f"  ( ) {say}" for say in self._choices)]
        live, still = (
            render("question", chosen=chosen, still=x, **self._question) for x in (False, True)
        )
        return Picture("\n".join(lines), live, status, still)

    def move(self, changes: Values, *, again: bool = False) -> Self:
        RECORD.add_answer(self._id, changes["choice"])
        return super().move(changes)


def predict(id: str) -> Panel:
    """Ask a question before a cell answers it. Every choice explains itself."""
    if id not in questions():
        raise LabError(f"There is no question {id!r}. The questions are: {', '.join(questions())}.")
    return Prediction(id)
