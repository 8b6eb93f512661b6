"""The board of a server's lies: a switch per mutant. Each flip asks a live server again."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any

from liarlab.boards.live import Board
from liarlab.boards.reading import CheckResult, Reading
from liarlab.bundled.judge import flip_bundled
from liarlab.bundled.role import IdOrLie, Role
from liarlab.contracts.server.clauses import EVERY_CLAUSE
from liarlab.contracts.server.survey import clause_ids, seen_of
from liarlab.core.contract import BaseContract
from liarlab.core.learner_code import is_blank
from liarlab.core.matrix import Row
from liarlab.errors import LabError, interruptible
from liarlab.lessons.contrast import ListCheck, contrast, judged, with_stand_ins
from liarlab.lessons.widgets.choices import lies_of, role_of, spread
from liarlab.lessons.widgets.replies import what_differs
from liarlab.lessons.yours import following
from liarlab.liar.choice import own_lie
from liarlab.liar.library import load
from liarlab.liar.mutant import Lie
from liarlab.transports.command import Command
from liarlab.transports.frames import Json
from liarlab.transports.listings import TOOLS, id_on, split_id


def first_page(flip: Row, method: str) -> Json | None:
    return next((page for seen in seen_of(flip.seen, method) for page in seen.first.pages), None)


def methods_of(clauses: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(split_id(id)[1] for id in clauses))


def one_look_at(methods: Iterable[str]) -> list[str]:
    """Clauses that need one list of each method, and no experiment."""
    return [id_on("list-readable", method) for method in methods]


def replies(honest: Row, flip: Row, methods: Sequence[str]) -> list[str]:
    """The diff of each method. Only tools/list by itself goes without a heading."""
    lines = []
    for method in methods:
        if list(methods) != [TOOLS.method]:
            lines.append(f"  — {method} —")
        pairs = zip(seen_of(honest.seen, method), seen_of(flip.seen, method), strict=False)
        lines += [line for pair in pairs for line in what_differs(*pair)] or ["  No reply to show."]
    return lines


class LyingServer(BaseContract):
    """The server's contract, with lies in front of the good server or of someone's own."""

    subject = "server"
    clauses = EVERY_CLAUSE

    def __init__(self, server: Command | None) -> None:
        self.mutants, self.own = load().lies, None
        if server is not None:
            from liarlab.bundled.foreign import foreign  # needs processes, which a browser lacks

            self.own = foreign(server)
        self.judge = self.own.judge if self.own else flip_bundled
        # What each lie is compared with. A board clears it when it looks at the server anew.
        self.honest = cache(lambda twins, looks: self.judge(Role.of(twins), list(looks)))

    def run(self, on: Sequence[Any], clauses: Iterable[str]) -> Row:
        clauses = list(clauses)
        looks = one_look_at(lie.listing.method for lie in on)
        row = self.judge(role_of(on), clauses + looks)
        untold = {id: f"cannot be told to this server: {why}" for id, why in row.untold.items()}
        for lie in on:
            if lie.breaks and is_blank(lie.edit):
                untold[lie.id] = "is not written yet, so it tells no lie"
        return Row(tuple(on), {id: row.verdicts[id] for id in clauses}, untold, row.seen)

    def difference(self, row: Row) -> list[str]:
        lies: Sequence[Any] = row.on
        methods = list(dict.fromkeys(lie.listing.method for lie in lies))
        methods = methods or methods_of(row.verdicts)[:1]
        # A lie about page two shows best beside an honest server that has pages too.
        bases = [lie.base for lie in lies if lie.breaks and lie.base]
        paging = [base for base in bases if split_id(base)[0] == "paged"]
        return replies(self.honest(tuple(paging), tuple(one_look_at(methods))), row, methods)

    def clauses_of(self, lie: Lie) -> list[str]:
        """The clause that it names. If it names none, those that it is found to break."""
        if lie.breaks is None or lie.breaks in EVERY_CLAUSE:
            return [lie.breaks] if lie.breaks else []
        every = [id for id in EVERY_CLAUSE if split_id(id)[1] == lie.listing.method]
        already = self.run([], every).broken
        with suppress(LabError):  # it may crash: its switch will say so
            return [id for id in self.run([lie], every).broken if id not in already]
        return []


class ServerBoard(Board):
    """Its switches and checks may be the learner's functions, which it follows as they change."""

    contract: LyingServer

    def __init__(
        self,
        server: Command | None,
        chosen: Mapping[IdOrLie, Lie],
        on: Iterable[str],
        checks: Mapping[str, ListCheck],
        or_checker: ListCheck | None,
    ) -> None:
        self._own_lies = {lie.id: following(x) for x, lie in chosen.items() if callable(x)}
        self._checks = {id: following(check) for id, check in checks.items()}
        self._or_checker = following(or_checker) if or_checker else None
        lies = list({lie.id: lie for lie in chosen.values()}.values())
        has_worse = {lie.id for lie in lies} > set(load().worse)
        presets = {"The lies of worse": load().worse} if has_worse else None
        super().__init__(LyingServer(server), lies, on=on, presets=presets)

    def sources(self) -> list[object]:
        files = self.contract.own.edited_at() if self.contract.own else []
        return [*(latest() for latest in self._own_lies.values()), *files]

    def renew(self) -> None:
        self.contract.honest.cache_clear()
        if self.contract.own:
            self.contract.own.close()
        for id, latest in self._own_lies.items():
            self.switches[id] = replace(own_lie(latest()), id=id)
        lies: Iterable[Any] = self.switches.values()
        wanted = [*self._checks, *(id for lie in lies for id in self.contract.clauses_of(lie))]
        self.clauses = clause_ids(wanted or [str(load().find(id).breaks) for id in load().worse])
        super().renew()

    def checks(self, row: Row) -> list[CheckResult]:
        def given(ours: CheckResult) -> CheckResult:
            id, method = ours.clause, split_id(ours.clause)[1]
            good, liar = (
                (first_page(each, method), each.verdicts[id]) for each in (self.real, row)
            )
            lying = any(lie.breaks for lie in row.on)
            return judged(self._checks[id](), ours, good, liar, lying=lying)

        return [given(x) if x.clause in self._checks else x for x in super().checks(row)]

    def read(self, row: Row) -> Reading:
        if self._or_checker is None:
            reading = super().read(row)
            return replace(reading, tests=[with_stand_ins(reading.tests[0], reading.checks)])
        good, liar = (first_page(each, methods_of(row.verdicts)[0]) for each in (self.real, row))
        return contrast(self._or_checker(), good, liar, self.checks(row), row.broken)


@interruptible
def board(
    mutants: Iterable[IdOrLie] | IdOrLie,
    *,
    on: Iterable[IdOrLie] | IdOrLie = (),
    or_checker: ListCheck | None = None,
    checks: Mapping[str, ListCheck] | None = None,
    server: Command | None = None,
) -> Board:
    """Switches for `mutants`, ids or functions, and the verdicts of the clauses that they break.

    With `or_checker`, it also runs both kinds of contrast test, with this server as the liar.
    `checks` maps clause ids to the learner's own predicates. `server` is a command or a URL to
    put the lies in front of, in place of the good server. None of its tools is ever called.
    """
    mutants, on = spread(mutants), spread(on)
    checks = {clause_ids([id])[0]: check for id, check in (checks or {}).items()}
    chosen = lies_of([*mutants, *on])
    if not (checks or any(lie.breaks for lie in chosen.values())):
        raise LabError('A board needs at least one mutant, as in board(["no-ttl"]).')
    return ServerBoard(server, chosen, [chosen[choice].id for choice in on], checks, or_checker)
