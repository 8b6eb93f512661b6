"""Cap what an answer prints. It runs once for each of many servers, and it may loop."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO, cast

MAX_LINES = 30
MAX_CHARACTERS = 4000
NOTE = "… The rest of what your code printed is left out.\n"


class Capped:
    """A stream that passes on the start of what it is given."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._passed = ""
        self._full = False

    def write(self, text: str) -> int:
        if not self._full:
            room = MAX_LINES - self._passed.count("\n")
            fits = "".join(text[: MAX_CHARACTERS - len(self._passed)].splitlines(True)[:room])
            self._passed += fits
            self._stream.write(fits)
            if fits != text:
                self._full = True
                self._stream.write(NOTE if self._passed.endswith("\n") else "\n" + NOTE)
        return len(text)

    def flush(self) -> None:
        if not self._full:  # in a kernel, each flush is a message to the browser
            self._stream.flush()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


@contextmanager
def capped_output() -> Iterator[None]:
    stdout, stderr = cast(TextIO, Capped(sys.stdout)), cast(TextIO, Capped(sys.stderr))
    with redirect_stdout(stdout), redirect_stderr(stderr):
        yield
