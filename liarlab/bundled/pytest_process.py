"""A process that runs pytest again and again, which spares each run the imports.

Run as a module, this is that process. A line of input asks for a run, and a line of output is
its result.
"""

import json
import os
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

from liarlab.core.pytest_run import TestRun, run_pytest
from liarlab.errors import LabError
from liarlab.inside.reporter import Ending
from liarlab.text import quoted_end
from liarlab.transports.process import Process, background

PYTEST_S = 240


class PytestProcess:
    def __init__(self) -> None:
        env = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": ""}
        self._process = Process([sys.executable, "-P", "-m", __name__], env)

    def begin(self, file: Path, env: dict[str, str], *options: str, **selection: Any) -> None:
        order = [str(file), env, options, selection]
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


def serve() -> None:
    orders, results = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    for file, env, options, selection in map(json.loads, orders):
        os.chdir(Path(file).parent)
        os.environ.update(env)
        run = run_pytest(Path(file).name, *options, **selection)
        print(json.dumps([asdict(each) for each in run.endings]), file=results, flush=True)


if __name__ == "__main__":
    serve()
