"""Find an exercise's judge: a contract's clause, or a function in its lesson's judges.py."""

import copy
import inspect
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from liarlab.contracts.server.clauses import CLAUSES
from liarlab.core.clause import ClauseSet
from liarlab.core.contract import BaseContract
from liarlab.core.front import Interceptor
from liarlab.core.matrix import Row
from liarlab.core.mutant import Mutant
from liarlab.core.verdict import Verdict, kept
from liarlab.errors import LabError
from liarlab.lessons.checking.cases import on_replies, verdict
from liarlab.lessons.checking.checker import (
    Case,
    Outcome,
    Rejected,
    attempt,
    compare_verdicts,
    predicate,
    written,
    written_with_return,
)
from liarlab.lessons.content.lesson import Exercise, judges_in
from liarlab.text import listed


def judged(exercise: Exercise, *answer: object) -> Outcome:
    judge = judge_of(exercise)
    try:
        inspect.signature(judge).bind(*answer)
    except TypeError:
        wanted = ", ".join(inspect.signature(judge).parameters)
        raise LabError(f"Call it as lab.check({exercise.id!r}, {wanted}).") from None
    try:
        return judge(*answer)
    except Rejected as rejection:
        return rejection.outcome


def judge_of(exercise: Exercise) -> Callable[..., Outcome]:
    table, folder = exercise.table, exercise.file.path.parent
    key = "breaks" if "breaks" in table else "clause"
    if key == "breaks" and ("clause" in table or "contract" not in table):
        raise exercise.error("`breaks` goes with a `contract`, and with no `clause`.", key)
    if key not in table:
        name = exercise.id.replace("-", "_")
        judge: Callable[..., Outcome] | None = getattr(judges_in(folder), name, None)
        if not callable(judge):
            raise exercise.error(
                f"{exercise.id} has no judge. Name its `clause` here, "
                f"or write `def {name}(answer)` in judges.py."
            )
        return judge
    contract = None
    if "contract" in table:
        contract = getattr(judges_in(folder), table["contract"], None)
        if not isinstance(contract, BaseContract):
            raise exercise.error(f"judges.py has no contract {table['contract']}.", "contract")
    clause, clauses = table[key], contract.clauses if contract else CLAUSES
    if clause not in clauses:
        problem = f"there is no clause {clause!r}. {clauses.suggestions(clause)}"
        raise exercise.error(problem, key)
    if key == "breaks":
        assert contract
        return partial(as_mutant, contract, clause)
    if contract is None:
        if all(case.want is not False for case in on_replies(partial(verdict, clause))):
            problem = f"no single reply breaks {clause}, so it needs a judge in judges.py."
            raise exercise.error(problem, "clause")
        return lambda answer: predicate(answer, on_replies(partial(verdict, clause)))
    if not any(mutant.breaks == clause for mutant in contract.mutants.values()):
        raise exercise.error(f"{clause} has no mutant, so `return True` would pass.", "clause")
    return partial(on_contract, contract, clause)


def on_contract(contract: BaseContract, clause: str, answer: object) -> Outcome:
    """The check must agree with the clause on the real subject, each mutant and each twin."""
    check = written_with_return(answer)

    def trials() -> Iterator[tuple[Case, Any]]:
        for on in ([], *([mutant] for mutant in contract.mutants.values())):
            name = on[0].id if on else f"the real {contract.subject}"
            ours = contract.run(on, [clause]).verdicts[clause]
            if ours.state != "crashed":  # another clause's lie may leave nothing to read
                about = "".join(f"{mutant.id}: {mutant.sentence}" for mutant in on)
                case = Case(name, (), ours.holds, about)
                yield case, in_place_of(contract, clause, on, partial(attempt, check, name))

    return compare_verdicts(trials())


def behind_own_mutant(contract: BaseContract, answer: object) -> Row:
    """The answer is `edit(reply, body)`. It must change something, and crash nothing."""
    mutant = Mutant("your mutant", "", None, Interceptor(written(answer)))
    row = contract.run([mutant], contract.clauses)
    for id in sorted(row.having("crashed"), key=lambda id: not row.seen[id].trouble):
        evidence = row.verdicts[id].evidence
        if row.seen[id].trouble:
            tip = "Your mutant raised an error. It gets every reply, so pick yours with an `if`."
            raise Rejected("crashed", tip, evidence)
        raise Rejected("wrong", f"Tell a smaller lie: {id} cannot read the reply.", evidence)
    if row.untold:
        raise Rejected("wrong", "Your mutant changes nothing. Edit `reply` or `body` in place.")
    return row


def as_mutant(contract: BaseContract, clause: str, answer: object) -> Outcome:
    """Behind the learner's mutant, this clause must fail, and no other."""
    row = behind_own_mutant(contract, answer)
    sent = "\n".join(contract.difference(row))
    if clause not in row.broken:
        raise Rejected("wrong", f"Behind your mutant, {clause} does not fail.", sent)
    if others := [id for id in row.broken if id != clause]:
        raise Rejected("wrong", f"It breaks {listed(others)} too. Tell a smaller lie.", sent)
    return Outcome("right", f"Your mutant breaks {clause}, and no other clause.", sent)


def in_place_of(contract: BaseContract, clause: str, on: Any, check: Callable[..., Any]) -> Any:
    """What the check returns when the contract runs it as this clause."""
    said: list[Any] = []

    def stand_in(client: Any, *_: Any) -> Verdict:
        try:
            said.append(check(client))
        except Rejected as rejection:  # the contract would turn it into a verdict
            said.append(rejection)
        return kept("")

    changed = copy.copy(contract)
    ours = replace(contract.clauses[clause], predicate=stand_in, rests_on=())
    changed.clauses = ClauseSet({clause: ours})
    changed.run(on, [clause])
    if isinstance(said[-1], Rejected):
        raise said[-1]
    return said[-1]
