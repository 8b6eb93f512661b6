"""Each check of lessons 1 to 5, against a server launch."""

from collections.abc import Iterator
from functools import partial

from liarlab.lessons.authoring.solutions import solutions
from liarlab.lessons.checking.family import FIRST_REPLIES
from liarlab.lessons.content import exercises
from tools.benchmarks import launch_seconds, seconds


def check(id: str, *, first: bool) -> None:
    """A right answer costs the most, because it meets every server."""
    if first:
        FIRST_REPLIES.clear()
    solution = solutions()[id]
    assert solution.outcome(*solution.parts).solved


def run() -> Iterator[str]:
    ids = [id for id in solutions() if exercises()[id].lesson <= 5]
    check("own-lie", first=True)  # starts every warm process that these checks use
    launch = launch_seconds()
    for first, which in ((True, "as a kernel's first"), (False, "after another")):
        worst, id = max((seconds(partial(check, id, first=first), 3), id) for id in ids)
        yield (
            f"slowest of {len(ids)} checks, {which} ({id}): {worst:.2f} s against a launch of "
            f"{launch:.2f} s, ratio {worst / launch:.2f} (target: 1 at most)"
        )
