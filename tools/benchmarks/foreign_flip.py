"""A flip in front of someone's own server, against a launch of that server."""

import statistics
from collections.abc import Iterator
from functools import partial

from liarlab.bundled.foreign import foreign
from liarlab.bundled.role import Role, script_command
from liarlab.contracts.server.clauses import CLAUSES
from liarlab.liar.library import load
from tools.benchmarks import launch_seconds, seconds


def run() -> Iterator[str]:
    command, launch = script_command("good.py"), launch_seconds()
    mine = foreign(command)
    mine.judge(Role(), CLAUSES)
    flips = {
        id: seconds(partial(mine.judge, Role.of([id]), CLAUSES), 3)
        for id in load().ids(mutants=True)
    }
    mine.close()
    slowest = max(flips, key=flips.__getitem__)
    yield (
        f"{len(flips)} flips in front of good.py, each judged by every clause: median "
        f"{statistics.median(flips.values()) * 1000:.0f} ms, slowest ({slowest}) "
        f"{flips[slowest] * 1000:.0f} ms; its launch takes {launch:.2f} s, "
        f"{launch / flips[slowest]:.1f}× the slowest (target: 5×)"
    )
