"""What a clause is, and how its verdict is reached."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeVar

from liarlab.core.verdict import Unproven, Verdict
from liarlab.errors import LabError

Rule = Literal["MUST", "SHOULD", "PRACTICE", "HOUSE"]
Predicate = Callable[..., Verdict]


def id_of(function: Callable[..., Any]) -> str:
    """A clause or a mutant is named after its function."""
    return function.__name__.replace("_", "-")


@dataclass(frozen=True)
class Clause:
    id: str
    claim: str
    predicate: Predicate
    rule: Rule = "HOUSE"
    cause: str = ""  # the usual reason for a failure
    limit: str = ""  # what a pass leaves open
    needs: tuple[str, ...] = ()  # the experiments that must run for it
    rests_on: "tuple[Clause, ...]" = ()  # it is unproven unless all of these pass

    def judge(self, *seen: Any) -> Verdict:
        try:
            self.check_that_it_applies(*seen)
            verdict = self.predicate(*seen)
        except Unproven as gap:
            missing, remedy = gap.args
            return Verdict("unproven", missing, not_proved=remedy)
        return replace(verdict, not_proved=self.limit) if verdict else verdict

    def check_that_it_applies(self, *seen: Any) -> None:
        for clause in self.rests_on:
            ground = clause.judge(*seen)
            if ground.state == "unproven":
                raise Unproven(ground.evidence, ground.not_proved)
            if not ground:
                raise Unproven(f"It rests on {clause.id}.", f"Mend {clause.id} first.")


AnyClause = TypeVar("AnyClause", bound=Clause)


class ClauseSet(dict[str, AnyClause]):
    """All the clauses of one contract, by id, in the order in which they were written."""

    kind: Callable[..., Any] = Clause

    def clause(
        self, rule: Rule, *, rests_on: tuple[str, ...] = (), **details: Any
    ) -> Callable[[Predicate], Predicate]:
        """Add a predicate. Its name is the clause's id, and its docstring is the claim."""

        def add(predicate: Predicate) -> Predicate:
            id, claim = id_of(predicate), str(predicate.__doc__)
            grounds = tuple(self[ground] for ground in rests_on)
            self[id] = self.kind(id, claim, predicate, rule, rests_on=grounds, **details)
            return predicate

        return add

    def select(self, ids: Iterable[str]) -> list[AnyClause]:
        """The named clauses, in the contract's order."""
        wanted = set(ids)
        if unknown := sorted(wanted - self.keys()):
            raise LabError(f"There is no clause {unknown[0]!r}. {self.suggestions(unknown[0])}")
        return [clause for clause in self.values() if clause.id in wanted]

    def suggestions(self, unknown: str) -> str:
        return f"The clauses are: {', '.join(self)}."

    def judge(self, ids: Iterable[str], *seen: Any) -> dict[str, Verdict]:
        return {clause.id: clause.judge(*seen) for clause in self.select(ids)}
