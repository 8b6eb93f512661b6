"""Tell `score` which parts of an HTTP reply the tests read, in a run that it wants watched.

The tests get the real values. Whatever is not known to be harmless counts as reading everything,
so a change in a library can make `score` slower, but not wrong.
"""

import sys
import traceback
import zlib
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from .link import WATCHED, ask
from .uses import ALL, Use, uses_in

NUMBERS = "_liarlab_numbers"  # kept on a reply object. A mock may give out the same one twice.
# Of what a reply object stores, these hold no header or body that `score` lies about.
HARMLESS = {"status_code", "_status_code", "_status", "reason", "extensions"}
HARMLESS |= {"url", "request", "_request", "history", "cookies"}
PARTS = {"json": "body", "get_json": "body", "headers": "headers"}  # by the attribute that gives it
LIBRARIES = ("httpx", "httpx2", "requests", "werkzeug", "django", "http")  # the last has cookies
FETCHING = ("send", "open", "request")  # the methods in which their clients take in a reply

unwatched = object.__getattribute__


def watch(reply: Any) -> None:
    """Call this on the object that holds the reply which `relayed` has just fetched."""
    if (number := WATCHED.get()) is not None:
        WATCHED.set(None)
        unwatched(reply, "__dict__").setdefault(NUMBERS, []).append(number)
        type(reply).__getattribute__ = watched  # type: ignore[assignment]
        report(number, ())


@cache  # once is enough
def report(number: int, use: Use) -> None:
    ask("read", number=number, use=use)


def watched(reply: Any, name: str) -> Any:
    """Most methods and properties need no watching, as they come back here for what is stored."""
    stored = unwatched(reply, "__dict__")
    reveals = name not in HARMLESS and (name in stored or name in (*PARTS, "__dict__"))
    if NUMBERS not in stored or not reveals or is_the_clients_own_read():
        return unwatched(reply, name)
    uses: list[Use] = [(ALL,)]
    if part := PARTS.get(name):
        uses = [(part, *use) for use in uses_in(sys._getframe(1), name)]
    for number in stored[NUMBERS]:
        for use in uses:
            report(number, use)
    if part != "body":
        return unwatched(reply, name)
    parse = partial(parsing, stored[NUMBERS])
    if isinstance(getattr(type(reply), name, None), property):
        return parse(unwatched, reply, name)
    return partial(parse, unwatched(reply, name))


def parsing(numbers: list[int], parse: Callable[..., Any], /, *args: Any, **options: Any) -> Any:
    """While this is on the stack, what the library reads is for a use that has been reported."""
    value = parse(*args, **options)
    for number in numbers:  # a parser of the project's own may rename the keys
        ask("body", number=number, checksum=checksum_of(value))
    return value


def checksum_of(body: object) -> int:
    return zlib.crc32(ascii(body).encode())


def is_the_clients_own_read() -> bool:
    """True while a library fetches the reply or parses it, and has called no one else's code."""
    for frame, _ in traceback.walk_stack(sys._getframe(1)):
        if frame.f_code is watched.__code__:  # a property is called from there
            continue
        if str(frame.f_globals.get("__name__")).partition(".")[0] not in LIBRARIES:
            return frame.f_code is parsing.__code__
        if frame.f_code.co_name in FETCHING:
            return True
    return False
