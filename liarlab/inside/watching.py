"""Tell `score` which parts of an HTTP reply the tests read, in a run that it wants watched.

Whatever is not known to be harmless counts as reading everything, so a change in a library can
make `score` slower, but not wrong.
"""

import sys
import traceback
from collections.abc import Callable, MutableMapping
from functools import cache, partial
from typing import Any

from .link import WATCHED, ask

ALL = None  # stands for every key at once
NUMBERS = "_liarlab_numbers"  # kept on a reply object. A mock may give out the same one twice.
# Of what a reply object stores, these hold no header or body that `score` lies about.
HARMLESS = {"status_code", "_status_code", "_status", "reason", "extensions"}
HARMLESS |= {"url", "request", "_request", "history", "cookies"}
PARSERS = ("json", "get_json")
LIBRARIES = ("httpx", "httpx2", "requests", "werkzeug", "django", "http")  # the last has cookies
FETCHING = ("send", "open", "request")  # the methods in which their clients take in a reply

ReadPath = tuple[str | None, ...]  # the way to a part, without the places in lists
Note = Callable[..., None]  # takes the keys that lead to a part
unwatched = object.__getattribute__


def watch(reply: Any) -> None:
    """Call this on the object that holds the reply which `relayed` has just fetched."""
    if (number := WATCHED.get()) is not None:
        WATCHED.set(None)
        unwatched(reply, "__dict__").setdefault(NUMBERS, []).append(number)
        type(reply).__getattribute__ = watched  # type: ignore[assignment]
        report(number, ())


@cache  # once is enough
def report(number: int, keys: ReadPath) -> None:
    ask("read", number=number, keys=keys)


def watched(reply: Any, name: str) -> Any:
    """Most methods and properties need no watching, as they come back here for what is stored."""
    stored = unwatched(reply, "__dict__")
    reveals = name not in HARMLESS and (name in stored or name in (*PARSERS, "__dict__"))
    if NUMBERS not in stored or not reveals or is_the_clients_own_read():
        return unwatched(reply, name)

    def note(*keys: str | None) -> None:
        for number in stored[NUMBERS]:
            report(number, keys)

    if name == "headers":
        return StandIn(unwatched(reply, name), lambda key: note("headers", key and key.lower()))
    if name not in PARSERS:
        note(ALL)
        return unwatched(reply, name)
    if isinstance(getattr(type(reply), name, None), property):
        return parsed(partial(unwatched, reply, name), note)
    return partial(parsed, unwatched(reply, name), note)


def is_the_clients_own_read() -> bool:
    """True while a library fetches the reply or parses it, and has called no one else's code."""
    for frame, _ in traceback.walk_stack(sys._getframe(1)):
        if frame.f_code is watched.__code__:  # a property is called from there
            continue
        if str(frame.f_globals.get("__name__")).partition(".")[0] not in LIBRARIES:
            return frame.f_code is parsed.__code__
        if frame.f_code.co_name in FETCHING:
            return True
    return False


def parsed(parse: Callable[..., Any], note: Note, /, *args: Any, **options: Any) -> Any:
    note(ALL if args or options else "body")  # an `object_hook` may read anything
    return with_stand_ins(parse(*args, **options), partial(note, "body"))


def with_stand_ins(value: Any, note: Note) -> Any:
    """A list stays a list, so whoever gets it has read it."""
    if type(value) is list:
        return [with_stand_ins(item, note) for item in value]
    if type(value) is dict:
        return StandIn({k: with_stand_ins(v, partial(note, k)) for k, v in value.items()}, note)
    if isinstance(value, dict | list):
        raise TypeError("Only plain JSON can be watched.")
    return value


def by_key(name: str) -> Callable[..., Any]:
    def method(self: "StandIn", key: Any, *args: Any, **options: Any) -> Any:
        self._note(key if isinstance(key, str) else ALL)
        return getattr(self._real, name)(key, *args, **options)

    return method


def as_a_whole(name: str) -> Callable[..., Any]:
    return lambda self, *args: self.__getattr__(name)(*args)


@MutableMapping.register
class StandIn:
    """For a JSON object, or the headers. It is no real dict, because C code reads those unseen.

    A test that it cannot serve, such as one that sends it as JSON, fails, and is left unwatched.
    """

    __slots__ = ("_note", "_real")
    __getitem__, __contains__, get = map(by_key, ("__getitem__", "__contains__", "get"))
    __len__, __iter__, __repr__ = map(as_a_whole, ("__len__", "__iter__", "__repr__"))
    __str__, __reduce_ex__ = map(as_a_whole, ("__str__", "__reduce_ex__"))
    __setitem__, __delitem__ = map(as_a_whole, ("__setitem__", "__delitem__"))

    def __init__(self, real: Any, note: Note) -> None:
        self._real, self._note = real, note

    def __getattr__(self, name: str) -> Any:
        self._note(ALL)
        return getattr(self._real, name)

    def __eq__(self, other: object) -> bool:
        self._note(ALL)
        return bool(self._real == other)

    @property  # type: ignore[misc]
    def __class__(self) -> type:  # for isinstance
        return type(self._real)
