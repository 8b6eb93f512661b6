"""Lesson 12's fullest judgement, with the shop's own start, against a server launch."""

from collections.abc import Iterator
from typing import Any

import nbformat

from liarlab.contracts.shop.client import SERVICE
from liarlab.lessons.checking.check import outcome_of
from liarlab.lessons.shop.kept import MARK, for_the_file
from tools.benchmarks import ROOT, launch_seconds, seconds


def run() -> Iterator[str]:
    solved: dict[str, Any] = {}
    for cell in nbformat.read(ROOT / "solutions" / "12-on-your-own.ipynb", as_version=4).cells:
        if marked := MARK.match(cell.source):
            exec(for_the_file(cell.source, marked[1]), solved)

    def judge() -> None:
        SERVICE.close()
        outcome = outcome_of("shop-mutants", solved["checks"], solved["mutants"], solved["twins"])
        assert outcome.solved, outcome

    launch, took = launch_seconds(), seconds(judge)
    yield (
        f"judging lesson 12's solution from cold: {took:.2f} s against a launch of {launch:.2f} s, "
        f"{took / launch:.1f} launches (target: at most 3)"
    )
