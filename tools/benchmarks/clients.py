"""The client board's flip against a server launch, and what an audit of a client waits."""

import statistics
from collections.abc import Iterator
from functools import partial
from typing import Any

import liarlab as lab
from liarlab.clients.bundled import CLIENTS
from liarlab.clients.experiments import observe
from liarlab.clients.in_memory import InMemory
from tools.benchmarks import launch_seconds, seconds
from tools.benchmarks.flip import flip


def run() -> Iterator[str]:
    launch, worst = launch_seconds(), 0.0
    mutants = [id for id, variant in CLIENTS.items() if variant.breaks]
    board: Any = lab.client_board(mutants)
    for switch in mutants:
        times = []
        for _ in range(5):
            times.append(seconds(partial(flip, board, switch), 1))
            board.move({switch: False})
        worst = max(worst, statistics.median(times))
    yield (
        f"slowest flip of {len(mutants)} client mutants: {worst * 1000:.0f} ms against a launch of "
        f"{launch:.2f} s, {launch / worst:.0f}× faster (target: 10×)"
    )
    waits = {id: waited(id) for id in ("good", *CLIENTS)}
    longest = max(waits, key=waits.__getitem__)
    yield (
        f"an audit waits {waits['good']:.1f} s on the honest client, and {waits[longest]:.1f} s "
        f"on {longest}, the longest (target: at most 10 s)"
    )


def waited(id: str) -> float:
    """A wound clock moves only when an experiment waits, or the server holds a reply back."""
    world = InMemory()
    observe(world.stage(CLIENTS.combined([id])))
    return world.now() / 1000
