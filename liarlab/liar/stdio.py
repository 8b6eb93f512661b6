"""Run a relay in this process: a child process is its upstream, and our stdio is its front."""

import errno
import sys
from collections.abc import Sequence
from typing import IO

from liarlab.liar.engine import Engine
from liarlab.liar.lifetime import Lifetime
from liarlab.liar.listeners import Send
from liarlab.liar.relay import Relay
from liarlab.transports.process import Process, background


def claim_stdout() -> Send:
    """Keep stdout for the wire. From now on, a print() in someone's mutant goes to stderr."""
    stdout = open(1, "wb", closefd=False)  # noqa: SIM115
    sys.stdout = sys.stderr

    def write(line: bytes) -> None:
        try:
            stdout.write(line)
            stdout.flush()
        except OSError as error:  # Windows reports a closed pipe as EINVAL
            raise BrokenPipeError if error.errno == errno.EINVAL else error from None

    return write


class RelayProcess:
    def __init__(self, argv: Sequence[str], engine: Engine) -> None:
        self.lifetime = Lifetime()
        self._server = Process(argv, keep_stderr=False)
        self.relay = Relay(engine, self._server.write, claim_stdout())
        self._replies = background(
            self._pump, self._server.stdout, self.relay.from_server, self._server.write
        )

    def read_stdin(self, take: Send) -> None:
        stdin = open(0, "rb", closefd=False)  # noqa: SIM115
        background(self._pump, stdin, take, self.relay.front)

    def run(self) -> int:
        """Relay until either side ends. Returns the exit code."""
        grace, lifetime = 0.0, self.lifetime
        try:
            while self._server.running and not lifetime.over.wait(0.02):
                self.relay.check_trigger()
            server_left = not (self._server.running and self._replies.is_alive())
            grace = 0 if lifetime.crash else 5 if self.relay.owes_a_reply else 1
        finally:
            self._server.close(grace)
        self._replies.join(1)
        if lifetime.crash:
            raise lifetime.crash
        code = self._server.popen.returncode
        if self._server.was_ended or code < 0:  # by us or by a signal: the code is not its own
            return int(server_left)
        return code

    def _pump(self, source: IO[bytes], take: Send, back: Send) -> None:
        try:
            self.lifetime.pump(source, take, back)
        finally:
            self.lifetime.over.set()
