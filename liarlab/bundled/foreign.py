"""Someone's own server, kept warm, so that a board can put lies in front of it in milliseconds."""

import atexit
import os
import threading
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from liarlab.bundled.role import Role, library
from liarlab.contracts.server.clause import Advertised
from liarlab.contracts.server.clauses import CLAUSES
from liarlab.contracts.server.survey import judge_survey
from liarlab.core.matrix import Row
from liarlab.errors import ProbeError
from liarlab.liar.account import Account
from liarlab.liar.engine import Engine
from liarlab.liar.journal import Journal
from liarlab.liar.link import LyingLink
from liarlab.liar.upstream import Upstream
from liarlab.probe.connect import greeted, opened
from liarlab.probe.experiments import observe, survey
from liarlab.probe.run import MAIN, RESTART, WITHOUT_DISCOVER, Plan
from liarlab.probe.targets import closing
from liarlab.transports.command import Command, argv_of
from liarlab.transports.link import Link
from liarlab.transports.listings import id_on
from liarlab.transports.url import is_url


class Foreign:
    """Up to three processes, each started when a clause first needs it: the main one, a restart,
    and one that is never greeted. No tool is ever called."""

    def __init__(self, server: Command) -> None:
        self.server = server
        self._lock = threading.RLock()  # a widget's callback may run while a cell does
        self._open = ExitStack()
        self._upstreams: dict[int, Upstream] = {}
        self._contract: Advertised | None = None

    def judge(self, role: Role, clauses: Iterable[str]) -> Row:
        """Run the experiments that `clauses` need, with the role's lies in front of the server."""
        clauses, journal = list(clauses), Journal()
        target = Fronted(self, role, Account(record=journal.add))
        with self._lock:
            try:
                contract = replace(library(), advertised=self._promises()).contract(role.lies)
                seen = survey(target, clauses, Plan(None, self._trigger(role)))
            except ProbeError as error:
                self.close()
                raise ProbeError(f"{error}\nThe next try connects anew.") from None
        untold = {
            lie.id: journal.not_applied.get(lie.id, "nothing that a board asks makes it lie")
            for lie in role.lies
            if lie.breaks and not journal.told_by(lie.id)
        }
        return Row(tuple(role.lies), judge_survey(seen, contract, clauses), untold, seen)

    def upstream(self, launch: int) -> Upstream:
        if launch not in self._upstreams:
            self._upstreams[launch] = (
                Upstream(self._open.enter_context(opened(self.server)))
                if launch == WITHOUT_DISCOVER
                else Upstream(*self._open.enter_context(greeted(self.server)))
            )
        return self._upstreams[launch]

    def edited_at(self) -> list[int]:
        """When each file that its command names was last saved."""
        words = [] if is_url(self.server) else argv_of(self.server)
        return [Path(word).stat().st_mtime_ns for word in words if os.path.isfile(word)]  # noqa: PTH113

    def close(self) -> None:
        self._upstreams, self._contract = {}, None
        self._open.close()

    def _trigger(self, role: Role) -> Callable[[], object] | None:
        """None unless a lie would answer it: the probe waits two seconds for a change to show."""
        if not (changing := [lie for lie in role.lies if lie.changes]):
            return None
        one_list_each = [id_on("list-readable", lie.listing.method) for lie in changing]
        survey(Fronted(self, role, account := Account()), one_list_each, Plan())
        return role.change_file.touch if any(lie.id in account.ran for lie in changing) else None

    def _promises(self) -> Advertised:
        """It advertises nothing, so hold it to what it does when no lie is on."""
        if self._contract is None:
            # It has one caller, so only a twin can promise something to a second.
            house = [
                id for id, x in CLAUSES.items() if x.rule == "HOUSE" and "other" not in x.needs
            ]
            seen = observe(Fronted(self, Role(), Account()), (), Plan())
            everything = Advertised(tuple(seen.first.names), frozenset(house))
            found = CLAUSES.judge(house, seen, everything)
            kept = frozenset(id for id in house if found[id].state != "fail")
            self._contract = replace(everything, house=kept)
        return self._contract


@dataclass(frozen=True)
class Fronted:
    """A target whose every connection is a new relay, with an empty memory."""

    real: Foreign
    role: Role
    account: Account

    @property
    def stdio(self) -> bool:
        return not is_url(self.real.server)

    @property
    def has_other(self) -> bool:
        """The real server has one caller. Only a twin can tell two apart."""
        return any(lie.tokens for lie in self.role.lies)

    def open(self, launch: int, *, other: bool = False) -> AbstractContextManager[Link]:
        role, caller = self.role, "admin" if other else self.role.caller
        number = int(launch == RESTART)
        engine = Engine(
            role.lies, number, caller, role.change_file, account=self.account, http=not self.stdio
        )
        return closing(LyingLink(engine, self.real.upstream(MAIN if other else launch)))


_warm: dict[tuple[str, ...], Foreign] = {}


def foreign(server: Command) -> Foreign:
    """The server of this command or URL. Asking again starts it anew, in case it was edited."""
    key = (str(server),) if is_url(server) else tuple(argv_of(server))
    if key not in _warm:
        _warm[key] = Foreign(server)
        atexit.register(_warm[key].close)
    _warm[key].close()
    return _warm[key]
