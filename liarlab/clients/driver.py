"""Anyone's client, behind a driver: a process that answers each line of stdin with one line."""

import json
import os
import queue
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress

from liarlab.clients.stage import GaveUp
from liarlab.contracts.client.observation import LIST, PROMPTS, READ
from liarlab.errors import ProbeError
from liarlab.text import as_json, quoted, quoted_end, scrubber
from liarlab.transports import frames
from liarlab.transports.command import secrets_of_command
from liarlab.transports.frames import dig
from liarlab.transports.process import Process, background

ASKS = {LIST: "tools", READ: "read", PROMPTS: "prompts"}
LOG_ELSEWHERE = "Print one line of JSON for each ask, and send any logging to stderr."


class Driver:
    def __init__(self, argv: Sequence[str], url: str, timeout: float) -> None:
        bypassed = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")  # noqa: SIM112
        no_proxy = ",".join(filter(None, [bypassed, "127.0.0.1"]))
        env = {"LIARLAB_URL": url, "NO_PROXY": no_proxy, "no_proxy": no_proxy}
        self._process = Process(argv, env)
        self._timeout, self._scrub = timeout, scrubber(secrets_of_command(argv))
        self._lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._asked = 0
        self.lists_prompts = False  # until it says so: an older driver would take that for tools
        self._reader = background(self._read)

    def __call__(self, token: str, method: str, uri: str | None) -> list[str]:
        self.check()
        ask = {"token": token, "ask": ASKS[method]} | ({"uri": uri} if uri else {})
        self._asked += 1
        self._process.write(frames.encode(ask))
        line = self._next_line(as_json(ask))
        answer = None
        with suppress(ValueError, RecursionError):
            answer = json.loads(line)
        self.lists_prompts |= isinstance(can := dig(answer, "can"), list) and ASKS[PROMPTS] in can
        if (error := dig(answer, "error")) is not None:
            raise GaveUp(quoted(str(error), self._scrub))
        texts = [dig(answer, "text")] if uri else dig(answer, "names")
        if isinstance(texts, list) and all(isinstance(text, str) for text in texts):
            return texts
        wanted = '{"text": "…"}' if uri else '{"names": ["…"]}'
        raise self.error(
            f'The driver should have answered {wanted} or {{"error": "…"}}. '
            f"It printed: {self._quote(line)}\n{LOG_ELSEWHERE}"
        )

    def check(self) -> None:
        """Between asks it must run and be silent. An extra line would pass for the next answer."""
        if self._asked and not self._lines.empty():
            line = self._quote(self._lines.get())
            raise self.error(f"The driver printed more than was asked for: {line}\n{LOG_ELSEWHERE}")
        if self._asked and not self._process.running:
            raise self._stopped()

    def close(self) -> None:
        self._process.close()
        self._reader.join(0.5)

    def error(self, text: str) -> ProbeError:
        self.close()  # so that all of its stderr has been read
        if end := quoted_end(self._process.stderr, self._scrub):
            text += f"\nIts stderr ends:\n{end}"
        return ProbeError(text)

    def _next_line(self, ask: str) -> bytes:
        deadline = time.monotonic() + self._timeout
        while time.monotonic() < deadline:
            alive = self._process.running and self._reader.is_alive()
            with suppress(queue.Empty):
                return self._lines.get(timeout=0.2)
            if not alive:
                raise self._stopped()
        raise self.error(
            f"The driver did not answer {ask} within {self._timeout:g} s. "
            "End each answer with a newline, and flush stdout."
        )

    def _stopped(self) -> ProbeError:
        try:
            did = f"stopped before the audit was over (exit code {self._process.popen.wait(5)})"
        except subprocess.TimeoutExpired:  # its exit code would be that of our own signal
            did = "closed its stdout before the audit was over"
        return self.error(f"The driver {did}. It must answer until its stdin ends.")

    def _quote(self, line: bytes) -> str:
        return quoted(line.decode(errors="replace").strip(), self._scrub, 200)

    def _read(self) -> None:
        """Keeps at most one line too many, so that a flood takes no memory."""
        taken = 0
        with self._process.stdout as stdout:
            while line := stdout.readline(frames.MAX_MESSAGE):
                if line.strip() and taken <= self._asked:
                    self._lines.put(line)
                    taken += 1
