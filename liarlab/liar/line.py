"""Read a message out of a line as forgivingly as a client might, and write it back as it came."""

import json
import re
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import islice

from liarlab.transports.frames import Json

STRING_OR_NUMBER = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|-?(?:Infinity|\d[\d.eE+-]*)')
UNDECODED = re.compile("[\udc80-\udcff]")  # how surrogateescape holds a byte that is not UTF-8
OTHER_SURROGATE = re.compile("[\ud800-\udc7f\udd00-\udfff]")


@dataclass(frozen=True)
class ParsedLine:
    """An edit must tell its own lie and no other, so it mends none of the server's faults."""

    message: Json = field(default_factory=dict)  # empty if the line holds none
    prefix: str = ""  # status text with no newline of its own
    is_utf8: bool = True
    numbers: dict[str, str] = field(default_factory=dict)  # as Python would write it: as it came

    def holding(self, message: Json) -> bytes:
        text = json.dumps(message, separators=(",", ":"), ensure_ascii=self.is_utf8)
        if self.numbers:
            text = STRING_OR_NUMBER.sub(lambda found: self.numbers.get(found[0], found[0]), text)
        text = OTHER_SURROGATE.sub(lambda found: json.dumps(found[0])[1:-1], text)
        return f"{self.prefix}{text}\n".encode(errors="surrogateescape")


def read_line(data: bytes) -> ParsedLine:
    text = data.decode(errors="surrogateescape")
    numbers: dict[str, str] = {}

    def number(written: str) -> float:
        value = float(written)
        if value in (0, float("inf"), -float("inf")) or Decimal(repr(value)) != Decimal(written):
            numbers[json.dumps(value)] = written  # such as 1e400, which no float can hold
        return value

    for start in islice((found.start() for found in re.finditer(r'{\s*"', text)), 10):
        try:
            message = json.loads(text[start:], parse_float=number)
        except (ValueError, RecursionError):
            continue
        if message.keys() & {"method", "result", "error"}:
            return ParsedLine(message, text[:start], not UNDECODED.search(text), numbers)
    return ParsedLine()
