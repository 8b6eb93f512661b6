"""Which clauses an audit judges, skips and requires."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from liarlab.contracts.server.clauses import EVERY_CLAUSE
from liarlab.contracts.server.survey import clause_ids
from liarlab.errors import LabError
from liarlab.probe import arguments, inputs
from liarlab.probe.arguments import Names
from liarlab.transports.listings import split_id


@dataclass(frozen=True)
class ClauseSelection:
    only: list[str] | None
    skipped: list[str]
    required: list[str]

    @property
    def wanted(self) -> list[str]:
        return clause_ids([*(self.only or EVERY_CLAUSE), *self.required])

    @property
    def judged(self) -> list[str]:
        return [id for id in self.wanted if id not in self.skipped]

    def shown(self, methods: Iterable[str]) -> list[str]:
        """A method that the server lacks gets no lines, but for the clauses asked for by name."""
        named, seen = {*(self.only or ()), *self.required}, set(methods)
        return [id for id in self.wanted if id in named or split_id(id)[1] in seen]


def some_clauses(given: Names, key: str, known: Callable[[Iterable[str]], list[str]]) -> list[str]:
    """An empty list is refused: it comes from an unset variable, and would demand nothing."""
    if ids := known(arguments.names(given, key)):
        return ids
    raise LabError(f"{inputs.name(key)} names no clause. Name one, or leave it out.")


def select(only: Names | None, skip: Names, require: Names | None) -> ClauseSelection:
    selection = ClauseSelection(
        None if only is None else some_clauses(only, "only", clause_ids),
        clause_ids(arguments.names(skip, "skip")),
        [] if require is None else some_clauses(require, "require", clause_ids),
    )
    if both := [id for id in selection.required if id in selection.skipped]:
        raise LabError(f"{both[0]} is both required and skipped. Choose one.")
    return selection
