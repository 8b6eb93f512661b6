"""Someone's tests: their first run, the shortcuts that are safe for them, and each run after it."""

import re
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from queue import Empty, LifoQueue
from typing import Self

from liarlab.errors import LabError
from liarlab.inside.mcp_sdk import CLIENT_METHOD
from liarlab.scoring.choice import AnyLie
from liarlab.scoring.masking import scrub_for
from liarlab.scoring.places import SERVER, URL
from liarlab.scoring.replies import Sighting, opened_http
from liarlab.scoring.run import OUTSIDE, Run, Units
from liarlab.scoring.settings import Settings
from liarlab.scoring.worker import Worker
from liarlab.text import Scrub, listed, quoted, quoted_end
from liarlab.transports.command import secrets_of_command
from liarlab.transports.frames import dig
from liarlab.transports.url import secrets_of_server

SUPPORTED = (
    "The tests passed, but got no reply from a client that Liarlab can lie to. On Python 3.10 or "
    "later, those are: httpx and httpx2, the test clients of Starlette, FastAPI, Flask and Django, "
    "requests, and the clients of the MCP SDK and FastMCP. The command must pass on PYTHONPATH and "
    "LIARLAB_INSIDE."
)
USE_A_RELAY = "For any other client, use --url or --server: see docs/score.md."
CONTRACTS_NEED_PYTHON = "The mutants of a contract for MCP need one of those clients."
NO_TESTS = 5  # pytest's exit code


class Suite:
    """Leaving its `with` block ends every run."""

    def __init__(self, settings: Settings, jobs: int) -> None:
        self.settings, self.jobs, self.threads = settings, jobs, ThreadPoolExecutor(jobs)
        self.first = self.second = Run()  # both whole, and with no lie
        self.notes: list[str] = []
        self._workers: list[Worker] = []
        self._idle: LifoQueue[Worker] = LifoQueue()
        self._stopped = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stopped = True
        self.threads.shutdown(wait=False, cancel_futures=True)
        for worker in {*self._workers} - {*self._idle.queue}:  # their threads hear no Ctrl-C
            worker.stop()
        self.threads.shutdown()
        self._close_workers()

    def _close_workers(self) -> None:
        self._idle = LifoQueue()
        while self._workers:
            self._workers.pop().close()

    @property
    def tests(self) -> list[str]:
        return list(self.first.names)

    def run(
        self,
        lie: AnyLie | None,
        units: Units | None,
        ignored: Collection[str] = (),
        *,
        fresh: bool = False,
    ) -> Run:
        return self.do(Run(lie, units, ignored), fresh=fresh)

    def do(self, run: Run, *, fresh: bool = False) -> Run:
        if self._stopped:
            raise KeyboardInterrupt
        try:
            worker = self._idle.get_nowait()
        except Empty:
            self._workers.append(worker := Worker(self.settings))
        try:
            return worker.do(run, fork=self.settings.forks and not fresh)
        finally:
            self._idle.put(worker)

    def scrub(self, sightings: list[Sighting]) -> Scrub:
        given = secrets_of_server(self.settings.server or [])
        return scrub_for(sightings, [*given, *secrets_of_command(self.settings.command)])

    def run_first(self) -> None:
        settings, first = self.settings, self.run(None, None)
        if isinstance(settings.server, str) and any(map(is_mcp, first.sightings)):
            settings.url_is_mcp = True  # only the tests' requests show what a URL serves
            self._close_workers()
            first = self.run(None, None)
        self._must_be_green(first)
        self.first, settings.issued, settings.is_pytest = first, first.issued, bool(first.sessions)
        settings.imports = [name for session in first.finished for name in session["imports"]]

    def _must_be_green(self, first: Run) -> None:
        server = self.settings.server
        reached = bool(first.sightings or first.journal.methods)
        place = f"the server in {URL if isinstance(server, str) else SERVER}"
        if first.hosts:
            flags = " ".join(f"--allow-host {host}" for host in first.hosts)
            problem = (
                f"The tests tried to reach {listed(first.hosts)}, which is not on this machine or "
                f"is a proxy. A score runs them many times. If that is safe, add {flags}"
            )
            raise LabError(quoted(problem, self.scrub(first.sightings), 1000))
        if first.trouble and not first.failures:
            raise self._no_score(f"The run with no lie failed. {first.trouble}", first)
        if first.sessions and first.exit_code == NO_TESTS:
            raise self._no_score("pytest found no test to run.", first)
        if first.exit_code or first.failures:
            problem = f"The tests are red with no lie (exit code {first.exit_code})"
            if server and not reached:
                advice = "Is the server up, and do they read that variable?"
                raise self._no_score(f"{problem}, and never reached {place}. {advice}", first)
            raise self._no_score(f"{problem}, so a red run would prove nothing.", first)
        if not reached and self.settings.lies_inside:
            advice = CONTRACTS_NEED_PYTHON if server else USE_A_RELAY
            raise LabError(f"{SUPPORTED} {advice}")
        if not reached:
            raise LabError(
                f"The tests passed, but never reached {place}. They must read that variable, as "
                "docs/score.md shows. For tests in Python, you can leave out --server and --url."
            )

    def run_again(self) -> None:
        """Tests that pass only once, or only when alone, would seem to catch every lie."""
        settings = self.settings
        if slow := self._why_no_fork():
            self.notes += (
                [f"Each run started pytest anew, which is slow: {slow}."]
                if settings.is_pytest
                else []
            )
        else:
            settings.forks = True
            # Twice, since a fork may leave something on disk that only a new pytest would reset.
            runs = self._side_by_side() + self._side_by_side()
            if all(run.green and seen_by(run) >= seen_by(self.first) for run in runs):
                self.second = runs[0]
                return
            settings.forks = False
            self.notes.append("Each run started pytest anew, which is slow: they fail in a fork.")
        for run in self._side_by_side():
            if not run.green:
                problem = (
                    "The tests are red when run again with no lie, so a red run would prove "
                    "nothing. They may be flaky, or depend on what an earlier run left behind"
                )
                advice = ", or upset each other: try --jobs 1." if self.jobs > 1 else "."
                raise self._no_score(problem + advice, run)
            self.second = run

    def _why_no_fork(self) -> str:
        if self.first.sessions != 1:
            return "the command runs it more than once"
        if any(each.test == OUTSIDE for each in self.first.sightings):
            return "the tests make requests while they are imported"
        if not self.first.finished[0]["can_fork"]:
            return "this Python has no fork, or importing the tests starts a thread"
        return ""

    def _side_by_side(self) -> list[Run]:
        copies = range(min(self.jobs, 2))
        return list(self.threads.map(lambda _: self.run(None, [self.tests]), copies))

    def _no_score(self, problem: str, run: Run) -> LabError:
        scrub, lines = self.scrub(run.sightings), []
        if run.units and run.sessions and run.failures:  # a rerun prints no tracebacks
            lines = [f"  {quoted(f'{x.test}: {x.why}', scrub)}" for x in run.failures.values()][:5]
        elif output := quoted_end(re.sub(r"\x1b\[[\d;]*m", "", run.output), scrub, 25):
            lines = ["Their output ends:", output]
        return LabError("\n".join([quoted(problem, scrub, 1000), *lines]))


def is_mcp(sighting: Sighting) -> bool:
    body = opened_http(sighting.request)["body"]
    return bool(dig(body, "jsonrpc") and CLIENT_METHOD.match(str(dig(body, "method"))))


def seen_by(run: Run) -> set[str]:
    return {each.test for each in run.sightings}
