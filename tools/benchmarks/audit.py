"""An audit of six methods, against the first release's audit of one, on the same server."""

import os
import statistics
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

import liarlab as lab
from liarlab.bundled.role import script_command
from liarlab.liar.launch import url_of
from liarlab.transports.stdio import StdioLink
from tools.benchmarks import RELEASE, ROOT, released_checkout, seconds


def audit(checkout: Path, *words: str) -> None:
    options = ["--tools", ",".join(lab.advertised()), "--cacheable", "--call", "health"]
    options += ["--read", "liarlab://about"] if checkout == ROOT else []
    subprocess.run(
        [sys.executable, "-m", "liarlab", "audit", *options, *words],
        cwd=checkout,
        env={**os.environ, "PYTHONDONTWRITEBYTECODE": ""},
        capture_output=True,
        check=True,
    )


def run() -> Iterator[str]:
    good = script_command("good.py")
    with released_checkout() as release, closing(StdioLink([*good, "--http", "0"])) as server:
        for transport, words in {"stdio": ["--", *good], "HTTP": ["--url", url_of(server)]}.items():
            # In turns, so that a busy moment slows both.
            turns = [
                [seconds(partial(audit, checkout, *words), 1) for checkout in (release, ROOT)]
                for _ in range(5)
            ]
            old, new = map(statistics.median, zip(*turns, strict=True))
            yield (
                f"audit on {transport}: {new:.2f} s against {old:.2f} s at {RELEASE}, "
                f"{new / old:.2f}× (target: 1.5× at most)"
            )
