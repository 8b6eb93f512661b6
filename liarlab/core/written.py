"""A contract whose clauses, mutants and twins are plain functions, added by decorators."""

import copy
import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Self, get_args

from liarlab.core.clause import Clause, ClauseSet, Rule
from liarlab.core.contract import BaseContract
from liarlab.core.diff import reply_diff
from liarlab.core.front import Front, Interceptor, Subject
from liarlab.core.guard import Crash, guarded, read_answer
from liarlab.core.learner_code import Function
from liarlab.core.matrix import REAL, Matrix, Row
from liarlab.core.mutant import Mutant, sentence_of
from liarlab.core.naming import Namer
from liarlab.core.verdict import Verdict
from liarlab.errors import LabError, ProbeError
from liarlab.text import Scrub, count, listed

NO_CHANGE = "changed nothing in any request or reply of the checks"
SAYS_NONE = "The check says None: it cannot tell, or it has no `return`."
NO_REQUEST = "it made no request with the client that it was given"
CHANGED_ITS_MIND = (
    "it gave two different answers in two runs. It may be flaky, or depend on data that an "
    "earlier run changed: see reset=."
)


class WrittenContract(BaseContract):
    mutants: dict[str, Mutant[Interceptor]]
    all_must_pass = True

    def __init__(self, target: Subject, reset: Function | None = None) -> None:
        self.target, self.subject, self._reset = target, target.noun, reset
        self.clauses, self.mutants = ClauseSet[Clause](), {}
        self._names = Namer()

    def clause(
        self,
        check: Function | None = None,
        /,
        *,
        id: str = "",
        rule: Rule = "HOUSE",
        leaves_open: str = "",
    ) -> Any:
        """Add `check(client)`, which says True, False, or None for "can't tell"."""
        if rule not in get_args(Rule):
            raise LabError(f"rule={rule!r} is none of: {', '.join(get_args(Rule))}.")
        if check is None:
            return partial(self.clause, id=id, rule=rule, leaves_open=leaves_open)
        id = self._names.give("clause", check, id)
        predicate = partial(verdict_of, check)
        self.clauses[id] = Clause(id, sentence_of(check), predicate, rule, limit=leaves_open)
        return check

    def mutant(
        self,
        edit: Function | None = None,
        /,
        *,
        breaks: str | Function = "",
        id: str = "",
        around: bool = False,
    ) -> Any:
        """Add `edit(reply, body)`, or with `around`, `call(request, send)`, as a clause's lie."""
        if not breaks:
            raise LabError('Say which clause the mutant breaks, as in mutant(breaks="a-clause").')
        clause = self._names.of(breaks) if callable(breaks) else breaks
        clause = clause if clause in self.clauses else clause.replace("_", "-")
        self.clauses.select([clause])  # so that a slip shows at the line that made it
        add = partial(self._add, clause, id, around)
        return add if edit is None else add(edit)

    def twin(self, edit: Function | None = None, /, *, id: str = "", around: bool = False) -> Any:
        """As `mutant`, for a difference that breaks no clause."""
        add = partial(self._add, None, id, around)
        return add if edit is None else add(edit)

    def _add(self, breaks: str | None, id: str, around: bool, edit: Function) -> Function:
        if (id := self._names.give("mutant or twin", edit, id)) == REAL:
            raise LabError(f"{REAL!r} is the id of the real {self.subject}. Choose another name.")
        if not around and "send" in inspect.signature(edit).parameters:
            raise LabError(f"{id} takes `send`, so its decorator needs around=True.")
        self.mutants[id] = Mutant(id, sentence_of(edit), breaks, Interceptor(edit, around))
        return edit

    def __or__(self, other: Self) -> Self:
        """The clauses and mutants of both, on this contract's subject."""
        for ours, theirs in ((self.clauses, other.clauses), (self.mutants, other.mutants)):
            if shared := sorted(ours.keys() & theirs.keys()):
                raise LabError(f"Both contracts have {listed(shared)}. Rename one of each pair.")
        both = copy.copy(self)
        both._names = self._names | other._names
        both.clauses = ClauseSet(self.clauses | other.clauses)
        both.mutants = self.mutants | other.mutants
        return both

    def __repr__(self) -> str:
        return f"<contract: {listed(self.clauses)}>"

    def run(self, on: Sequence[Mutant[Any]], clauses: Iterable[str]) -> Row:
        fronts = {clause.id: Front(self.target, on) for clause in self.clauses.select(clauses)}
        verdicts = {id: self._judge(self.clauses[id], front) for id, front in fronts.items()}
        busy = any(front.trouble for front in fronts.values())
        told = {id for front in fronts.values() for id in front.altered}
        untold = {mutant.id: NO_CHANGE for mutant in on if not (busy or mutant.id in told)}
        return Row(tuple(on), verdicts, untold, fronts)

    def _judge(self, clause: Clause, front: Front) -> Verdict:
        scrub = self.target.scrub
        if self._reset:
            with self.target.client(Front(self.target)) as client:
                try:
                    guarded(self._reset, client, scrub=scrub)
                except Crash as crash:
                    raise LabError(f"reset failed: {crash}") from None
        with self.target.client(front) as client:
            verdict = clause.judge(client, scrub)
        if isinstance(front.trouble, ProbeError):
            raise front.trouble
        if front.trouble:
            verdict = Verdict("crashed", str(front.trouble))
        elif verdict and not front.requests:
            verdict = Verdict("unproven", f"It says True, but {NO_REQUEST}.")
        elif verdict and not verdict.not_proved:
            asked = listed(dict.fromkeys(each.partition("?")[0] for each in front.requests), 3)
            made = count(len(front.requests), "request")
            verdict = replace(verdict, not_proved=f"anything beyond its {made}: {asked}")
        return Verdict(verdict.state, scrub(verdict.evidence), (), scrub(verdict.not_proved))

    def difference(self, row: Row) -> list[str]:
        """For each mutant, the first reply that it changed, in a broken clause's run if any."""
        fronts: list[Front] = [row.seen[id] for id in (*row.broken, *row.seen)]
        lines = []
        for mutant in row.on:
            for change in [x for front in fronts for x in front.altered.get(mutant.id, ())][:1]:
                lines.append(f"  {self.target.scrub(change.request)}")
                lines += reply_diff(change.real, change.told, self.target.scrub)
        return lines

    def matrix(self, step: Callable[[str], None] = lambda _: None) -> Matrix:
        """Each catch, and then each pass on the real subject, counts only if it happens again."""
        matrix = super().matrix(step)
        for row in reversed(list(matrix.rows.values())):
            wanted = [id for id in row.broken if id == row.breaks] if row.on else row.having("pass")
            for id, again in self.run(row.on, wanted).verdicts.items():
                if again.state != row.verdicts[id].state:
                    row.verdicts[id] = Verdict("crashed", CHANGED_ITS_MIND)
        return matrix


def verdict_of(check: Function, client: object, scrub: Scrub) -> Verdict:
    try:
        said = read_answer(guarded(check, client, patience=3, scrub=scrub), scrub)
    except Crash as crash:
        return Verdict("crashed", str(crash))
    if said is None:
        return Verdict("unproven", SAYS_NONE)
    return Verdict("pass" if said else "fail", f"The check says {said}.")
