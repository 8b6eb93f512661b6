"""Turn a server's bytes into messages, within limits that keep an audit's memory bounded."""

import json
import re
from dataclasses import dataclass
from typing import Any

from liarlab.errors import ProbeError
from liarlab.transports.frames import MAX_MESSAGE, Json, is_message

MAX_LIST_BYTES = MAX_MESSAGE
MAX_LIST_VALUES = 2_000_000  # a small value takes far more room in memory than on the wire
MAX_DEPTH = 128
STRING = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"?')
TOO_BIG = "The server sent more than 32 MiB, or 2,000,000 values, in one list."
TOO_DEEP = f"The server sent JSON nested more than {MAX_DEPTH} deep."


@dataclass(frozen=True)
class Parsed:
    messages: list[Json]  # empty if it is not JSON-RPC
    batch: bool = False
    constant: str | None = None  # NaN or Infinity, which Python reads and JSON does not have


class Reader:
    """Counts the replies to one list, all its pages together."""

    def __init__(self) -> None:
        self.start_list()

    def start_list(self) -> None:
        self._bytes = self._values = 0

    def parse(self, text: str) -> Parsed:
        """Raises ProbeError past a limit."""
        structure = STRING.sub("", text)  # counted before parsing, which is what takes the memory
        brackets = structure.count("{") + structure.count("[")
        size, values = self._bytes + len(text), self._values + brackets + structure.count(",")
        if size > MAX_LIST_BYTES or values > MAX_LIST_VALUES:
            raise ProbeError(TOO_BIG)
        constants: list[str] = []

        def read_constant(name: str) -> float:
            constants.append(name)
            return float(name)

        try:
            value = json.loads(text, parse_constant=read_constant)
        except RecursionError:
            raise ProbeError(TOO_DEEP) from None
        except ValueError:
            return Parsed([])
        if brackets > MAX_DEPTH and is_too_deep(value):
            raise ProbeError(TOO_DEEP)
        messages = value if isinstance(value, list) else [value]
        if not all(map(is_message, messages)):
            return Parsed([])
        if any("result" in message for message in messages):
            self._bytes, self._values = size, values
        return Parsed(messages, isinstance(value, list), next(iter(constants), None))


def is_too_deep(value: Any) -> bool:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(MAX_DEPTH):
        children = (each.values() if isinstance(each, dict) else each for each in level)
        level = [child for some in children for child in some if isinstance(child, dict | list)]
    return bool(level)
