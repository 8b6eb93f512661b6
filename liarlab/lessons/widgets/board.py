"""The board of a server's lies: a switch per mutant. Each flip asks a live server again."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from liarlab.board.switchboard import picture, switchboard
from liarlab.bundled.judge import flip_bundled
from liarlab.bundled.role import Choice, Role
from liarlab.contracts.server.clauses import EVERY_CLAUSE
from liarlab.contracts.server.survey import clause_ids, seen_of
from liarlab.core.learner_code import is_blank
from liarlab.core.matrix import Row
from liarlab.display.view import View
from liarlab.errors import LabError, interruptible
from liarlab.lessons.contrast import (
    Answer,
    Check,
    Conclusion,
    answer_of,
    or_conclusion,
    per_clause_conclusion,
    remark_on,
)
from liarlab.lessons.widgets.choices import lies_of, role_of, spread
from liarlab.lessons.widgets.replies import what_differs
from liarlab.liar.library import load
from liarlab.liar.mutant import Lie
from liarlab.text import listed
from liarlab.transports.command import Command
from liarlab.transports.frames import Json
from liarlab.transports.listings import TOOLS, id_on, split_id

Judge = Callable[[Role, list[str]], Row]
NOTHING_TO_CHECK = "got no result to check"


def first_page(flip: Row, method: str) -> Json | None:
    return next((page for seen in seen_of(flip.seen, method) for page in seen.first.pages), None)


def methods_of(clauses: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(split_id(id)[1] for id in clauses))


def one_look_at(methods: Iterable[str]) -> list[str]:
    """Clauses that need one list of each method, and no experiment."""
    return [id_on("list-readable", method) for method in methods]


def added_by(judge: Judge, lie: Lie, clauses: list[str], already: Sequence[str]) -> list[str]:
    """The clauses that this lie breaks by itself, beyond those that are `already` broken."""
    try:
        return [id for id in judge(role_of([lie]), clauses).broken if id not in already]
    except LabError:  # it may be the learner's own, and crash: its switch will say so
        return []


def clauses_for(judge: Judge, lies: Iterable[Lie], checked: Iterable[str]) -> list[str]:
    wanted = [*checked]
    for lie in lies:
        if lie.breaks and lie.breaks in EVERY_CLAUSE:
            wanted.append(lie.breaks)
        elif lie.breaks:  # the learner's own: see what it breaks
            every = [id for id in EVERY_CLAUSE if split_id(id)[1] == lie.listing.method]
            wanted += added_by(judge, lie, every, judge(Role(), every).broken)
    return clause_ids(wanted or [str(load().find(id).breaks) for id in load().worse])


@dataclass(frozen=True)
class Board:
    judge: Judge
    honest: Callable[[tuple[str, ...], tuple[str, ...]], Row]  # from twins and clauses
    lies: Mapping[str, Lie]
    clauses: list[str]
    already: list[str]  # the clauses that the server breaks with no lie on
    alone: Mapping[str, list[str]]  # those that each lie adds by itself
    or_checker: Check | None
    checks: Mapping[str, Check]

    def draw(self, on: list[str]) -> View:
        lies = [self.lies[id] for id in on]
        methods = list(dict.fromkeys(lie.listing.method for lie in lies))
        methods = methods or methods_of(self.clauses)[:1]
        unjudged = [method for method in methods if method not in methods_of(self.clauses)]
        flip = self.judge(role_of(lies), self.clauses + one_look_at(unjudged))
        # A lie about page two shows best beside an honest server that has pages too.
        bases = [lie.base for lie in lies if lie.breaks and lie.base]
        paging = tuple(base for base in bases if split_id(base)[0] == "paged")
        looks = tuple(one_look_at([*methods, *methods_of(self.clauses)]))
        honest = self.honest(paging, looks)
        good = self.honest((), looks) if paging and (self.checks or self.or_checker) else honest
        yours = self.answers(good, flip)
        remarks = {id: remark_on(yours[id][1], flip.verdicts[id]) for id in yours}
        notes = [note for id in on if (note := self.note_on(id, on, flip))]
        if self.already:
            notes.append(f"With no lie on, this server breaks {listed(self.already)} by itself.")
        return picture(
            on,
            flip.verdicts,
            replies(honest, flip, methods),
            yours=remarks,
            conclusions=self.conclusions(good, flip, yours),
            notes=notes,
        )

    def answers(self, good: Row, liar: Row) -> dict[str, tuple[Answer, Answer]]:
        """What each of the learner's checks says of the good server's reply and the liar's."""

        def answer(id: str, flip: Row) -> Answer:
            page = first_page(flip, split_id(id)[1])
            return NOTHING_TO_CHECK if page is None else answer_of(self.checks[id], page)

        return {id: (answer(id, good), answer(id, liar)) for id in self.checks}

    def conclusions(
        self, good: Row, liar: Row, yours: Mapping[str, tuple[Answer, Answer]]
    ) -> dict[str, Conclusion]:
        honest, lying = (first_page(flip, methods_of(self.clauses)[0]) for flip in (good, liar))
        if self.or_checker is None or honest is None or lying is None:
            return {}
        return {
            "OR checker": or_conclusion(self.or_checker, honest, lying),
            "Per-clause checker": per_clause_conclusion(liar.verdicts, yours),
        }

    def note_on(self, id: str, on: Sequence[str], flip: Row) -> str | None:
        """Why a switch that is on turns no clause red, where the learner would expect it to."""
        lie = self.lies[id]
        lost = [clause for clause in self.alone[id] if clause not in flip.broken]
        if lost and len(on) > 1:
            others = listed((each for each in on if each != id), 3)
            hidden = f"Beside {others}, its lie is cancelled or hidden."
            return f"Alone, {id} breaks {listed(lost)}. {hidden}"
        if lie.breaks and is_blank(lie.edit):
            return f"{id} is not written yet, so it tells no lie."
        if id in flip.untold:
            return f"{id} cannot be told to this server: {flip.untold[id]}."
        if lie.breaks and not self.alone[id] and lie.breaks not in self.already:
            return f"No clause here notices {id}."
        return None


