"""The audit command on six methods, against its audit of tools/list alone, and against a launch."""

import statistics
from collections.abc import Iterator
from contextlib import closing
from functools import partial

import liarlab as lab
from liarlab.bundled.role import script_command
from liarlab.contracts.server.clauses import CLAUSES
from liarlab.liar.launch import url_of
from liarlab.transports.stdio import StdioLink
from tools.benchmarks import LIARLAB, launch_seconds, output, seconds


def run() -> Iterator[str]:
    good, launch = script_command("good.py"), launch_seconds()
    audit = [*LIARLAB, "audit", "--tools", ",".join(lab.advertised()), "--cacheable"]
    audit += ["--call", "health"]
    scopes = ["--only", ",".join(CLAUSES)], ["--read", "liarlab://about"]
    with closing(StdioLink([*good, "--http", "0"])) as server:
        for transport, words in {"stdio": ["--", *good], "HTTP": ["--url", url_of(server)]}.items():
            # In turns, so that a busy moment slows both.
            turns = [
                [seconds(partial(output, *audit, *scope, *words), 1) for scope in scopes]
                for _ in range(3)
            ]
            one, six = map(statistics.median, zip(*turns, strict=True))
            yield (
                f"audit on {transport}: {six:.2f} s for six methods against {one:.2f} s for one, "
                f"{six / one:.2f}× (target: 1.5× at most)"
            )
    yield f"over HTTP that is {six / launch:.1f}× a launch of {launch:.2f} s (target: 2× at most)"
