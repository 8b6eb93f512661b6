"""The shop's board: the learner's mutants as switches, and the learner's checks as its clauses."""

import inspect
from functools import partial

from liarlab.board.switchboard import picture, switchboard
from liarlab.core.verdict import Verdict
from liarlab.display.view import View
from liarlab.lessons.shop.runs import Answer, Crash, Functions, Watched, failing, row
from liarlab.lessons.shop.tours import differences, tour
from liarlab.text import clip

MOST_LINES = 8


def verdict(said: Answer) -> Verdict:
    if isinstance(said, Crash):
        return Verdict("unproven", f"{'A mutant' if said.in_mutant else 'It'} crashed: {said.what}")
    if said is None:
        return Verdict("unproven", "Your check says None.")
    return Verdict("pass" if said else "fail", f"Your check says {said}.")


def draw(checks: Functions, edits: Functions, on: list[str]) -> View:
    mutants = [Watched(edits[name]) for name in on]
    verdicts = {name: verdict(said) for name, said in row(checks, mutants=mutants).items()}
    seen = tour(mutants=mutants)
    lines = [f"  {seen.trouble}"] if seen.trouble else differences(seen)
    if len(lines) > MOST_LINES:
        lines[MOST_LINES:] = [f"  and {len(lines) - MOST_LINES} more"]
    lines = [clip(line, 100) for line in lines] or ["  No difference on one tour."]
    return picture(on, verdicts, lines, title="Replies", subject="shop")


def board(checks: Functions, edits: Functions) -> View:
    sentences = {
        name: (inspect.getdoc(edit) or "").partition("\n")[0] for name, edit in edits.items()
    }
    return switchboard(
        sentences,
        list(edits)[:1],
        partial(draw, checks, edits),
        lambda name: failing(row(checks, mutants=[Watched(edits[name])])),
    )
