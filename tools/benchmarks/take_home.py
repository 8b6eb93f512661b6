"""Lesson 10's take-home check, against a server launch."""

from collections.abc import Iterator

from liarlab.lessons.authoring.solutions import solutions
from tools.benchmarks import launch_seconds, seconds


def check(id: str) -> None:
    solution = solutions()[id]
    assert solution.outcome(*solution.parts).solved


def run() -> Iterator[str]:
    check("fix-server")  # it comes first in the lesson too
    launch, took = launch_seconds(), seconds(lambda: check("take-home"), 1)
    yield (
        f"take-home check: {took:.1f} s against a launch of {launch:.2f} s, "
        f"{took / launch:.1f} launches (target: at most 10)"
    )
