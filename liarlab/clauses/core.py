"""What a clause is, and how its verdict is reached."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal

from liarlab.errors import LabError
from liarlab.observation import Contract, Observation
from liarlab.wire.frames import PROTOCOL

Verdict = Literal["pass", "fail", "unproven"]
Rule = Literal["MUST", "SHOULD", "PRACTICE", "HOUSE"]
Experiment = Literal["repeat", "restart", "bare", "call", "other", "change"]
Frame = tuple[str, Any]  # where it was seen, and the part of it that matters


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    evidence: str
    frames: tuple[Frame, ...] = ()  # those that convict
    not_proved: str = ""


class Unproven(Exception):
    """Raised with what is missing, and what would prove the clause."""


def kept(evidence: str) -> Finding:
    return Finding("pass", evidence)


def broken(evidence: str, *frames: Frame) -> Finding:
    return Finding("fail", evidence, frames)


Predicate = Callable[[Observation, Contract], Finding]


@dataclass(frozen=True)
class Clause:
    id: str
    rule: Rule
    claim: str
    cause: str  # the usual reason for a failure
    limit: str  # what a pass leaves open
    predicate: Predicate
    needs: tuple[Experiment, ...]  # beyond one list
    rests_on: str | None
    modern: bool  # means nothing before 2026-07-28

    def judge(self, seen: Observation, contract: Contract) -> Finding:
        try:
            self._require(seen, contract)
            finding = self.predicate(seen, contract)
        except Unproven as gap:
            missing, remedy = gap.args
            return Finding("unproven", missing, not_proved=remedy)
        return replace(finding, not_proved=self.limit) if finding.verdict == "pass" else finding

    def _require(self, seen: Observation, contract: Contract) -> None:
        if self.modern and seen.protocol != PROTOCOL:
            raise Unproven(
                f"The server speaks {seen.protocol}, a legacy revision with no such rule.",
                f"Serve {PROTOCOL}, with server/discover.",
            )
        if self.rule == "HOUSE" and self.id not in contract.house:
            option = "--tools a,b,c" if self.id.startswith("catalog") else "--cacheable"
            raise Unproven("The server does not advertise this.", f"If it should, pass {option}.")
        if self.rests_on:
            ground = CLAUSES[self.rests_on].judge(seen, contract)
            if ground.verdict == "unproven":
                raise Unproven(ground.evidence, ground.not_proved)
            if ground.verdict == "fail":
                raise Unproven(f"It rests on {self.rests_on}.", f"Mend {self.rests_on} first.")


CLAUSES: dict[str, Clause] = {}


def clause(
    rule: Rule,
    *,
    cause: str,
    limit: str,
    needs: tuple[Experiment, ...] = (),
    rests_on: str | None = None,
    modern: bool = False,
) -> Callable[[Predicate], Predicate]:
    """Register a predicate. Its name is the clause's id, and its docstring is the claim."""

    def register(predicate: Predicate) -> Predicate:
        id, claim = predicate.__name__.replace("_", "-"), str(predicate.__doc__)
        CLAUSES[id] = Clause(id, rule, claim, cause, limit, predicate, needs, rests_on, modern)
        return predicate

    return register


def select(ids: Iterable[str]) -> list[Clause]:
    """The named clauses, in the contract's order."""
    wanted = set(ids)
    if unknown := sorted(wanted - CLAUSES.keys()):
        raise LabError(f"There is no clause {unknown[0]!r}. The clauses are: {', '.join(CLAUSES)}.")
    return [clause for clause in CLAUSES.values() if clause.id in wanted]


def judge(seen: Observation, contract: Contract, ids: Iterable[str]) -> dict[str, Finding]:
    return {clause.id: clause.judge(seen, contract) for clause in select(ids)}
