"""Carry lines between clients and a real server, and let a Liar edit the ones it cares about."""

import json
import sys
import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from liarlab.errors import LabError
from liarlab.liar.liar import Liar, Send
from liarlab.liar.lies import Wire
from liarlab.wire import frames
from liarlab.wire.frames import Json, dig, id_key
from liarlab.wire.process import Process, background

CONTROL = "liarlab/control"
Control = Callable[[Json], Liar]


@dataclass(frozen=True)
class Pending:
    request: Json
    wire: Wire
    liar: Liar
    send: Send


class Relay:
    def __init__(self, argv: Sequence[str], liar: Liar, control: Control | None = None) -> None:
        self.liar = liar
        self.done = threading.Event()
        self._control = control
        self._lock = threading.RLock()
        self._pending: dict[str, Pending] = {}
        self._crash: LabError | None = None
        # Not sys.stdout: a print() in someone's mutant must not reach the wire.
        self._stdout = open(1, "wb", closefd=False)  # noqa: SIM115
        sys.stdout = sys.stderr
        self._server = Process(argv, keep_stderr=False)
        self._replies = background(self._pump, self._server.stdout, self._from_server)

    def serve_stdin(self) -> None:
        stdin = open(0, "rb", closefd=False)  # noqa: SIM115
        background(self._pump, stdin, lambda line: self.submit(line, self._write, self.liar.caller))

    def run(self) -> int:
        """Relay until either side ends. Returns the exit code."""
        grace = 0.0
        try:
            while self._server.running and not self.done.wait(0.02):
                with self._lock:
                    self.liar.watch()
            server_left = not (self._server.running and self._replies.is_alive())
            owed = any(p.request["method"] != frames.LISTEN for p in list(self._pending.values()))
            grace = 0 if self._crash else 5 if owed else 1
        finally:
            self._server.close(grace)
        self._replies.join(1)
        if self._crash:
            raise self._crash
        code = self._server.popen.returncode
        return code if code >= 0 else int(server_left)  # negative: ended by a signal

    def submit(self, line: bytes, send: Send, caller: str) -> None:
        message = frames.decode(line) or {}
        method = message.get("method")
        with self._lock:
            if method == CONTROL and self._control and send == self._write:
                self.liar = self._control(message["params"])
                send(frames.encode(frames.result_for(message, {})))
                return
            if method == "notifications/cancelled":
                self.cancel({"id": dig(message, "params", "requestId")})
            elif method and "id" in message:
                onward, wire = self.liar.request(message, send, caller)
                if onward is None:
                    return
                self._pending[id_key(message)] = Pending(message, wire, self.liar, send)
                line = line if onward is message else frames.encode(onward)
        self._server.write(line)

    def cancel(self, request: Json) -> None:
        with self._lock:
            self.liar.listeners.pop(id_key(request), None)

    def _from_server(self, line: bytes) -> None:
        message = frames.decode(line) or {}
        with self._lock:
            if message.get("method") == frames.LIST_CHANGED and not self.liar.lets(message):
                return
            is_reply = message and "method" not in message
            asked = self._pending.pop(id_key(message), None) if is_reply else None
            if asked is None:
                self._write(line)
                return
            honest = json.dumps(message)
            told = asked.liar.reply(asked.request, message, asked.wire)
            asked.send(line if json.dumps(told) == honest else frames.encode(told))

    def _write(self, line: bytes) -> None:
        self._stdout.write(line)
        self._stdout.flush()

    def _pump(self, lines: Iterable[bytes], take: Callable[[bytes], None]) -> None:
        try:
            with suppress(BrokenPipeError):
                for line in lines:
                    take(line)
        except LabError as error:
            self._crash = error
        finally:
            self.done.set()
