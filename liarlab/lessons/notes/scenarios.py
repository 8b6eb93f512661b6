"""Run the take-home file under real pytest, once for each thing that could go wrong."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from liarlab.bundled.pytest_process import PytestProcess
from liarlab.bundled.scratch import Scratch
from liarlab.core.pytest_run import TestRun
from liarlab.lessons.notes.stock import SERVER_FILE

HERE = Path(__file__).parent
MUTANTS = {"no-ttl": "ttl-present", "missing-tool": "catalog-names", "reversed": "catalog-order"}


@dataclass(frozen=True)
class NotesScenario:
    story: str
    tip: str  # what a file that gets this one wrong is told
    fault: str = ""  # of the server: see stand_in.py
    mutant: str = ""  # one that tells the lies `instead`, in place of its own
    instead: tuple[str, ...] = ()


EVERY_CLAUSE = "The first test should audit SERVER on every clause, and assert that none failed."
CATALOG = "Pass tools=TOOLS in the first test, or the catalog clauses stay unproven."
HEALTHY = NotesScenario(
    "nothing is wrong",
    "A healthy server's .failed is empty. A mutant's is [clause], given tools=TOOLS.",
)
UNDONE = NotesScenario("the fix is undone", "Pass change=flag.touch in the first test.", "undone")


def faults() -> Iterator[NotesScenario]:
    """In each of these the file must go red."""
    yield NotesScenario("the server prints to stdout", EVERY_CLAUSE, "chatty")
    yield UNDONE
    yield NotesScenario("a tool is renamed", CATALOG, "renamed")
    yield NotesScenario("the tools change places", EVERY_CLAUSE, "swapped")
    yield NotesScenario("the scope is empty", EVERY_CLAUSE, "scope")
    yield NotesScenario("a restart changes a description", EVERY_CLAUSE, "restart")
    yield NotesScenario("the server lists only after server/discover", EVERY_CLAUSE, "stateful")
    for mutant in MUTANTS:
        tip = (
            "The second test should audit lab.lie(SERVER, mutant), for the mutant that it is given."
        )
        yield NotesScenario(f"{mutant} stops lying", tip, mutant=mutant)
    for mutant in MUTANTS:
        other = "missing-tool" if mutant == "no-ttl" else "no-ttl"
        tip = "Compare .failed with [clause], and judge all three: only=MUTANTS.values()."
        yield NotesScenario(f"{mutant} breaks another clause", tip, "", mutant, (other,))
        yield NotesScenario(f"{mutant} tells a second lie", tip, "", mutant, (mutant, other))


def begin(process: PytestProcess, source: str, scenario: NotesScenario) -> None:
    copy = Scratch()
    server = (HERE / "stand_in.py").read_text(encoding="utf-8")
    copy.write(SERVER_FILE, server.replace('FAULT = ""', f"FAULT = {scenario.fault!r}"))
    if scenario.mutant:
        copy.retell(scenario.mutant, *scenario.instead)
    # A faulty server upsets the mutants' tests too, which would hide a weak first test.
    without = list(MUTANTS) if scenario.fault else []
    process.begin(copy.folder, source, "-x", "--tb=no", first=scenario.mutant, without=without)


@contextmanager
def runs(source: str, scenarios: Sequence[NotesScenario]) -> Iterator[Iterator[TestRun]]:
    """The results in order, two at a time. Leaving the block ends whatever is still running."""

    def results(hosts: list[PytestProcess]) -> Iterator[TestRun]:
        for host, scenario in zip(hosts, scenarios, strict=False):
            begin(host, source, scenario)
        for number in range(len(scenarios)):
            host = hosts[number % len(hosts)]
            yield host.result()
            if (following := number + len(hosts)) < len(scenarios):
                begin(host, source, scenarios[following])

    with closing(PytestProcess()) as one, closing(PytestProcess()) as another:
        yield results([one, another])
