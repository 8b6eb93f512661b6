"""Read what a learner hands over: a contract, or dicts of checks, mutants and twins."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from liarlab.contracts.shop.service import Shop
from liarlab.errors import LabError
from liarlab.own.contract import Contract


def contract_of(checks: Any, mutants: Any = None, twins: Any = None) -> Contract:
    """Always on the real shop. A mutant in a dict is for the first check that it breaks."""
    contract = Contract(app=Shop)
    if isinstance(checks, Contract):
        return contract | checks
    for id, check in named(checks, "checks"):
        contract.clause(check, id=id)
    for id, edit in named(mutants or {}, "mutants"):
        contract.twin(edit, id=id)
        broken = contract.run([contract.mutants[id]], contract.clauses).broken
        contract.mutants[id] = replace(contract.mutants[id], breaks=[*broken, "any check"][0])
    for id, edit in named(twins or {}, "twins"):
        contract.twin(edit, id=f"{id} (twin)" if id in contract.mutants else id)
    return contract


def named(given: object, what: str) -> list[tuple[str, Any]]:
    if not isinstance(given, Mapping):
        raise LabError(f'Give the {what} as a lab.Contract, or as in {{"a-name": a_function}}.')
    return [(str(name), function) for name, function in given.items()]
