"""Find the words in the code that a test runs, to tell which fields it may read by name."""

import re
import sys
import sysconfig
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import CodeType, FrameType
from typing import Any

from .link import HANDLING, Json

INSTALLED = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
DATA = (str, bytes, tuple, list, set, frozenset, dict)


def words_in(text: str) -> set[str]:
    """So that `first_name`, `firstName` and `First-Name` are the same two words."""
    return {word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[^\W_][^\W_A-Z]*", text)}


@contextmanager
def words_used_by(items: list[Any]) -> Iterator[set[str]]:
    """Filled when the block ends. Libraries and the service's own handlers do not count."""
    ran: dict[int, tuple[CodeType, Json]] = {}

    def note_call(frame: FrameType, *_: object) -> None:
        if HANDLING.get() is None:
            ran[id(frame.f_code)] = frame.f_code, frame.f_globals

    words: set[str] = set()
    threading.settrace(note_call)
    sys.settrace(note_call)
    try:
        yield words
    finally:
        sys.settrace(None)
    test_files = {str(item.path) for item in items}
    values = [item.callspec.params for item in items if hasattr(item, "callspec")]
    for code, names in list(ran.values()):
        is_library = code.co_filename.startswith((*INSTALLED, "<"))
        is_ours = names.get("__package__") == __package__
        if code.co_filename in test_files or not (is_library or is_ours):
            values += [*code.co_names, *code.co_consts, *map(names.get, code.co_names)]
    for value in values:
        with suppress(Exception):  # from the repr of something of theirs
            words |= words_in(repr(value)) if isinstance(value, DATA) else set()
