"""Every clause's verdict on the real subject, each twin and each mutant, and what that proves."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from liarlab.core.clause import Clause
from liarlab.core.mutant import Mutant
from liarlab.core.verdict import State, Verdict
from liarlab.text import count, one_line

REAL = "good"  # the id of the row that has no mutant


@dataclass(frozen=True)
class Row:
    """The subject behind some mutants, or behind none, and what each clause says of it."""

    on: tuple[Mutant[Any], ...]
    verdicts: dict[str, Verdict]
    untold: dict[str, str] = field(default_factory=dict)  # each mutant that changed nothing: why
    seen: Any = None  # what was observed, for its contract to show

    def having(self, state: State) -> list[str]:
        return [id for id, verdict in self.verdicts.items() if verdict.state == state]

    @property
    def broken(self) -> list[str]:
        return self.having("fail")

    @property
    def breaks(self) -> str | None:
        """The clause that it is meant to break."""
        return next((mutant.breaks for mutant in self.on if mutant.breaks), None)

    @property
    def kind(self) -> Literal["good", "twin", "mutant"]:
        return "mutant" if self.breaks else "twin" if self.on else "good"


@dataclass(frozen=True)
class Problem:
    """One way in which a matrix falls short. It is about a row, a clause, or the cell of both."""

    kind: Literal["broken", "crashed", "no change", "accused", "missed", "blunt", "untested"]
    row: str | None
    clause: str | None
    sentence: str


@dataclass(frozen=True, repr=False)
class Matrix:
    """True only if the real subject and its twins break no clause, and each clause has a mutant
    that breaks it alone."""

    subject: str  # what is on trial, such as "server"
    clauses: Mapping[str, Clause]
    rows: Mapping[str, Row]
    all_must_pass: bool = False  # "can't tell" is a problem in an honest row

    def __bool__(self) -> bool:
        return not self.problems

    @property
    def problems(self) -> list[Problem]:
        if not self.clauses:
            return [Problem("untested", None, None, "There is no clause, so nothing is proved.")]
        real = list(self._of_row(REAL)) if REAL in self.rows else []
        found = [p for id in self.rows if id != REAL for p in self._of_row(id)]
        found += [p for clause in self.clauses for p in self._of_clause(clause)]
        # A fault of the real subject is reported once. It shows in every other row too, and it
        # may leave other checks unable to tell.
        faulty = [p.clause for p in real]
        if real and (row := self.rows[REAL]).broken:
            real = [p for p in real if p.clause not in row.having("unproven")]
        return real + [p for p in found if p.clause not in faulty]

    def _of_row(self, id: str) -> Iterator[Problem]:
        row = self.rows[id]
        name = f"the real {self.subject}" if row.kind == "good" else id
        crashes = {row.verdicts[clause].evidence: clause for clause in row.having("crashed")}
        # A mutant that crashes does so in every check, and is reported once.
        for clause in crashes.values() if row.on else row.having("crashed"):
            sentence = f"{clause} crashed on {name}: {row.verdicts[clause].evidence}"
            yield Problem("crashed", id, clause, sentence)
        for clause in row.having("unproven") if self.all_must_pass and not row.breaks else ():
            sentence = f"{clause} does not pass on {name}. {row.verdicts[clause].evidence}"
            yield Problem("accused" if row.on else "broken", id, clause, sentence)
        if id in row.untold:
            yield Problem("no change", id, row.breaks, f"{id} {row.untold[id]}.")
        elif row.breaks and row.breaks not in row.broken + row.having("crashed"):
            sentence = f"{id} went uncaught: it does not fail {row.breaks}."
            yield Problem("missed", id, row.breaks, sentence)
        for clause in row.broken:
            if row.kind == "good":
                sentence = f"{name} fails {clause}. {row.verdicts[clause].evidence}"
                yield Problem("broken", id, clause, sentence)
            elif row.kind == "twin":
                yield Problem("accused", id, clause, f"{id} is honest, yet fails {clause}.")
            elif clause != row.breaks:
                yield Problem("blunt", id, clause, f"{id} also fails {clause}.")

    def _of_clause(self, clause: str) -> Iterator[Problem]:
        if not any(row.breaks == clause for row in self.rows.values()):
            yield Problem("untested", None, clause, f"{clause} has no mutant.")
        if not any(row.verdicts[clause] for row in self.rows.values() if not row.breaks):
            sentence = f"{clause} passes on no honest {self.subject}."
            yield Problem("untested", None, clause, sentence)

    @property
    def proved(self) -> str:
        """What it shows, if it has no problem."""
        mutants = sum(row.kind == "mutant" for row in self.rows.values())
        twins = len(self.rows) - mutants - 1
        sizes = f"{count(len(self.clauses), 'clause')}, {count(mutants, 'mutant')}"
        also = f"Nor does any twin ({twins} tried)." if twins else "No twin was tried."
        honest = f"The real {self.subject} breaks no clause. {also}"
        return f"Each clause has a mutant that breaks it alone ({sizes}). {honest}"

    @property
    def not_proved(self) -> dict[str, str]:
        """What each clause's pass on the real subject leaves open."""
        real = self.rows[REAL].verdicts
        return {id: verdict.not_proved for id, verdict in real.items() if verdict}

    def to_json(self) -> dict[str, Any]:
        rows = {
            id: {
                "kind": row.kind,
                "breaks": row.breaks,
                "verdicts": {clause: verdict.state for clause, verdict in row.verdicts.items()},
            }
            for id, row in self.rows.items()
        }
        problems = [asdict(problem) for problem in self.problems]
        about = {"ok": not problems, "problems": problems, "not_proved": self.not_proved}
        return {f"{self.subject}s": rows, **about}

    def __repr__(self) -> str:
        failures = [f"FAILED: {one_line(problem.sentence)}" for problem in self.problems]
        return "\n".join(failures or [f"OK: {self.proved}"])
