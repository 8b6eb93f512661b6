"""Run the take-home file under real pytest, once for each thing that could go wrong."""

import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from liarlab.bundled.junit import TestRun
from liarlab.bundled.scratch import PYTEST_S, Scratch
from liarlab.errors import LabError
from liarlab.lessons.notes.stock import SERVER_FILE
from liarlab.transports.process import Process, background

HERE = Path(__file__).parent
MUTANTS = {"no-ttl": "ttl-present", "missing-tool": "catalog-names", "reversed": "catalog-order"}


@dataclass(frozen=True)
class Scenario:
    story: str
    tip: str  # what a file that gets this one wrong is told
    fault: str = ""  # of the server: see stand_in.py
    mutant: str = ""  # one that tells the lies `instead`, in place of its own
    instead: tuple[str, ...] = ()


EVERY_CLAUSE = "The first test should audit SERVER on every clause, and assert that none failed."
CATALOG = "Pass tools=TOOLS in the first test, or the catalog clauses stay unproven."
HEALTHY = Scenario(
    "nothing is wrong",
    "A healthy server's .failed is empty. A mutant's is [clause], given tools=TOOLS.",
)
UNDONE = Scenario("the fix is undone", "Pass change=flag.touch in the first test.", "undone")


def faults() -> Iterator[Scenario]:
    """In each of these the file must go red."""
    yield Scenario("the server prints to stdout", EVERY_CLAUSE, "chatty")
    yield UNDONE
    yield Scenario("a tool is renamed", CATALOG, "renamed")
    yield Scenario("the tools change places", EVERY_CLAUSE, "swapped")
    yield Scenario("the scope is empty", EVERY_CLAUSE, "scope")
    yield Scenario("a restart changes a description", EVERY_CLAUSE, "restart")
    yield Scenario("the server lists only after server/discover", EVERY_CLAUSE, "stateful")
    for mutant in MUTANTS:
        tip = (
            "The second test should audit lab.lie(SERVER, mutant), for the mutant that it is given."
        )
        yield Scenario(f"{mutant} stops lying", tip, mutant=mutant)
    for mutant in MUTANTS:
        other = "missing-tool" if mutant == "no-ttl" else "no-ttl"
        tip = "Compare .failed with [clause], and judge all three: only=MUTANTS.values()."
        yield Scenario(f"{mutant} breaks another clause", tip, "", mutant, (other,))
        yield Scenario(f"{mutant} tells a second lie", tip, "", mutant, (mutant, other))


class Host:
    """Our end of pytest_host.py."""

    def __init__(self) -> None:
        self._process = Process([sys.executable, "-P", str(HERE / "pytest_host.py")])
        self._copy = Scratch()

    def begin(self, source: str, scenario: Scenario) -> None:
        self._copy = copy = Scratch()
        server = (HERE / "stand_in.py").read_text(encoding="utf-8")
        copy.write(SERVER_FILE, server.replace('FAULT = ""', f"FAULT = {scenario.fault!r}"))
        if scenario.mutant:
            copy.retell(scenario.mutant, *scenario.instead)
        order = {
            "folder": str(copy.folder),
            "env": copy.pytest_environment,
            "arguments": [*copy.prepare_pytest(source), "-x", "--tb=short", "-pno:cacheprovider"],
            "first": scenario.mutant,
            # A faulty server upsets the mutants' tests too, which would hide a weak first test.
            "without": list(MUTANTS) if scenario.fault else [],
        }
        self._process.write(json.dumps(order).encode() + b"\n")

    def result(self) -> TestRun:
        reader = background(self._process.stdout.readline)
        reader.join(PYTEST_S)
        if reader.is_alive():
            raise LabError(f"pytest was still running after {PYTEST_S} s.")
        return self._copy.pytest_results(self._process.stderr)

    def close(self) -> None:
        self._process.close()


@contextmanager
def runs(source: str, scenarios: Sequence[Scenario]) -> Iterator[Iterator[TestRun]]:
    """The results in order, two at a time. Leaving the block ends whatever is still running."""

    def results(hosts: list[Host]) -> Iterator[TestRun]:
        for host, scenario in zip(hosts, scenarios, strict=False):
            host.begin(source, scenario)
        for number in range(len(scenarios)):
            host = hosts[number % len(hosts)]
            yield host.result()
            if (following := number + len(hosts)) < len(scenarios):
                host.begin(source, scenarios[following])

    with closing(Host()) as one, closing(Host()) as another:
        yield results([one, another])
