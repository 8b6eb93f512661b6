"""The stdio transport: one message per line."""

import re
from collections.abc import Mapping, Sequence
from itertools import islice

from liarlab.errors import ProbeError
from liarlab.text import Scrub, quoted, quoted_end
from liarlab.transports import frames
from liarlab.transports.frames import Json
from liarlab.transports.link import Link, NotMcp
from liarlab.transports.process import Process, background

NOISE_KEPT = 3
NOISE_LENGTH = 64 * 1024
GRACE = 1.0


class StdioLink(Link):
    def __init__(
        self,
        argv: Sequence[str],
        env: Mapping[str, str] | None = None,
        timeout: float = 30,
        scrub: Scrub = str,
    ) -> None:
        super().__init__(timeout, scrub)
        self.process = Process(argv, env)
        self._past_limit: ProbeError | None = None
        self._request_line = self._batch_line = ""  # allowed in some revisions only
        self._reading = background(self._read)

    def send(self, message: Json) -> None:
        self.process.write(frames.encode(message))

    def check(self) -> None:
        if self._past_limit:
            raise self._past_limit  # its stderr would only tell of our closed pipe
        if not (self.process.running and self._reading.is_alive()):
            self.close(gracefully=True)
            code = self.process.popen.returncode
            raise self.error(f"The server stopped before it answered (exit code {code}).", NotMcp)

    def close(self, *, gracefully: bool = False) -> None:
        self.process.close(GRACE if gracefully else 0)
        self._reading.join(0.5)

    def take_noise(self) -> list[str]:
        if self._request_line and self.protocol == frames.PROTOCOL:
            self._keep_noise(f"A request, which a 2026 server may not send: {self._request_line}")
        if self._batch_line and self.protocol != frames.BATCH_PROTOCOL:
            self._keep_noise(f"A batch, which {self.protocol} does not have: {self._batch_line}")
        self._request_line = self._batch_line = ""
        return super().take_noise()

    def error(self, text: str, kind: type[ProbeError] = ProbeError) -> ProbeError:
        lines = [str(super().error(text))]
        if self.noise:
            lines += [
                f"Its stdout held text that is not MCP: {quoted(self.noise[0], self.scrub, 200)}"
            ]
        if end := quoted_end(self.process.stderr, self.scrub):
            lines += ["Its stderr ends:", end]
        return kind("\n".join(lines))

    def _read(self) -> None:
        try:
            with self.process.stdout as stdout:
                while line := stdout.readline(frames.MAX_MESSAGE + 2):
                    line = line.rstrip(b"\r\n")
                    if len(line) > frames.MAX_MESSAGE:
                        raise ProbeError(frames.TOO_LONG)
                    self._take_line(line)
        except ProbeError as error:
            self._past_limit = error

    def _take_line(self, data: bytes) -> None:
        line = data.decode(errors="replace")
        if "\ufffd" in line and line.encode() != data:
            self._keep_noise(f"Bytes that are not UTF-8, in: {line[:NOISE_LENGTH]}")
        parsed = self._reader.parse(line)
        if not parsed.messages:
            # Status text with no newline of its own ends up in front of the next message.
            for start in islice((found.start() for found in re.finditer(r'(?<=.){\s*"', line)), 10):
                if (parsed := self._reader.parse(line[start:])).messages:
                    break
            self._keep_noise(line[:start] if parsed.messages else line)
        if parsed.constant:
            self._keep_noise(f"{parsed.constant}, which is not JSON, in: {line[:NOISE_LENGTH]}")
        if parsed.batch:
            self._batch_line = line[:NOISE_LENGTH]
        for message in parsed.messages:
            if "method" in message and "id" in message:
                self._request_line = line[:NOISE_LENGTH]
            self.receive(message)

    def _keep_noise(self, text: str) -> None:
        if len(self.noise) < NOISE_KEPT:
            self.noise.append(text[:NOISE_LENGTH])
