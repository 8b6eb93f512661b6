"""A switch for each mutant. Each flip runs the contract again, and shows how the lie travels."""

import sys
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from liarlab.boards.reading import CheckResult, Reading, Signal, conclusion_of, having, signal_of
from liarlab.core.contract import BaseContract
from liarlab.core.diff import folded
from liarlab.core.matrix import Row
from liarlab.core.mutant import Mutant
from liarlab.display.panel import Panel, Picture, Values
from liarlab.display.view import render
from liarlab.errors import LabError
from liarlab.text import clip, count, listed, printable

MOST_IN_ANY_MIX = 6  # with more switches, a recording holds each alone, and the presets


class Board(Panel):
    """`on` has the ids of the switches that start on. By default, every clause is judged."""

    kind = "board"
    styles = ("board.css",)

    def __init__(
        self,
        contract: BaseContract,
        switches: Sequence[Mutant[Any]],
        *,
        on: Iterable[str] = (),
        clauses: Iterable[str] | None = None,
        presets: Mapping[str, Collection[str]] | None = None,
    ) -> None:
        self.contract, self.switches = contract, {mutant.id: mutant for mutant in switches}
        self.clauses = None if clauses is None else list(clauses)
        lies = [mutant.id for mutant in switches if mutant.breaks]
        named = {"All honest": (), **(presets or {"Every lie": lies})} if switches else {}
        self.presets = {name: self.only(ids) for name, ids in named.items()}
        if len(switches) > MOST_IN_ANY_MIX:
            self.recorded += " It plays one switch at a time."
        self.renew()
        super().__init__(dict.fromkeys(self.switches, (False, True)), self.only(list(on)))

    def only(self, ids: Collection[str]) -> Values:
        return {id: id in ids for id in self.switches}

    def sources(self) -> list[object]:
        """What a learner may have edited since the last flip."""
        return [*self.contract.mutants.values(), *self.contract.clauses.values()]

    def renew(self) -> None:
        """Find what is broken with no lie on, and what each switch breaks by itself."""
        sources = self.sources()
        self.switches = {id: self.contract.mutants.get(id, x) for id, x in self.switches.items()}
        self.real = self.run([])
        self.alone = {id: self.broken_by(mutant) for id, mutant in self.switches.items()}
        self._sources = sources

    def run(self, on: Sequence[Mutant[Any]]) -> Row:
        return self.contract.run(on, self.clauses or list(self.contract.clauses))

    def broken_by(self, mutant: Mutant[Any]) -> list[str]:
        try:
            return [id for id in self.run([mutant]).broken if id not in self.real.broken]
        except LabError:  # it may be the learner's own, and crash: its switch will say so
            return []

    def draw(self, values: Values) -> Picture:
        if self.sources() != self._sources:
            self.renew()
        on = [mutant for id, mutant in self.switches.items() if values[id]]
        row = self.run(on) if self.switches else self.real
        reading, notes = self.read(row), [printable(note) for note in self.notes(row)]
        alone = [
            f"Alone, {id} breaks {', '.join(x) or 'no clause'}." for id, x in self.alone.items()
        ]
        told = [mutant.id for mutant in lies_told(row)]
        html = render(
            "board",
            subject=self.contract.subject,
            switches=list(self.switches.values()),
            on=on,
            told=["lie" if id in told else "" for id in self.switches],
            lines=folded(self.contract.difference(row)),
            reading=reading,
            claims={id: self.contract.clauses[id].claim for id in row.verdicts},
            notes=notes,
            alone=alone,
            presets=self.presets,
        )
        text = [f"{self.heading(row)} Broken: {listed(row.broken, len(row.verdicts))}."]
        for check in reading.checks:
            whose = f" ({tag})" if (tag := reading.tag(check)) else ""
            text.append(f"  {check.clause}{whose}: {check.outcome.mark}")
        text += [*notes, *(f"{test.name}: {test.headline}. {test.why}" for test in reading.tests)]
        verdicts = " ".join(f"{test.name}: {test.mark[2:]}." for test in reading.tests)
        return Picture("\n".join([*text, *alone]), html, f"{reading.title} {verdicts}")

    def heading(self, row: Row) -> str:
        names = [mutant.id if mutant.breaks else f"{mutant.id} (a twin)" for mutant in row.on]
        return f"Switched on: {listed(names, len(names))}."

    def title(self, row: Row) -> str:
        lies, twins = lies_told(row), [mutant for mutant in row.on if not mutant.breaks]
        tells = count(len(lies), "lie") if lies else "no lie"
        differs = f", and differs in {count(len(twins), 'honest way')}" if twins else ""
        return f"The {self.contract.subject} tells {tells}{differs}."

    def checks(self, row: Row) -> list[CheckResult]:
        lies = lies_told(row)
        # Where a lie is caught by itself, another lie is hiding it, and the check is not to blame.
        aimed_at = [lie.breaks for lie in lies if lie.breaks not in self.alone[lie.id]]
        has_mutant = [mutant.breaks for mutant in self.contract.mutants.values()]
        has_mutant += [clause for broken in self.alone.values() for clause in broken]
        checks = []
        for id, verdict in row.verdicts.items():
            faulty = id in self.real.broken
            signal = signal_of(verdict, lying=bool(lies), aimed_at=id in aimed_at, faulty=faulty)
            if signal is Signal.PASSES and id not in has_mutant:
                signal = Signal.UNTESTED
            checks.append(CheckResult(id, signal, printable(clip(verdict.evidence, 400))))
        return checks

    def read(self, row: Row) -> Reading:
        checks = self.checks(row)
        caught = set(having(checks, Signal.CATCHES))
        unnoticed = [x.id for x in row.on if x.breaks and caught.isdisjoint(self.alone[x.id])]
        return Reading(self.title(row), checks, [conclusion_of(checks, unnoticed)])

    def notes(self, row: Row) -> list[str]:
        """Why a switch that is on trips no check, where one would expect it to."""
        notes = [f"{id} {why}." for id, why in row.untold.items()]
        for mutant in lies_told(row):
            lost = [clause for clause in self.alone[mutant.id] if clause not in row.broken]
            if lost and (others := [other.id for other in row.on if other is not mutant]):
                hidden = f"Beside {listed(others, 3)}, its lie is cancelled or hidden."
                notes.append(f"Alone, {mutant.id} breaks {listed(lost)}. {hidden}")
        if self.switches and (own := self.real.broken):
            subject = self.contract.subject
            notes.append(f"With no lie on, this {subject} breaks {listed(own)} by itself.")
        return notes

    def settings(self) -> Iterable[Values]:
        if len(self.switches) <= MOST_IN_ANY_MIX:
            return super().settings()
        return [*self.presets.values(), *(self.only([id]) for id in self.switches)]


class NotebookBoard(Board):
    """Follows the notebook's variable, since running a contract's cell again makes a new one."""

    def __init__(self, contract: BaseContract, on: Iterable[str]) -> None:
        self._notebook = vars(sys.modules["__main__"])
        names = (name for name, value in self._notebook.items() if value is contract)
        self._name = next((name for name in names if not name.startswith("_")), "")
        super().__init__(contract, list(contract.mutants.values()), on=on)

    def sources(self) -> list[object]:
        if isinstance(latest := self._notebook.get(self._name), BaseContract):
            self.contract = latest
        if gone := [id for id in self.switches if id not in self.contract.mutants]:
            raise LabError(f"{self._name} no longer has {listed(gone)}. Run this cell again.")
        return super().sources()


def lies_told(row: Row) -> list[Mutant[Any]]:
    return [mutant for mutant in row.on if mutant.breaks and mutant.id not in row.untold]
