"""Test a judge as the course would: hand it the solution, changed in every small way.

A mutant that it accepts must be a right answer too, and `survivors` in lesson.toml must say why.
"""

import ast
import warnings
from dataclasses import dataclass

from liarlab.core.guard import Crash
from liarlab.lessons.authoring.code_mutants import mutants
from liarlab.lessons.authoring.solutions import Solution

ACCEPTED = "accepted"


@dataclass(frozen=True)
class MutantRuns:
    """True if the judge accepted just the mutants that lesson.toml explains."""

    states: list[tuple[str, str]]  # each mutant's name, and "accepted" or the state of its refusal
    explained: set[str]

    def __bool__(self) -> bool:
        return not self.surprises

    def having(self, state: str) -> list[str]:
        return [name for name, got in self.states if got == state]

    @property
    def surprises(self) -> list[str]:
        accepted = set(self.having(ACCEPTED))
        return [
            *(f"accepted, and not explained: {name}" for name in sorted(accepted - self.explained)),
            *(f"explained, yet not accepted: {name}" for name in sorted(self.explained - accepted)),
        ]


def mutate(solution: Solution) -> MutantRuns:
    """If the judge refuses the solution itself, its refusal of the mutants would prove nothing."""
    parts, exercise = solution.parts, solution.exercise
    if not (outcome := solution.outcome(*parts)):
        raise exercise.error(f"the solution of {exercise.id} is refused. {outcome.sentence}")
    states = [
        (name_of(mutant, part), state_of(solution, *parts[:place], mutant, *parts[place + 1 :]))
        for place, part in enumerate(parts)
        for mutant in mutants(part)
    ]
    reasons = exercise.table.get("survivors", [])
    return MutantRuns(states, {name for reason in reasons for name in reason["mutants"]})


def name_of(mutant: str, original: str) -> str:
    """The line that it brings in, or else the one that it takes out."""
    pairs = zip(ast.unparse(ast.parse(original)).splitlines(), mutant.splitlines(), strict=False)
    was, now = next((was.strip(), now.strip()) for was, now in pairs if was != now)
    return f"without: {was}" if now == "pass" else now


def state_of(solution: Solution, *parts: str) -> str:
    try:
        with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
            outcome = solution.outcome(*parts)
    except (Crash, SyntaxError):  # the cell fails before it comes to its check
        return "crashed"
    return ACCEPTED if outcome else outcome.state
