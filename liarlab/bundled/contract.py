"""An MCP server's contract, on the good server with its twins and mutants."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from liarlab.bundled.judge import flip_bundled
from liarlab.bundled.role import Role, script_command
from liarlab.contracts.server.clauses import CLAUSES, EVERY_CLAUSE
from liarlab.core.contract import BaseContract
from liarlab.core.matrix import Row
from liarlab.core.mutant import Mutant
from liarlab.errors import ProbeError
from liarlab.liar.library import load
from liarlab.probe.launched import Launched
from liarlab.transports.listings import LISTINGS, id_on
from liarlab.transports.relay_notes import CALLER


def mutant_ids() -> list[str]:
    """Every mutant and twin. For each other method, its twins and one mutant per clause."""
    lies = load().lies
    place = {clause: place for place, clause in enumerate([None, *CLAUSES])}
    ids = sorted(lies, key=lambda id: place.get(lies[id].breaks, len(place)))
    first_to_break = {lie.breaks: lie.id for lie in reversed(lies.values())}
    for listing in list(LISTINGS.values())[1:]:
        clauses = [id for id, clause in CLAUSES.items() if listing in clause.methods]
        mutants = [first_to_break[id] for id in clauses if id in first_to_break]
        # With these, each of the method's clauses has an honest server on which it can pass.
        needed = {"paged": listing.paged, "announces": listing.notification, "counts-down": True}
        twins = [id for id in needed if needed[id]]
        ids += [id_on(id, listing.method) for id in (*twins, *mutants)]
    return ids


def launched(role: Role) -> Launched:
    """The same server, from its own command line, in new processes."""
    flags = [word for id in role.ids for word in ("--mutant", id)]
    lying = script_command("lying.py", *flags, "--change-file", str(role.change_file))
    return Launched(
        script_command("good.py") if role.ids == ("good",) else lying, {CALLER: "admin"}
    )


class ServerContract(BaseContract):
    """With `fresh`, no process is reused."""

    subject = "server"
    clauses = EVERY_CLAUSE

    def __init__(self, ids: Iterable[str] = (), *, fresh: bool = False) -> None:
        self.mutants = {id: load().find(id) for id in ids or mutant_ids()}
        self._fresh = fresh

    def run(self, on: Sequence[Mutant[Any]], clauses: Iterable[str]) -> Row:
        role = Role(tuple(mutant.id for mutant in on) or ("good",))
        # A warm process has a relay in front. The good server is judged with none.
        target = launched(role) if self._fresh or not on else None
        try:
            return replace(flip_bundled(role, clauses, target), on=tuple(on))
        except ProbeError as error:
            raise ProbeError(f"{role.label} could not be probed. {error}") from None
