"""A switch for each mutant. Each flip runs the contract again."""

from collections.abc import Iterable, Sequence
from typing import Any

from liarlab.board.switchboard import picture, switchboard
from liarlab.core.contract import BaseContract
from liarlab.core.mutant import Mutant
from liarlab.display.view import View


def board(
    contract: BaseContract,
    switches: Sequence[Mutant[Any]],
    *,
    on: Iterable[str] = (),
    clauses: Iterable[str] | None = None,
) -> View:
    """`on` has the ids of the switches that start on. By default, every clause is judged."""
    mutants = {mutant.id: mutant for mutant in switches}
    judged = list(contract.clauses if clauses is None else clauses)

    def draw(ids: list[str]) -> View:
        row = contract.run([mutants[id] for id in ids], judged)
        notes = [f"{id} {why}." for id, why in row.untold.items()]
        lines = contract.difference(row)
        return picture(ids, row.verdicts, lines, subject=contract.subject, notes=notes)

    sentences = {id: mutant.sentence for id, mutant in mutants.items()}
    return switchboard(
        sentences, list(on), draw, lambda id: contract.run([mutants[id]], judged).broken
    )
