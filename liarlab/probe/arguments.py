"""Read an audit's arguments, as Python values or as they are typed on a command line."""

import json
import re
import subprocess
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from liarlab.errors import LabError
from liarlab.probe import inputs
from liarlab.text import Scrub, quoted_end
from liarlab.transports.frames import Json
from liarlab.transports.process import Process

Names = str | Iterable[str]
Pairs = str | Iterable[str] | Mapping[str, str]
A_DAY = 86_400


def seconds(timeout: float) -> float:
    if not (isinstance(timeout, int | float) and timeout > 0):
        raise LabError("The timeout must be a number of seconds, more than 0.")
    return min(timeout, A_DAY)  # the system's timers overflow far above this


def strings(given: Any, key: str) -> list[str]:
    each = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not all(isinstance(text, str) for text in each):
        raise LabError(f"{inputs.name(key)} takes text. Write it as {inputs.forms()[key]}.")
    return each


def names(given: Names, key: str) -> tuple[str, ...]:
    """Names from a list, or from "a, b, c" or "a b c", as people type them."""
    if isinstance(given, str):
        if given.lstrip().startswith("["):
            raise LabError(f"{inputs.name(key)} takes no JSON. Write it as {inputs.forms()[key]}.")
        given = given.split("," if "," in given else None)
    return tuple(dict.fromkeys(filter(None, (word.strip() for word in strings(given, key)))))


def clauses(given: Names | None, key: str, known: Callable[[Names], list[str]]) -> list[str]:
    """An empty list is refused: it comes from an unset variable, and would demand nothing."""
    ids = [] if given is None else known(names(given, key))
    if given is not None and not ids:
        raise LabError(f"{inputs.name(key)} names no clause. Name one, or leave it out.")
    return ids


def pairs(given: Pairs | None, separator: str, key: str) -> dict[str, str]:
    """A mapping, or words such as "A=b". A value may be a secret, so no error repeats one."""
    if isinstance(given, Mapping):
        return dict(zip(strings(given, key), strings(given.values(), key), strict=True))
    split = [item.partition(separator) for item in strings(given or (), key)]
    if not all(name.strip() and found for name, found, _ in split):
        raise LabError(f"Write it as {inputs.forms()[key]}.")
    return {name.strip(): value for name, _, value in split}


def headers(given: Pairs | None, key: str) -> dict[str, str]:
    """Refuse a bad header here, because the HTTP library's own error would quote its value."""
    cleaned = {name.strip(): value.strip() for name, value in pairs(given, ":", key).items()}
    for name, value in cleaned.items():
        if not re.fullmatch(r"[\w!#$%&'*+.^`|~-]+", name, re.ASCII):
            form = inputs.forms()[key]
            raise LabError(f"A header name holds a space or a sign. Write it as {form}.")
        if not (value.isascii() and value.isprintable()):
            raise LabError(f"The header {name} holds a line break or a character outside ASCII.")
    return cleaned


def tool_call(given: str | tuple[str, Json]) -> tuple[str, Json]:
    """A tool and its arguments, from "echo", 'echo={"message": "hi"}' or the pair itself."""
    option = inputs.name("call")
    before = option if option.endswith("=") else f"{option} "
    form = f"""For example: {before}'echo={{"message": "hi"}}'"""
    parts: Any = given
    if isinstance(given, str):
        tool, _, text = given.partition("=")
        try:
            parts = tool.strip(), json.loads(text.strip() or "{}")
        except (ValueError, RecursionError) as error:
            raise LabError(f"The arguments of {option} are not JSON: {error}. {form}") from None
    match parts:
        case (str(tool), dict(arguments)) if tool:
            return tool, arguments
    raise LabError(f"{option} takes a tool's name, and its arguments as a JSON object. {form}")


def run_change(argv: list[str], timeout: float, scrub: Scrub) -> None:
    process, command = Process(argv), f"The {inputs.name('change')} command"
    try:
        code = process.finish(timeout)
    except subprocess.TimeoutExpired:
        raise LabError(f"{command} did not finish within {timeout:g} s.") from None
    if code:
        said = quoted_end(process.stderr, scrub)
        raise LabError(f"{command} failed with exit code {code}.\n{said}".strip())
