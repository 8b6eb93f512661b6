"""Prediction questions. They live in a data file, so that the cell gives nothing away."""

import tomllib
from functools import cache
from typing import Any

import ipywidgets as widgets

from liarlab.errors import LabError
from liarlab.paths import PACKAGE
from liarlab.views.page import Panel, View, render


@cache
def questions() -> dict[str, Any]:
    return tomllib.loads((PACKAGE / "exercises" / "questions.toml").read_text(encoding="utf-8"))


def predict(id: str) -> View:
    """Ask a question before a cell answers it. Every choice explains itself."""
    if id not in questions():
        raise LabError(f"There is no question {id!r}. The questions are: {', '.join(questions())}.")
    question = questions()[id]
    choices = {choice["say"]: choice for choice in question["choices"]}
    radio = widgets.RadioButtons(options=list(choices), value=None, layout={"width": "auto"})
    panel = Panel(lambda: View("", render("answer", choice=choices.get(radio.value))), [radio])
    heading = widgets.HTML(render("question", ask=question["ask"], choices=[]))
    text = "\n".join([f"Predict: {question['ask']}", *(f"  ( ) {say}" for say in choices)])
    box = widgets.VBox([heading, radio, panel.area]).add_class("liarlab-question")
    return View(text, render("question", **question), box)
