"""Which lies were told and which were not, so that a relay never serves the truth in silence."""

from collections.abc import Callable, Iterable, Sequence

from liarlab.liar.mutant import Lie, takes_wire
from liarlab.transports.frames import Json


class Account:
    def __init__(
        self,
        remark: Callable[[str], None] = lambda _: None,
        record: Callable[[Json], None] = lambda _: None,
    ) -> None:
        self.remark, self.record = remark, record
        self.ran: set[str] = set()  # to its end, whether or not it changed anything
        self.changed: set[str] = set()  # even if another lie undid it
        self.declined: dict[str, str] = {}  # the last reason that each gave to `need`
        self._told: set[str] = set()
        self._reported: set[str] = set()

    def told(self, lie: str, method: str, before: Json, after: Json) -> None:
        self._told.add(lie)
        self.record(
            {"event": "told", "lie": lie, "method": method, "before": before, "after": after}
        )

    def cannot_apply(self, lie: str, why: str) -> None:
        if lie not in self._reported:
            self._reported.add(lie)
            self.record({"event": "not-applied", "lie": lie, "why": why})
            self.remark(f"{lie} cannot apply: {why}.")

    def list_ended(self, lies: Iterable[Lie]) -> None:
        """Only now is it known that a lie fitted no page."""
        for each in lies:
            if each.id in self.declined.keys() - self.ran:
                self.cannot_apply(each.id, self.declined[each.id])
            # One that knows nothing of the conversation will do no more on the next list.
            blind = not any(map(takes_wire, each.edits.values()))
            if each.breaks and each.id in self.ran - self.changed and blind:
                self.cannot_apply(each.id, "it leaves this server's reply as it is")

    def without_a_trigger(self, lies: Sequence[Lie]) -> list[Lie]:
        """The lies that need none. silent-change still swallows a server's own notifications."""
        bases = {lie.base for lie in lies}
        for lie in lies:
            if lie.changes and (lie.breaks or lie.id not in bases):
                self.cannot_apply(lie.id, "nothing can trigger the change: pass --change-file FILE")
        return [lie for lie in lies if not lie.changes]

    def one_caller(self, lies: Sequence[Lie], until: str) -> None:
        with_tokens = {lie.id for lie in lies if lie.tokens}
        for lie in lies:
            if lie.base in with_tokens:
                self.cannot_apply(lie.id, f"there is no second caller, until {until}")

    def close(self, lies: Iterable[Lie], *, other_launches_follow: bool) -> None:
        """Name each mutant that was neither told nor excused."""
        for lie in lies:
            if not lie.breaks or lie.id in self._told or lie.id in self._reported:
                continue
            if lie.id not in self.ran:
                why = self.declined.get(lie.id, "nothing came that it could edit")
                self.remark(f"{lie.id} was never told: {why}.")
            elif not other_launches_follow:
                self.remark(f"{lie.id} was never told: nothing that was asked makes it lie.")
