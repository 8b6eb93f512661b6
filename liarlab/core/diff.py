"""Show in a few lines what a lie did to a reply."""

import difflib
import os
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from liarlab.text import Scrub, as_json, clip, one_line

WIDTH = 71
MOST_LINES = 8
LEAD = 24  # characters shown before the first one that differs
NAMING_KEYS = ("name", "id")


def reply_diff(before: Any, after: Any, scrub: Scrub = str) -> list[str]:
    """Of two JSON values. - is only in the real reply, and + only in the edited one."""
    lines = []
    for texts in comparisons(before, after, ""):
        label, old, new = (one_line(scrub(text)) for text in texts)  # masked before any cut
        fits = len(label) + max(len(old), len(new)) + len("- : ") <= WIDTH
        start = 0 if fits else max(0, len(os.path.commonprefix([old, new])) - LEAD)
        for sign, text in (("-", old), ("+", new)):
            if text and old != new:
                lines.append(clip(f"{sign} {label}: {'…' if start else ''}{text[start:]}", WIDTH))
    more = len(lines) - MOST_LINES
    return [*lines[:MOST_LINES], f"  … and {more} more lines"] if more > 1 else lines


def line_diff(old: Sequence[str], new: Sequence[str]) -> list[str]:
    """Of two texts that are short enough to show whole."""
    return [line for line in difflib.ndiff(old, new) if not line.startswith("?")]


def folded(lines: Sequence[str]) -> list[str]:
    """A long diff, with each long run of unchanged lines cut to its last. Headings stay."""
    kept: list[str] = []
    for unchanged, group in groupby(lines, lambda line: line[0] == " " and line[2:3] != "—"):
        run = list(group)
        kept += ["  …", run[-1]] if unchanged and len(run) > 2 and len(lines) > MOST_LINES else run
    return kept


def comparisons(old: Any, new: Any, path: str) -> Iterator[tuple[str, str, str]]:
    """Each place with its two texts, "" where it is absent. A list's names come first."""
    if isinstance(old, dict) and isinstance(new, dict):
        if old == new and list(old) != list(new):
            yield f"{path} keys".lstrip(), ", ".join(old), ", ".join(new)
        for key in old | new:
            place = f"{path}.{key}".removeprefix(".")
            if key in old and key in new:
                yield from comparisons(old[key], new[key], place)
            else:
                was, now = (as_json(side[key]) if key in side else "" for side in (old, new))
                yield place, was, now
    elif isinstance(old, list) and isinstance(new, list):
        was, now = (f"[{', '.join(map(name_of, side))}]" for side in (old, new))
        yield path or "items", was, now
        namesakes = {name_of(item): item for item in new}
        for item in old:
            if (name := name_of(item)) in namesakes:
                yield from comparisons(item, namesakes[name], name)
    else:
        yield path or "value", as_json(old), as_json(new)


def name_of(item: object) -> str:
    names = [item[key] for key in NAMING_KEYS if isinstance(item, dict) and key in item]
    return str(names[0]) if names else as_json(item)
