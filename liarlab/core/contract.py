"""The method: a contract has clauses and mutants, and can judge its subject behind any mutants."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from liarlab.core.clause import ClauseSet
from liarlab.core.matrix import REAL, Matrix, Row
from liarlab.core.mutant import Mutant


class BaseContract(ABC):
    subject: str  # what is on trial, such as "server"
    clauses: ClauseSet[Any]
    mutants: Mapping[str, Mutant[Any]]  # the twins too
    rows_at_once = 1
    # Where some clauses need a subject that the real one is not, such as a list that has pages,
    # it is enough that each clause passes on one honest subject.
    all_must_pass = False

    @abstractmethod
    def run(self, on: Sequence[Mutant[Any]], clauses: Iterable[str]) -> Row:
        """Put these mutants in front of the live subject, and judge it on these clauses."""

    def difference(self, row: Row) -> list[str]:
        """What the row's mutants changed, as lines that start with "- ", "+ " or two spaces."""
        return []

    def matrix(self, step: Callable[[str], None] = lambda _: None) -> Matrix:
        """Judge every clause on the real subject, and behind each mutant and twin by itself."""

        def row(id: str) -> Row:
            step(id)
            return self.run([] if id == REAL else [self.mutants[id]], self.clauses)

        ids = [REAL, *self.mutants]
        with ThreadPoolExecutor(self.rows_at_once) as threads:
            rows = threads.map(row, ids) if self.rows_at_once > 1 else map(row, ids)
            by_id = dict(zip(ids, rows, strict=True))
        return Matrix(self.subject, self.clauses, by_id, self.all_must_pass)
