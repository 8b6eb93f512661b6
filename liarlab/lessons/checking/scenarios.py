"""Run a test file under real pytest many times, each time with some servers changed.

One child process does all the runs, on one warm server. Run as a module, this is that child.
"""

import json
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import liarlab
from liarlab.bundled.pool import Pool
from liarlab.bundled.role import Role, library
from liarlab.bundled.source import use
from liarlab.core.guard import StoppedAnswer
from liarlab.core.output import capped_output
from liarlab.core.pytest_run import TestRun, run_pytest
from liarlab.errors import LabError, ProbeError
from liarlab.inside.reporter import Ending
from liarlab.lessons.checking.checker import place_in
from liarlab.paths import new_path
from liarlab.transports.process import Process, background

PATIENCE_S = 120
TEST_FILE = "test_contract.py"
RUNNING = "running"  # a file to which the child adds the number of the line that a test is on


@dataclass(frozen=True)
class Scenario:
    story: str
    green: bool  # what the file should be
    advice: str = ""
    instead: dict[str, list[str]] = field(default_factory=dict)  # what an id now stands for
    everywhere: list[str] = field(default_factory=list)  # twins that every server is built on
    advertised: list[str] = field(default_factory=list)  # tools that the contract gains


def run_file(text: str, scenarios: list[Scenario]) -> list[TestRun]:
    """A run for each scenario, up to the first in which the file has the wrong colour."""
    folder = new_path()
    folder.mkdir()
    orders = json.dumps([asdict(scenario) for scenario in scenarios])
    files = {TEST_FILE: text, "pytest.ini": "[pytest]", "orders.json": orders, RUNNING: ""}
    for name, content in files.items():
        (folder / name).write_text(content, encoding="utf-8")
    env = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": ""}
    process = Process([sys.executable, "-m", __name__], env, cwd=folder)

    def place() -> str:
        numbers = (folder / RUNNING).read_bytes().split()
        return place_in(text, int(numbers[-1])) if numbers and int(numbers[-1]) else ""

    try:
        process.finish(PATIENCE_S)
        endings = json.loads((folder / "runs.json").read_bytes())
    except KeyboardInterrupt as stop:
        raise (StoppedAnswer(place()) if place() else stop) from None
    except subprocess.TimeoutExpired:
        sentence = f"pytest was still running after {PATIENCE_S} s {place()}".strip()
        raise LabError(f"{sentence}\nIs there a loop?") from None
    except FileNotFoundError:
        raise LabError(f"pytest did not finish its run.\n{process.stderr}") from None
    runs = [TestRun([Ending(**each) for each in run]) for run in endings]
    for problem in (each for run in runs for each in run.problems):
        if problem.error == ProbeError.__name__:  # red, and through no merit of the file's
            raise ProbeError(problem.message)
    return runs


class ChangedServers(Pool):
    """Serves what the scenario has put in the place of each server."""

    scenario: Scenario

    def good_server(self) -> AbstractContextManager[Any]:  # type: ignore[override]
        return self.playing(Role())

    def playing(self, role: Role, **how: Any) -> AbstractContextManager[Any]:  # type: ignore[override]
        asked = library().expand(role.ids) or ["good"]
        ids = [each for id in asked for each in self.scenario.instead.get(id, [id])]
        return super().playing(replace(role, ids=(*ids, *self.scenario.everywhere)), **how)


def runs_of(scenarios: list[Scenario]) -> Iterator[TestRun]:
    servers, tools = ChangedServers(), liarlab.advertised()
    use(servers)
    liarlab.advertised = lambda: tools + servers.scenario.advertised
    for servers.scenario in scenarios:
        with capped_output():  # pytest's own capture would keep all that a loop prints
            run = run_pytest(TEST_FILE, "-xs", "--tb=no")
        yield run
        if run.green != servers.scenario.green:
            break
    servers.close()


def report_running_line(thread: int, log: Path) -> None:
    """Leave word of where the tests are, for when this process is ended. 0 is for in no test."""
    while True:
        stack = traceback.walk_stack(sys._current_frames()[thread])
        lines = [line for frame, line in stack if Path(frame.f_code.co_filename).name == TEST_FILE]
        with log.open("a", encoding="utf-8") as file:
            print(lines[-1] if lines else 0, file=file)
        time.sleep(0.2)


if __name__ == "__main__":
    background(report_running_line, threading.get_ident(), Path(RUNNING).absolute())
    given = [Scenario(**order) for order in json.loads(Path("orders.json").read_bytes())]
    results = Path("runs.json").absolute()
    results.write_text(
        json.dumps([asdict(run)["endings"] for run in runs_of(given)]), encoding="utf-8"
    )
