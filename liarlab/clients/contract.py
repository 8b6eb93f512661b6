"""An MCP client's contract, on the honest client with its twins and mutants."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from liarlab.clients.bundled import CLIENTS
from liarlab.clients.in_memory import observe_in_memory
from liarlab.contracts.client.clauses import CLIENT_CLAUSES
from liarlab.core.contract import BaseContract
from liarlab.core.matrix import Row
from liarlab.core.mutant import Mutant

DRIVER = [sys.executable, "-m", "liarlab.clients.drivers.bundled"]
PATIENCE = 120  # seconds. All the drivers start at once, perhaps on two busy cores.


class ClientContract(BaseContract):
    """With `fresh`, each client is a process, and is judged in real time."""

    subject = "client"
    clauses = CLIENT_CLAUSES
    mutants = CLIENTS

    def __init__(self, *, fresh: bool = False) -> None:
        self._fresh = fresh
        self.rows_at_once = len(CLIENTS) + 1 if fresh else 1  # they mostly wait

    def run(self, on: Sequence[Mutant[Any]], clauses: Iterable[str]) -> Row:
        ids = [mutant.id for mutant in on]
        client = CLIENTS.combined(ids)
        if self._fresh:
            from liarlab.clients.audit import observe_driver  # it loads a web server

            seen = observe_driver([*DRIVER, *ids], PATIENCE)
        else:
            seen = observe_in_memory(client)
        seen = replace(seen, claims_to_cache=client.claims_to_cache)
        return Row(tuple(on), self.clauses.judge(clauses, seen), seen=seen)