def replies(honest: Row, flip: Row, methods: Sequence[str]) -> list[str]:
    """The diff of each method. Only tools/list by itself goes without a heading."""
    lines = []
    for method in methods:
        lines += [f"  — {method} —"] * (list(methods) != [TOOLS.method])
        pairs = zip(seen_of(honest.seen, method), seen_of(flip.seen, method), strict=False)
        lines += [line for pair in pairs for line in what_differs(*pair)] or ["  No reply to show."]
    return lines


@interruptible
def board(
    mutants: Iterable[Choice] | Choice,
    *,
    on: Iterable[Choice] | Choice = (),
    or_checker: Check | None = None,
    checks: Mapping[str, Check] | None = None,
    server: Command | None = None,
) -> View:
    """Switches for `mutants`, ids or functions, and the verdicts of the clauses that they break.

    With `or_checker`, it also runs both kinds of contrast test, with this server as the liar.
    `checks` maps clause ids to the learner's own predicates. `server` is a command or a URL to
    put the lies in front of, in place of the good server. None of its tools is ever called.
    """
    mutants, on = spread(mutants), spread(on)
    checks = {clause_ids([id])[0]: check for id, check in (checks or {}).items()}
    chosen = lies_of([*mutants, *on])
    lies = {lie.id: lie for lie in chosen.values()}
    if not (checks or any(lie.breaks for lie in lies.values())):
        raise LabError('A board needs at least one mutant, as in board(["no-ttl"]).')
    judge: Judge = flip_bundled
    if server is not None:
        from liarlab.bundled.foreign import foreign  # needs processes, which a browser lacks

        judge = foreign(server).judge

    def honest(twins: tuple[str, ...], looks: tuple[str, ...]) -> Row:
        return judge(Role.of(twins), list(looks))

    # The good server would send the same again. Someone's own may have changed since the last flip.
    compared_with = cache(honest) if server is None else honest
    clauses = clauses_for(judge, lies.values(), checks)
    already = judge(Role(), clauses).broken
    alone = {id: added_by(judge, lie, clauses, already) for id, lie in lies.items()}
    worse = load().worse
    return switchboard(
        {id: lie.sentence for id, lie in lies.items()},
        [chosen[choice].id for choice in on],
        Board(judge, compared_with, lies, clauses, already, alone, or_checker, checks).draw,
        alone.__getitem__,
        {"Worse": worse} if lies.keys() >= set(worse) else {},
    )
