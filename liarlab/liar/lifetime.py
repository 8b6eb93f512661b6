"""How long a relay process lives: until one side ends, or anything in it crashes."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import IO

from liarlab.errors import LabError
from liarlab.transports import frames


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

    def pump(self, source: IO[bytes], take: Callable[[bytes], None], sender: str) -> None:
        """Hand over each line, until there is no more."""
        with self.watching(), suppress(BrokenPipeError):
            while line := source.readline(frames.MAX_MESSAGE + 2):
                if len(line.rstrip(b"\r\n")) > frames.MAX_MESSAGE:
                    raise too_long(sender)
                take(line)

    def wait(self) -> int:
        while not self.over.wait(1):  # in steps, or Windows would not see Ctrl-C
            pass
        if self.crash:
            raise self.crash
        return 0


def too_long(sender: str) -> LabError:
    return LabError(frames.TOO_LONG.replace("server", sender))
