"""Lesson 12's fullest judgement, against a server launch."""

from collections.abc import Iterator

from liarlab.lessons.checking.check import outcome_of
from tests.shop.solved import WHOLE
from tools.benchmarks import launch_seconds, seconds


def run() -> Iterator[str]:
    def judge() -> None:
        outcome = outcome_of("shop-mutants", WHOLE)
        assert outcome.solved, outcome

    launch, took = launch_seconds(), seconds(judge)
    yield (
        f"judging lesson 12's solution: {took:.2f} s against a launch of {launch:.2f} s, "
        f"{took / launch:.1f} launches (target: at most 3)"
    )
