"""Run the test command, one run at a time: as a new process, or as a fork of a waiting pytest."""

import os
import time
from queue import SimpleQueue

from liarlab.inside.reporter import Ending
from liarlab.scoring.listener import TestListener
from liarlab.scoring.places import Environment, HttpFront, McpRelay, Place
from liarlab.scoring.run import WHOLE, Run
from liarlab.scoring.settings import Settings, python_path
from liarlab.text import listed
from liarlab.transports.process import STDERR_KEPT, Process, background

LEAVE_S = 10  # for a waiting pytest to run its own clean-up


class Worker:
    def __init__(self, settings: Settings) -> None:
        self._settings, self._listener = settings, TestListener(settings)
        self._process: Process | None = None
        self._output, self._stopped = bytearray(), False
        self._place = Place(settings.server)
        if settings.relays_mcp and settings.server:
            self._place = McpRelay(settings.server, settings.choice.file)
        elif isinstance(settings.server, str) and not settings.lies_inside:
            self._place = HttpFront(settings.server, self._listener.environment(adapters=False))

    def do(self, run: Run, *, fork: bool) -> Run:
        if not fork:
            self._dismiss()
        self._listener.run, start = run, time.monotonic()
        with self._place.during(run) as environment:
            (self._in_a_fork if fork else self._in_a_new_process)(run, environment)
        run.seconds = time.monotonic() - start
        run.trouble = run.trouble or trouble_in(run, self._settings.is_pytest)
        if not run.sessions and not self._settings.is_pytest:
            said = f"The command went red (exit code {run.exit_code})."
            run.names[WHOLE] = WHOLE
            run.passed.add(WHOLE)
            run.failures = (
                {WHOLE: Ending(WHOLE, "failed", "AssertionError", said)} if run.exit_code else {}
            )
        return run

    def _in_a_new_process(self, run: Run, environment: Environment) -> None:
        deadline = time.monotonic() + self._settings.timeout
        process = self._start(environment)
        process.close(grace=self._settings.timeout)
        run.exit_code = process.popen.returncode if time.monotonic() < deadline else None
        self._reader.join(1)
        run.output, self._process = self._output.decode(errors="replace") + process.stderr, None

    def _in_a_fork(self, run: Run, environment: Environment) -> None:
        if not (self._process and self._listener.orders):
            self._listener.orders = SimpleQueue()
            self._process = self._start(environment)
        self._listener.orders.put({"fork": True, "units": run.units})
        process, deadline = self._process, time.monotonic() + self._settings.timeout
        while not run.ended.wait(0.05):
            if not process.running or time.monotonic() > deadline:
                run.exit_code = process.popen.returncode
                self._dismiss(grace=0)
                return

    def _start(self, environment: Environment) -> Process:
        link = self._listener.environment(adapters=self._settings.lies_inside)
        environment = {**environment, **link, "PYTHONPATH": python_path()}
        self._process = process = Process(
            self._settings.command, environment, cwd=self._settings.folder
        )
        self._output = output = bytearray()

        def keep_the_end() -> None:
            with process.stdout:
                while chunk := os.read(process.stdout.fileno(), STDERR_KEPT):
                    output[:] = (output + chunk)[-STDERR_KEPT:]

        self._reader = background(keep_the_end)
        if self._stopped:
            process.close()
        return process

    def _dismiss(self, grace: float = LEAVE_S) -> None:
        self._listener.run = Run(units=[])
        if orders := self._listener.orders:
            orders.put({"fork": False, "units": []})
        if process := self._process:
            process.close(grace)
        self._process = self._listener.orders = None

    def stop(self) -> None:
        """From another thread: end the run that is under way."""
        self._stopped = True
        if process := self._process:
            process.close()

    def close(self) -> None:
        try:
            self._dismiss()
        finally:
            self._place.close()
            self._listener.shutdown()
            self._listener.server_close()


def trouble_in(run: Run, is_pytest: bool) -> str:
    code = run.exit_code
    if run.hosts:
        return f"The tests tried to reach {listed(run.hosts)}, which is not on this machine."
    if code is None:
        return (
            f"{run.names.get(run.test, 'The tests')} ran out of time. If that is only slow, raise "
            "--timeout. If it waits for ever under this lie, give it a limit of its own."
        )
    if run.sessions or is_pytest:
        finished = len(run.finished) >= max(run.sessions, 1)
        return "" if finished else "pytest was killed or stopped before its tests had all run."
    # A shell or npm turns signal N into 128 + N, and Windows has codes of its own for a crash.
    if code < 0 or 128 < code <= 192 or code >= 0xC0000000:
        return f"The tests were killed or interrupted (exit code {code})."
    return ""
