"""A child process that never blocks its owner and never outlives it."""

import json
import os
import queue
import re
import shutil
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import IO, Any, cast

import psutil

from liarlab.errors import ProbeError
from liarlab.transports import guardian

STDERR_KEPT = 64 * 1024
# A group of its own, so that Ctrl-C and Jupyter's stop button reach only the owner.
OWN_PROCESS_GROUP: dict[str, Any] = {
    "start_new_session": True,
    "creationflags": getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
}


def background(work: Callable[..., object], *args: object) -> threading.Thread:
    thread = threading.Thread(target=work, args=args, daemon=True)
    thread.start()
    return thread


class Guardian:
    """The owner's end of guardian.py, started with the first child."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None

    def tell(self, news: int | str) -> None:
        with self._lock:
            if self._process is None or self._process.poll() is not None:
                self._process = subprocess.Popen(
                    [sys.executable, "-P", guardian.__file__],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    bufsize=0,
                    **OWN_PROCESS_GROUP,
                )
            with suppress(OSError):  # it has just been ended: EPIPE, or EINVAL on Windows
                cast(IO[bytes], self._process.stdin).write(json.dumps(news).encode() + b"\n")


GUARDIAN = Guardian()


class Process:
    def __init__(
        self,
        argv: Sequence[str],
        env: Mapping[str, str | None] | None = None,
        *,
        cwd: os.PathLike[str] | None = None,
        keep_stderr: bool = True,
    ) -> None:
        """`env` adds to our own environment, and None there unsets a variable."""
        variables = {**os.environ, **(env or {})}
        try:
            self.popen = subprocess.Popen(
                [shutil.which(argv[0]) or argv[0], *argv[1:]],  # which() finds npx.cmd on Windows
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE if keep_stderr else None,
                env={name: value for name, value in variables.items() if value is not None},
                cwd=cwd,
                **OWN_PROCESS_GROUP,
            )
        except OSError as error:
            if re.match(r"\w+=", argv[0]):  # its value may be a secret
                raise ProbeError("No shell runs, so put `env` in front of NAME=value.") from None
            if isinstance(error, FileNotFoundError) and " " in argv[0].strip():
                raise ProbeError(
                    f"There is no program whose name starts {argv[0].split()[0]!r} and has spaces. "
                    "If that is a whole command, give each of its words by itself, with no quotes."
                ) from None
            cause = "no such command" if isinstance(error, FileNotFoundError) else error.strerror
            raise ProbeError(f"Could not start {argv[0]!r}: {cause}.") from None
        GUARDIAN.tell(self.popen.pid)
        self._root = psutil.Process(self.popen.pid)
        self._family: list[psutil.Process] = []
        self.stdout = cast(IO[bytes], self.popen.stdout)
        self.was_ended = False  # by `close`, because it did not leave
        self._stderr = b""
        self._outbox: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        background(self._feed, self.popen.stdin)
        self._drainer = background(self._drain, self.popen.stderr) if keep_stderr else None

    @property
    def running(self) -> bool:
        return self.popen.poll() is None

    @property
    def stderr(self) -> str:
        """The end of what it wrote there, without colour codes."""
        return re.sub(r"\x1b\[[\d;]*m", "", self._stderr.decode(errors="replace"))

    def write(self, data: bytes) -> None:
        self._outbox.put(data)

    def finish(self, timeout: float) -> int:
        """Give it no input, and wait for its exit code. Raises subprocess.TimeoutExpired."""
        background(self.stdout.read)  # or a full pipe would stop it
        self._outbox.put(None)
        try:
            return self.popen.wait(timeout)
        finally:
            self.close()

    def close(self, grace: float = 0) -> None:
        """End its input, allow it `grace` seconds to leave, then end it and all it started."""
        try:
            self._family += guardian.descendants(self._root)
            self._outbox.put(None)
            with suppress(subprocess.TimeoutExpired):
                self.popen.wait(grace)
        finally:
            self.was_ended |= self.running
            guardian.end_tree(self._root, self._family)
            self.popen.wait()
            GUARDIAN.tell(-self.popen.pid)
        if self._drainer:
            self._drainer.join(0.5)

    def _feed(self, stdin: IO[bytes]) -> None:
        with suppress(OSError), stdin:
            for data in iter(self._outbox.get, None):
                stdin.write(data)
                stdin.flush()

    def _drain(self, stderr: IO[bytes]) -> None:
        with stderr:
            while chunk := os.read(stderr.fileno(), STDERR_KEPT):
                self._stderr = (self._stderr + chunk)[-STDERR_KEPT:]
