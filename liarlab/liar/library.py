"""Load the mutants, the twins and the advertised contract from a servers folder."""

import difflib
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from liarlab.contracts.server.clause import Advertised
from liarlab.contracts.server.clauses import CLAUSES, EVERY_CLAUSE
from liarlab.core.data_file import DataFile, Table, table_of
from liarlab.core.user_file import run_file
from liarlab.errors import LabError
from liarlab.liar.mutant import Lie, listing_of
from liarlab.paths import SERVERS
from liarlab.transports.listings import id_on, split_id


def lies_in(namespace: dict[str, Any]) -> dict[str, Lie]:
    return {lie.id: lie for lie in namespace.values() if isinstance(lie, Lie)}


def aimed_at(lie: Lie, method: str) -> Lie:
    """The same lie, told of another method: `no-ttl@prompts/list`."""
    if (listing := listing_of(method)) == lie.listing:
        return lie
    breaks, base = (name and id_on(split_id(name)[0], method) for name in (lie.breaks, lie.base))
    if lie.breaks in EVERY_CLAUSE and breaks not in EVERY_CLAUSE:
        raise LabError(f"{lie.id} breaks {lie.breaks}, which is no clause of {method}.")
    if (lie.cursors and not listing.paged) or (lie.announces and not listing.notification):
        lacks = "pages" if lie.cursors else "change notification"
        raise LabError(f"{lie.id} cannot be aimed at {method}, which has no {lacks}.")
    id = f"{lie.id}@{method}"
    return replace(lie, id=id, breaks=breaks, base=base, listing=listing, waives=(), admin_tools=())


@dataclass(frozen=True)
class Library:
    lies: dict[str, Lie]  # in the order in which they combine
    worse: tuple[str, ...]
    advertised: Advertised
    harmless: str  # a tool that is safe to call
    readable: str  # a resource that is safe to read

    def ids(self, *, mutants: bool) -> list[str]:
        return [lie.id for lie in self.lies.values() if bool(lie.breaks) == mutants]

    def with_file(self, path: Path) -> "Library":
        added = lies_in(run_file(path))
        if not added:
            raise LabError(
                f"{path} defines no mutant. Import `mutant` from liarlab, and put "
                '@mutant(breaks="a-clause") above your function.'
            )
        if taken := sorted(added.keys() & {*self.lies, "good", "worse"}):
            raise LabError(f"{path} reuses the id {', '.join(taken)}. Give yours another name.")
        return replace(self, lies=self.lies | added)

    def find(self, id: str) -> Lie:
        if id in self.lies:
            return self.lies[id]
        if "@" in id:
            name, method = split_id(id)
            return aimed_at(self.find(name), method)
        close = difflib.get_close_matches(id.lower(), self.lies, n=1)
        mutants, twins = (", ".join(self.ids(mutants=kind)) for kind in (True, False))
        lines = [
            f"There is no mutant or twin {id!r}."
            + (f" Did you mean {close[0]!r}?" if close else ""),
            f"Mutants: {mutants}",
            f"Twins: {twins}",
        ]
        raise LabError("\n".join(textwrap.fill(x, 96, break_on_hyphens=False) for x in lines))

    def expand(self, ids: Iterable[str]) -> list[str]:
        """Expand good, which stands for no lie, and worse, which stands for four."""
        return [each for id in ids for each in {"good": (), "worse": self.worse}.get(id, (id,))]

    def resolve(self, ids: Iterable[str]) -> list[Lie]:
        """The lies named, with the twins that they start from, in their fixed order."""
        wanted: dict[str, Lie] = {}
        for id in self.expand(ids):
            while id and (lie := self.find(id)).id not in wanted:
                wanted[lie.id] = lie
                id = lie.base or ""
        places = list(self.lies)
        return sorted(wanted.values(), key=lambda lie: places.index(split_id(lie.id)[0]))

    def contract(self, lies: Sequence[Lie]) -> Advertised:
        waived = {clause for lie in lies for clause in lie.waives}
        contract = replace(self.advertised, house=self.advertised.house - waived)
        if extra := [tool for lie in lies for tool in lie.admin_tools]:
            other_tools = (*contract.tools, *extra)
            return Advertised(contract.tools, contract.house | {"other-catalog"}, other_tools)
        return contract


def read_terms(path: Path) -> Table:
    keys = {"tools": [str], "house": [str], "harmless": str, "readable": str}
    file = DataFile(path, table_of(keys))
    terms = file.data
    if terms["harmless"] not in terms["tools"]:
        raise file.error(("harmless",), f"{terms['harmless']!r} is not in tools.")
    house = [id for id, clause in CLAUSES.items() if clause.rule == "HOUSE"]
    if unknown := [id for id in terms["house"] if id not in house]:
        problem = f"{unknown[0]!r} is no HOUSE clause. Those are: {', '.join(house)}."
        raise file.error(("house",), problem)
    return terms


@cache
def load(folder: Path = SERVERS) -> Library:
    twins, mutants = run_file(folder / "twins.py"), run_file(folder / "mutants.py")
    terms = read_terms(folder / "contract.toml")
    contract = Advertised(tuple(terms["tools"]), frozenset(terms["house"]))
    lies = lies_in(twins) | lies_in(mutants)
    return Library(lies, mutants["WORSE"], contract, terms["harmless"], terms["readable"])
