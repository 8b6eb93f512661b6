"""A process that runs pytest again and again, which spares each run the imports.

Run as a module, this is that process. A line of input asks for a run, and a line of output is
its result.
"""

import json
import os
import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import pytest

from liarlab.core.endless import MAX_SECONDS
from liarlab.core.pytest_run import TestRun, run_pytest
from liarlab.errors import LabError
from liarlab.inside.reporter import Ending
from liarlab.text import quoted_end
from liarlab.transports.process import Process, background

PYTEST_S = 240
PATIENCE = PYTEST_S / MAX_SECONDS  # a test here may audit a server, on a busy machine


class PytestProcess:
    def __init__(self) -> None:
        self._process = Process([sys.executable, "-P", "-m", __name__])

    def begin(
        self, folder: Path, text: str, *options: str, first: str = "", without: Sequence[str] = ()
    ) -> None:
        """Run the text in a scratch copy's folder, with that copy's servers."""
        order = [str(folder), text, options, first, without]
        self._process.write(json.dumps(order).encode() + b"\n")

    def result(self) -> TestRun:
        lines: list[bytes] = []
        background(lambda: lines.append(self._process.stdout.readline())).join(PYTEST_S)
        if not lines:
            raise LabError(f"pytest was still running after {PYTEST_S} s.")
        if not lines[0]:
            self.close()
            output = quoted_end(self._process.stderr, str)
            raise LabError(f"pytest did not finish its run.\n{output}")
        return TestRun([Ending(**each) for each in json.loads(lines[0])])

    def close(self) -> None:
        self._process.close()


class Selection:
    """Leaves out the tests whose names hold a word of `without`, and starts with `first`'s."""

    def __init__(self, first: str, without: Sequence[str]) -> None:
        self.first, self.without = first, without

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        items[:] = [item for item in items if not any(word in item.name for word in self.without)]
        items.sort(key=lambda item: self.first not in item.name)


def serve() -> None:
    orders, results = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    for folder, text, options, *selection in map(json.loads, orders):
        os.chdir(folder)
        os.environ["LIARLAB_SERVERS"] = str(Path(folder, "servers"))
        file, plugins = Path(folder, "test_contract.py"), [Selection(*selection)]
        run = run_pytest(file, text, *options, plugins=plugins, patience=PATIENCE)
        print(json.dumps([asdict(each) for each in run.endings]), file=results, flush=True)


if __name__ == "__main__":
    serve()
