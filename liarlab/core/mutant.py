"""What a mutant is: one small change to a subject, which breaks one clause."""

import inspect
from dataclasses import dataclass
from typing import Generic, TypeVar

Edits = TypeVar("Edits")


@dataclass(frozen=True, eq=False)
class Mutant(Generic[Edits]):
    """A mutant that breaks nothing is a twin: an honest difference, which no clause may accuse."""

    id: str
    sentence: str
    breaks: str | None
    edits: Edits  # the change itself, in the form that its contract knows how to apply


def sentence_of(code: object) -> str:
    """The first line of its docstring."""
    return (inspect.getdoc(code) or "").partition("\n")[0]
