"""What a score is: one trial per mutant and per twin, and what they add up to."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from liarlab.display.view import render
from liarlab.text import count
from liarlab.transports.frames import Json

Outcome = Literal["caught", "missed", "not-told", "error", "green", "red"]  # the last two: twins
HEADINGS: dict[Outcome, str] = {
    "missed": "✗ MISSED",
    "error": "✗ ERROR",
    "red": "⚠ POSSIBLE FALSE ALARM",
    "caught": "✓ caught",
    "green": "✓ green on the twin",
    "not-told": "? not told",
}


@dataclass(frozen=True)
class Trial:
    """How the tests did behind one mutant or twin."""

    outcome: Outcome
    breaks: str | None  # the clause that would catch it
    evidence: str
    told: bool = False
    diff: tuple[str, ...] = ()  # the first reply that it changed
    asserts: dict[str, str] = field(default_factory=dict)  # with pytest, red test: its message
    exceptions: dict[str, str] = field(default_factory=dict)  # the same, where no assert failed

    @property
    def by_exception(self) -> bool:
        return bool(self.exceptions) and not self.asserts


@dataclass(frozen=True)
class Row:
    """Trials that read alike are shown once."""

    heading: str
    ids: list[str]
    evidence: str
    diff: tuple[str, ...]


@dataclass(frozen=True, repr=False)
class Score:
    """What `score` found. It is true when a lie was told, and every lie told was caught."""

    mutants: dict[str, Trial]
    twins: dict[str, Trial]
    note: str = ""  # what the score does not cover

    def having(self, outcome: Outcome) -> list[str]:
        return [id for id, each in (self.mutants | self.twins).items() if each.outcome == outcome]

    @property
    def missed(self) -> list[str]:
        return self.having("missed")

    @property
    def exit_code(self) -> int:
        if not any(trial.told for trial in self.mutants.values()):
            return 2
        return int(any(trial.outcome in ("missed", "error") for trial in self.mutants.values()))

    def __bool__(self) -> bool:
        return self.exit_code == 0

    @property
    def summary(self) -> str:
        outcomes = [trial.outcome for trial in self.mutants.values()]
        caught, missed = outcomes.count("caught"), outcomes.count("missed")
        lucky = sum(x.outcome == "caught" and x.by_exception for x in self.mutants.values())
        parts = [
            f"{caught} caught" + f" ({lucky} by an exception)" * bool(lucky),
            f"{missed} missed",
        ]
        if errors := outcomes.count("error"):
            parts.append(count(errors, "error"))
        parts.append(f"{outcomes.count('not-told')} not told")
        if alarms := len(self.having("red")):
            parts.append(count(alarms, "possible false alarm"))
        verdict = ["OK", "FAILED", "NO SCORE, for no lie was told"][self.exit_code]
        return f"{verdict}: {', '.join(parts)}"

    def rows(self, *, worst_first: bool = True) -> Iterator[Row]:
        for outcome, heading in HEADINGS.items() if worst_first else reversed(HEADINGS.items()):
            alike: dict[tuple[str, tuple[str, ...]], list[str]] = {}
            for id in self.having(outcome):
                trial = (self.mutants | self.twins)[id]
                if outcome != "not-told" or id in self.mutants:
                    diff = trial.diff if outcome in ("missed", "red") else ()
                    alike.setdefault((trial.evidence, diff), []).append(id)
            for (evidence, diff), ids in alike.items():
                yield Row(heading, ids, evidence, diff)

    def to_json(self) -> Json:
        def entries(trials: dict[str, Trial]) -> Json:
            keys = "outcome", "breaks", "evidence", "diff", "asserts", "exceptions"
            return {id: {key: getattr(each, key) for key in keys} for id, each in trials.items()}

        return {"mutants": entries(self.mutants), "twins": entries(self.twins)}

    def lines(self, *, worst_first: bool = True) -> Iterator[str]:
        """All but the summary, for 80 columns."""
        for row in self.rows(worst_first=worst_first):
            yield from wrapped(f"{row.heading}: {', '.join(row.ids)}", "")
            for sentence in row.evidence.splitlines():
                yield from wrapped(sentence, "    ")
            yield from (f"      {line}" for line in row.diff)
        yield from wrapped(self.note, "")

    def __repr__(self) -> str:
        return "\n".join([self.summary, *self.lines()])

    def _repr_html_(self) -> str:
        return render("score", score=self)


def wrapped(text: str, indent: str) -> list[str]:
    return textwrap.wrap(
        text, 80, initial_indent=indent, subsequent_indent="    ", break_on_hyphens=False
    )
