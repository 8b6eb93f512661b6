"""The client matrix with real processes, again and again, beside two busy loops."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing

from liarlab.clients.contract import ClientContract
from liarlab.contracts.client.clauses import CLIENT_CLAUSES
from liarlab.transports.process import Process


def run(times: int = 20, busy_loops: int = 2) -> Iterator[str]:
    start = time.perf_counter()
    with ExitStack() as stack:
        for _ in range(busy_loops):
            stack.enter_context(closing(Process([sys.executable, "-c", "while True: pass"])))
        matrices = [ClientContract(fresh=True).matrix() for _ in range(times)]
    diagonal = sum(map(bool, matrices))
    runs = [matrix.to_json()["clients"] for matrix in matrices]
    yield (
        f"{len(runs[0])} clients, {times} runs beside {busy_loops} busy loops: {diagonal} are a "
        f"diagonal, and {runs.count(runs[0])} have every verdict of the first (target: {times}); "
        f"{(time.perf_counter() - start) / times:.0f} s a run"
    )
    for id in runs[0]:
        for clause in CLIENT_CLAUSES:
            if len(verdicts := {rows[id]["verdicts"][clause] for rows in runs}) > 1:
                yield f"  {clause} on {id} was {' and '.join(sorted(verdicts))}"
