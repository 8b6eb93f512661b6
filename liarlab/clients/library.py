"""The client mutants and twins by id, and how several of them make one client."""

from collections.abc import Callable, Iterable

from liarlab.clients.honest import Honest
from liarlab.core.mutant import Mutant, sentence_of
from liarlab.errors import LabError

ClientMutant = Mutant[type[Honest]]  # its edits are a subclass that overrides one method


class ClientLibrary(dict[str, ClientMutant]):
    def add(self, id: str, *, breaks: str | None = None) -> Callable[[type[Honest]], type[Honest]]:
        def register(code: type[Honest]) -> type[Honest]:
            self[id] = Mutant(id, sentence_of(code), breaks, code)
            return code

        return register

    def select(self, ids: Iterable[str]) -> list[ClientMutant]:
        """In the library's order. `good` stands for no change."""
        wanted = set(ids) - {"good"}
        if unknown := sorted(wanted - self.keys()):
            raise LabError(f"There is no client {unknown[0]!r}. They are: {', '.join(self)}.")
        return [mutant for mutant in self.values() if mutant.id in wanted]

    def combined(self, ids: Iterable[str]) -> type[Honest]:
        return type("Combined", (*(mutant.edits for mutant in self.select(ids)), Honest), {})


CLIENTS = ClientLibrary()
