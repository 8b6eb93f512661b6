"""One module per benchmark. Each has a function `run` that yields lines of results."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import liarlab as lab
from liarlab.bundled.role import script_command

ROOT = Path(__file__).resolve().parents[2]
LIARLAB = [sys.executable, "-m", "liarlab"]


def seconds(work: Callable[[], object], times: int = 5) -> float:
    def once() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return statistics.median(once() for _ in range(times))


def output(*argv: str) -> bytes:
    return subprocess.run(argv, check=True, capture_output=True).stdout


def launch_seconds() -> float:
    """From starting good.py to its first list. Stopping it is not counted."""

    def once() -> float:
        start = time.perf_counter()
        with lab.connect(script_command("good.py")) as server:
            server.list_tools()
            return time.perf_counter() - start

    return statistics.median(once() for _ in range(5))
