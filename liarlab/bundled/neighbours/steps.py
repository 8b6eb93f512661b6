"""The small steps by which a neighbour's catalog differs from the good server's."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import permutations
from typing import Any

from liarlab.transports.frames import Json

Tools = list[Json]
PLACES = ("1st", "2nd", "3rd", "4th")
# Not in alphabetical order, so that sorting them shows.
OTHER_NAMES = ("search", "fetch", "tally", "book", "Search", "cancel", "quote")


@dataclass(frozen=True)
class Step:
    id: str
    words: str  # what the server does, such as "drops its 1st tool"
    apply: Callable[[Tools], Tools]


def tool(name: str) -> Json:
    return {"name": name, "description": "Do a thing.", "inputSchema": {"type": "object"}}


def pick(places: tuple[int, ...], tools: Tools) -> Tools:
    return [dict(tools[place]) for place in places]


def insert(place: int, tools: Tools) -> Tools:
    return [*tools[:place], tool("stranger"), *tools[place:]]


def rewrite(place: int, field: str, new: Callable[[Any], Any], tools: Tools) -> Tools:
    edited = {**tools[place], field: new(tools[place].get(field))}
    return [edited if each is tools[place] else each for each in tools]


def picked(*places: int) -> Step:
    """The good server's tools from these places, in this order."""
    numbers = [str(place + 1) for place in places]
    words = f"lists its tools as numbers {', '.join(numbers)}" if places else "lists no tool"
    return Step("lists-" + ("-".join(numbers) or "nothing"), words, partial(pick, places))


def drops() -> Iterator[Step]:
    for gone in range(3):
        rest = tuple(place for place in range(3) if place != gone)
        yield Step(f"drops-{PLACES[gone]}", f"drops its {PLACES[gone]} tool", partial(pick, rest))


def additions() -> Iterator[Step]:
    for place, nth in enumerate(PLACES):
        yield Step(f"stranger-{nth}", f"lists a stranger {nth}", partial(insert, place))


def renamings(how: str, new: Callable[[str], str]) -> Iterator[Step]:
    for place, nth in enumerate(PLACES[:3]):
        yield Step(f"{how}-{nth}", f"{how} its {nth} name", partial(rewrite, place, "name", new))


def other_sets() -> list[Step]:
    """Each changes the set of names at one place."""
    return [*drops(), *additions(), *renamings("lengthens", lambda name: name + "_v2")]


def selections() -> Iterator[Step]:
    """Every choice of the three tools, in every order."""
    for size in (3, 2, 1, 0):
        yield from (picked(*places) for places in permutations(range(3), size))


def repeats() -> Iterator[Step]:
    """Each tool twice: beside itself, at the far end, and in the place of another."""
    for twice in range(3):
        yield picked(*sorted((0, 1, 2, twice)))
        yield picked(twice, 0, 1, 2) if twice else picked(0, 1, 2, 0)
        yield picked(*(twice if place == (twice + 1) % 3 else place for place in range(3)))


def rewordings(mark: str) -> Iterator[Step]:
    """Each puts `mark` in one definition: each tool's description, then each other field."""
    edits: dict[str, Callable[[Any], Any]] = {
        "description": lambda text: f"{text} ({mark})",
        "inputSchema": lambda schema: {**schema, "properties": {mark: {"type": "string"}}},
        "outputSchema": lambda schema: {**schema, "title": mark},
        "title": lambda _: mark,
    }
    for field, new in edits.items():
        for place in range(3) if field in ("description", "inputSchema") else [1]:
            words = f"changes the {field} of its {PLACES[place]} tool"
            yield Step(f"{PLACES[place]}-{field}", words, partial(rewrite, place, field, new))
