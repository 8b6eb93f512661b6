"""Run the user's test command once, with a relay between it and the server."""

import json
import os
import shlex
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from liarlab.bundled.junit import TestRun, read_junit
from liarlab.liar import journal
from liarlab.liar.launch import http_front, relay_command
from liarlab.paths import new_path
from liarlab.transports.process import STDERR_KEPT, Process, background

SERVER, URL = "LIARLAB_SERVER", "LIARLAB_URL"
Environment = dict[str, str | None]  # None unsets a variable


@dataclass(frozen=True)
class Run:
    exit_code: int | None  # None if it ran out of time
    seconds: float
    output: str  # the end of it
    tests: TestRun | None  # only pytest names its tests
    journal: journal.Journal


class Suite:
    """Someone's tests, and their server. Leaving its `with` block ends every run."""

    def __init__(
        self, command: list[str], server: list[str] | str, mutant_file: Path | None, jobs: int
    ) -> None:
        self.command, self.server, self.mutant_file, self.jobs = command, server, mutant_file, jobs
        self.variable = URL if isinstance(server, str) else SERVER
        self.workers = ThreadPoolExecutor(jobs)
        self._running: set[Process] = set()
        self._stopped = threading.Event()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stopped.set()
        self.workers.shutdown(wait=False, cancel_futures=True)
        for process in list(self._running):  # their threads never hear a Ctrl-C
            process.close()
        self.workers.shutdown()

    def run(self, lies: list[str], timeout: float) -> Run:
        journal_folder, results = new_path(), new_path()
        # Any pytest that the command starts reads this, through make or uv too.
        addopts = f"{os.environ.get('PYTEST_ADDOPTS', '')} {shlex.quote(f'--junitxml={results}')}"
        with self._relay(lies, journal_folder) as environment:
            start = time.monotonic()
            code, output = self.execute(
                self.command, {**environment, "PYTEST_ADDOPTS": addopts}, timeout
            )
            seconds = time.monotonic() - start
        tests = read_junit(results)
        return Run(code, seconds, output, tests, journal.read(journal_folder))

    @contextmanager
    def _relay(self, lies: list[str], journal_folder: Path) -> Iterator[Environment]:
        if isinstance(self.server, str):
            with http_front(
                self.server, lies, mutant_file=self.mutant_file, journal=journal_folder
            ) as url:
                yield {SERVER: None, URL: url, **past_any_proxy()}
        else:
            words = relay_command(
                self.server, lies, mutant_file=self.mutant_file, journal=journal_folder
            )
            yield {SERVER: json.dumps(words), URL: None}

    def execute(
        self, argv: list[str], environment: Environment, timeout: float
    ) -> tuple[int | None, str]:
        """Its exit code, or None if it ran out of time, and the end of its output."""
        process, stdout = Process(argv, environment), bytearray()
        self._running.add(process)

        def keep_the_end() -> None:
            with process.stdout:
                while chunk := os.read(process.stdout.fileno(), STDERR_KEPT):
                    stdout[:] = (stdout + chunk)[-STDERR_KEPT:]

        reader = background(keep_the_end)
        deadline = time.monotonic() + timeout
        try:
            process.close(grace=0 if self._stopped.is_set() else timeout)
        finally:
            self._running.discard(process)
        code = process.popen.returncode if time.monotonic() < deadline else None
        reader.join(1)
        return code, stdout.decode(errors="replace") + process.stderr


def past_any_proxy() -> Environment:
    """The tests' HTTP client would send even a loopback request to HTTP_PROXY."""
    theirs = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")
    hosts = theirs if theirs == "*" else ",".join(filter(None, [theirs, "localhost", "127.0.0.1"]))
    return dict.fromkeys(["no_proxy", "NO_PROXY"], hosts)
