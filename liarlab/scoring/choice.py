"""Which lies to try: those that the user names, or else all that fit the first run."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from liarlab.core.front import Interceptor
from liarlab.core.mutant import Mutant
from liarlab.core.user_file import run_file
from liarlab.core.written import WrittenContract
from liarlab.errors import LabError
from liarlab.liar.choice import chosen
from liarlab.liar.library import Library, load
from liarlab.liar.mutant import Lie
from liarlab.scoring.derived import Derived
from liarlab.text import listed
from liarlab.transports.listings import DISCOVER, LISTINGS, TOOLS, id_on

DERIVED_ID = re.compile(r"[A-Z]+ /|(tools|prompts|resources)/")
Named = str | WrittenContract


@dataclass(frozen=True, eq=False, kw_only=True)
class ContractLie(Mutant[Interceptor]):
    contract: WrittenContract
    base: None = None


AnyLie = Derived | Lie | ContractLie


@dataclass
class Choice:
    library: Library
    file: Path | None = None  # that the relay must load too
    ids: list[str] = field(default_factory=list)  # in the library
    own: list[ContractLie] = field(default_factory=list)
    starts: list[str] = field(default_factory=list)  # of derived lies' ids

    @property
    def names_mutants(self) -> bool:
        named: list[AnyLie] = [*map(self.library.find, self.ids), *self.own]
        return bool(self.starts) or any(lie.breaks for lie in named)

    def lies(self, derived: Iterable[Derived], relayed: list[str] | None) -> list[AnyLie]:
        """`relayed` are the methods that went through an MCP relay, if there is one."""
        named = [self.library.find(id) for id in self.ids]
        mutants = [lie.id for lie in named if lie.breaks]
        twins = [lie.id for lie in named if not lie.breaks]
        if relayed is not None and (mutants or not self.names_mutants):
            read = [] if mutants else [x for x in LISTINGS if x in relayed and x != DISCOVER.method]
            mutants = mutants or self._on_each(read, mutants=True)
            twins = twins or self._on_each(read, mutants=False)
        if self.names_mutants:
            derived = self._starting(list(derived))
        return [*self.library.resolve(mutants + twins), *self.own, *derived]

    def _on_each(self, methods: list[str], *, mutants: bool) -> list[str]:
        ids = []
        for method in dict.fromkeys([TOOLS.method, *methods]):
            for id in self.library.ids(mutants=mutants):
                with suppress(LabError):  # its clause is not one of that method
                    ids += [lie.id for lie in self.library.resolve([id_on(id, method)])]
        return [id for id in ids if bool(self.library.find(id).breaks) == mutants]

    def _starting(self, derived: list[Derived]) -> list[Derived]:
        for start in self.starts:
            if not any(lie.id.startswith(start) for lie in derived):
                replies = listed(dict.fromkeys(lie.reply for lie in derived))
                raise LabError(f"No lie's id starts with {start!r}. The replies are: {replies}.")
        return [lie for lie in derived if lie.id.startswith(tuple(self.starts))]


def choose(mutants: Named | Iterable[Named], mutant_file: str | Path | None) -> Choice:
    named = [mutants] if isinstance(mutants, Named) else list(mutants)
    contracts = [each for each in named if isinstance(each, WrittenContract)]
    texts = [str(each).lstrip() for each in named if each not in contracts]
    starts = [text for text in texts if DERIVED_ID.match(text)]
    ids = " ".join(text for text in texts if text not in starts).replace(",", " ").split()
    file = None if mutant_file is None else Path(mutant_file).expanduser().resolve()
    if file and (found := [x for x in run_file(file).values() if isinstance(x, WrittenContract)]):
        contracts, file = contracts + found, None
    own = {
        id: ContractLie(id, mutant.sentence, mutant.breaks, mutant.edits, contract=contract)
        for contract in contracts
        for id, mutant in contract.mutants.items()
    }
    if contracts and not own:
        raise LabError("That contract has no mutant.")
    library, known = chosen(load(), [id for id in ids if id not in own], [file] if file else [])
    picked = [own[id] for id in ids if id in own] or list(own.values())
    return Choice(library, file, library.expand(known), picked, starts)
