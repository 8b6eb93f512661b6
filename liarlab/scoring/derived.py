"""The smallest lies about each part of a reply."""

import random
import re
import string
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import Any

from liarlab.liar.choice import UNNAMED
from liarlab.scoring.replies import Reply, Sighting
from liarlab.scoring.routes import ID
from liarlab.text import one_line
from liarlab.transports.frames import Json

JsonPath = tuple[str | int, ...]
GONE = object()
PROMISING_HEADER = re.compile(
    "content-(type|disposition|range|location)|location|etag|last-modified|cache-control|expires"
    "|vary|link|allow|www-authenticate|retry-after|access-control-allow-.*|x-total.*|(x-)?ratelimit.*"
)
OTHER_STATUS = {200: 201, 302: 301, 304: 200, 400: 422, 500: 503}
OTHER_HEADER = {
    "header:content-type": ("text/plain", "text/html"),
    "header:cache-control": ("no-store", "max-age=3600"),
}
# The SDKs hold an MCP result to a schema, so only these parts can differ and still reach a test.
MCP_DATA = re.compile(r"/structuredContent/.+|/contents?/\*/text/.+")
MCP_VALUE = re.compile(
    r"/isError|/annotations/\w+Hint|/(contents?/\*|messages/\*/content)/text"
    "|/(tools|prompts|resources|resourceTemplates)"
)


def another(value: Any) -> Any:
    """Another value of the same type, and of the same format if it has a usual one."""
    if isinstance(value, bool):
        return not value
    if not isinstance(value, str):
        return value + 1 if value + 1 != value else value / 2
    if year := re.match(r"(\w{3}, \d\d \w{3} )?(\d{4})(-\d\d-\d\d| \d\d:)", value):
        return f"{value[: year.start(2)]}{int(year[2]) - 4:04}{value[year.end(2) :]}"  # leap too
    if last := re.fullmatch(
        r"(?is)(\W*\d[\W\d]*?|[\da-f-]{15,}|\W*)(\d|(?<=.{15})[a-f])(\W*)", value
    ):
        return f"{last[1]}{2 if last[2] == '1' else 1}{last[3]}"
    kept = re.match(r"(<?\w+://[^/]*|<?(?=/))([^>]*/(?=[^/>]))?|", value)  # no other host is named
    start = kept.end() if kept else 0
    # Drawn from a hash, so that equal texts stay equal, and a secret cannot be read back.
    draw = random.Random(value.encode(errors="replace")).choice
    alphabets = string.ascii_lowercase, string.ascii_uppercase, string.digits

    def unlike(letter: re.Match[str]) -> str:
        alphabet = next((each for each in alphabets if letter[0] in each), alphabets[0])
        return draw(alphabet.replace(letter[0], ""))

    other = value[:start] + re.sub(r"[^\W_]", unlike, value[start:])
    return other if other != value else value + ("/x" if start else "x")


def another_status(status: int) -> int:
    return OTHER_STATUS.get(status, {3: 302, 4: 400, 5: 500}.get(status // 100, 200))


CHANGES: dict[str, Callable[[Any], Any]] = {
    "success": lambda _: 200,
    "swallowed": lambda _: False,
    "changed": another,
    "dropped": lambda _: GONE,
    "emptied": lambda _: [],
    "item-dropped": lambda items: items[:-1],
    "item-repeated": lambda items: [*items, items[-1]],
    "reversed": lambda items: items[::-1],
}


@dataclass(frozen=True)
class Part:
    at: str  # "status", "header:etag", or a JSON pointer in which * is any item
    path: JsonPath  # from the reply's `data`
    holder: Any

    @property
    def value(self) -> Any:
        return self.holder[self.path[-1]]

    def after(self, change: str) -> Any:
        if (self.at, change) == ("status", "changed"):
            return another_status(self.value)
        if change == "changed" and (values := OTHER_HEADER.get(self.at)):
            return values[values[0] in self.value]
        return CHANGES[change](self.value)


def parts_of(data: dict[str, Any]) -> Iterator[Part]:
    if "status" in data:
        yield Part("status", ("status",), data)
        for name in filter(PROMISING_HEADER.fullmatch, data["headers"]):
            yield Part(f"header:{name}", ("headers", name), data["headers"])
    parts = [Part("", ("body",), data)]
    for part in parts:  # it grows, so the shallowest come first
        yield part
        if isinstance(value := part.value, dict | list):
            for key in value if isinstance(value, dict) else range(len(value)):
                step = "*" if isinstance(key, int) or ID.fullmatch(key) else key
                step = step.replace("~", "~0").replace("/", "~1")
                parts.append(Part(f"{part.at}/{step}", (*part.path, key), value))


def changes_to(part: Part, reply: Reply) -> list[str]:
    value, at = part.value, part.at
    if at == "status":
        return ["success", "changed"] if value >= 400 else ["changed"]
    if reply.mirror and at.startswith("/content/"):
        return []
    changes = ["changed"] if isinstance(value, str | int | float) else []
    if isinstance(value, list) and value:
        changes = ["item-dropped", "item-repeated", *(["reversed"] if value != value[::-1] else [])]
    if "status" in reply.data or MCP_DATA.fullmatch(at):
        return [*changes, "dropped"] if at and isinstance(part.holder, dict) else changes
    if at == "/content" and value:
        return ["emptied"]
    if at == "/isError" and value is True:
        return ["swallowed"]
    return changes if MCP_VALUE.fullmatch(at) else []


@dataclass(frozen=True)
class Derived:
    """One change to one part, in every reply of one group."""

    reply: str
    at: str
    change: str

    breaks = UNNAMED
    base = None

    @property
    def id(self) -> str:
        words = one_line(f"{self.reply} {self.at or 'body'} {self.change}").split()
        return " ".join(words).replace("#", "%23")  # as a line of the accepted file holds it

    @property
    def name(self) -> str:
        """Of the part, without the way to it."""
        steps = [step for step in self.at.removeprefix("header:").split("/") if step not in "*"]
        return steps[-1].replace("~1", "/").replace("~0", "~") if steps else "the body"


def told_in(sighting: Sighting, lies: Collection[Derived], issued: Collection[str]) -> Json | None:
    """The reply with these lies in it, or None if none of them is about that reply."""
    names, edited = {lie.reply for lie in lies}, None
    for reply in (reply for reply in sighting.replies(issued) if reply.name in names):
        for lie, part in [(lie, part) for lie, part in lies_about(reply) if lie in lies]:
            if (value := part.after(lie.change)) is GONE:
                del part.holder[part.path[-1]]
            else:
                part.holder[part.path[-1]] = value
            edited = reply
    return sighting.closed(edited) if edited else None


def lies_about(reply: Reply) -> Iterator[tuple[Derived, Part]]:
    """A lie comes once for each item of a list that it applies to."""
    for part in parts_of(reply.data):
        for change in changes_to(part, reply):
            yield Derived(reply.name, part.at, change), part
