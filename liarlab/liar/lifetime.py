"""How long a relay process lives: until one side ends, or anything in it crashes."""

import json
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO

from liarlab.errors import LabError
from liarlab.liar.listeners import Send
from liarlab.transports import frames
from liarlab.transports.relay_notes import NOTE

TOO_LONG = "The relay takes no message of more than 32 MiB."


def remark_on_stderr(text: str) -> None:
    print(NOTE + text, file=sys.stderr, flush=True)


class Lifetime:
    def __init__(self) -> None:
        self.over = threading.Event()
        self.crash: LabError | None = None

    @contextmanager
    def watching(self) -> Iterator[None]:
        """A crash stops the whole relay, because an error reply would pass for a caught lie."""
        try:
            yield
        except Exception as error:
            known = error if isinstance(error, LabError) else None
            self.crash = self.crash or known or LabError(f"The relay crashed: {error!r}")
            self.over.set()

    def pump(self, source: IO[bytes], onward: Send, back: Send) -> None:
        """Hand on each line, until there is no more. `back` reaches whoever wrote them."""
        with self.watching(), suppress(BrokenPipeError):
            while line := source.readline(frames.MAX_MESSAGE + 2):
                if len(line.rstrip(b"\r\n")) <= frames.MAX_MESSAGE:
                    onward(line)
                else:
                    fail_its_request(line, source, onward, back)

    def wait(self) -> int:
        while not self.over.wait(1):  # in steps, or Windows would not see Ctrl-C
            pass
        if self.crash:
            raise self.crash
        return 0


def fail_its_request(line: bytes, source: IO[bytes], onward: Send, back: Send) -> None:
    """Skip the rest of a line that is too long, and send an error to whoever waits for it."""
    remark_on_stderr(TOO_LONG)
    start, end = line[:1000], line[-1000:]
    while not end.endswith(b"\n") and (more := source.readline(2**20)):
        end = (end + more)[-1000:]
    # The id stands before or after the one large member, which may hold ids of its own.
    before, *large = re.split(rb'"(result|error|params)"\s*:', start, maxsplit=1)
    after = end.rstrip()[:-1].rpartition(b"}")[2]
    if large and (id := re.search(rb'"id"\s*:\s*(-?\d+|"[^"]*")', before + after)):
        with suppress(ValueError):
            error = frames.error_for({"id": json.loads(id[1])}, -32603, TOO_LONG)
            (back if large[0] == b"params" else onward)(frames.encode(error))
