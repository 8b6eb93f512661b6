"""A flip of a board's switch, against a server launch."""

import statistics
import time
from collections.abc import Iterator
from functools import partial

import liarlab as lab
from liarlab.display.panel import Panel
from tools.benchmarks import launch_seconds, seconds


def flip(board: Panel, switch: str) -> None:
    """All that the kernel does between a click and its answer."""
    board.widget.answer(None, {"values": {switch: True}, "asked": time.time()})
    assert not board.failed


def run() -> Iterator[str]:
    launch = launch_seconds()
    boards = {
        "4 one-list mutants": ["no-ttl", "no-scope", "missing-tool", "reversed"],
        "7 mutants that need more looks": [
            *("rotates", "restart-order", "restart-schema", "needs-discover"),
            *("unlocks-after-call", "cursor-loop", "scope-flips"),
        ],
        "3 mutants of later reuse": ["changes-early", "changes-next-call", "public-but-personal"],
    }
    for name, mutants in boards.items():
        worst = 0.0
        board = lab.board(mutants)
        for switch in mutants:
            times = []
            for _ in range(9):
                times.append(seconds(partial(flip, board, switch), 1))
                board.move({switch: False})
            worst = max(worst, statistics.median(times))
        yield (
            f"slowest flip of {name}: {worst * 1000:.0f} ms against a launch of {launch:.2f} s, "
            f"{launch / worst:.0f}× faster (target: 10×)"
        )
