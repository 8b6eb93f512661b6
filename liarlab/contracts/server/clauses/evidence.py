"""What several clauses ask of a walk, and how they quote one."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from liarlab.contracts.server.observation import STAMPS, Observation, Walk, canonical
from liarlab.core.verdict import Frame, Unproven
from liarlab.text import as_json, listed
from liarlab.transports.frames import Json

ABSENT = "(absent)"


def answered(walk: Walk) -> Walk:
    if not walk.pages:
        raise Unproven(
            f"{walk.listing.method} was refused ({walk.label}): {as_json(walk.error)}.",
            "Make the server answer it.",
        )
    return walk


def whole(walk: Walk) -> Walk:
    """The walk, if its names can be trusted."""
    if answered(walk).end != "end":
        raise Unproven(f"The walk never reached its end ({walk.label}).", "Mend pages-end first.")
    if not walk.readable:
        key, noun = walk.listing.items_key, walk.listing.noun
        raise Unproven(
            f"`{key}` is not an array of named {noun}s ({walk.label}).", "Mend list-readable first."
        )
    return walk


def at_least_two(names: list[str]) -> None:
    if len(names) < 2:
        raise Unproven(
            "Fewer than two tools: nothing to compare.", "Audit it when it has two tools."
        )


def every_page(seen: Observation) -> Iterator[tuple[str, Json]]:
    answered(next((walk for walk in seen.walks if walk.pages), seen.first))
    for walk in seen.walks:
        for number, page in enumerate(walk.pages, 1):
            yield f"{walk.label}, page {number}", page


def envelope(where: str, page: Json) -> Frame:
    """A page with its bulk left out."""
    return where, {
        k: "…" if isinstance(v, list | dict) and k not in STAMPS else v for k, v in page.items()
    }


def names_of(walk: Walk) -> Frame:
    return walk.label, {"names": walk.names}


def set_difference(old: list[str], new: list[str]) -> str:
    before, after = set(old), set(new)
    parts = {"missing": sorted(before - after), "extra": sorted(after - before)}
    return "; ".join(f"{word}: {listed(names)}" for word, names in parts.items() if names)


def order_difference(old: list[str], new: list[str]) -> str:
    place, (was, now) = next(
        (place, pair) for place, pair in enumerate(zip_longest(old, new), 1) if pair[0] != pair[1]
    )
    return f"place {place} holds {now}, not {was}"


def first_difference(old: Any, new: Any, path: str) -> tuple[str, Any, Any]:
    """Where two unequal definitions part. If only key order moved, the keys at that place."""
    if isinstance(old, dict) and isinstance(new, dict):
        for dump in (canonical, as_json):
            for key in old | new:
                was, now = old.get(key, ABSENT), new.get(key, ABSENT)
                if dump(was) != dump(now):
                    return first_difference(was, now, f"{path}.{key}")
        return f"the keys of {path}", list(old), list(new)
    return path, old, new


def change_between(old: Walk, new: Walk) -> tuple[str, Frame, Frame]:
    """How two catalogs differ, with the frames that show it."""
    for name, was in old.definitions.items():
        now = new.definitions.get(name, was)
        if canonical(was) != canonical(now):
            path, was, now = first_difference(was, now, name)
            return f"{path} differs", (old.label, {path: was}), (new.label, {path: now})
    words = set_difference(old.names, new.names) or "a repeated name has another definition"
    return words, names_of(old), names_of(new)
