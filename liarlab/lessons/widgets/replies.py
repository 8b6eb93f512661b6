"""Show a server's reply: as JSON, in outline, or as a diff against another."""

import json
from collections.abc import Sequence
from typing import Any

from liarlab.contracts.server.observation import Observation, Walk
from liarlab.core.diff import comparisons, line_diff
from liarlab.display.view import View, render
from liarlab.text import as_json, clip, printable
from liarlab.transports.frames import Json, dig
from liarlab.transports.listings import TOOLS, Listing


def show(value: Any, depth: int = 4) -> View:
    """A value as the JSON that it was on the wire, folded below `depth`."""

    def fold(part: Any, left: int) -> Any:
        if not (part and isinstance(part, dict | list)):
            return part
        if left == 0:
            return "…"
        if isinstance(part, list):
            return [fold(item, left - 1) for item in part]
        return {key: fold(item, left - 1) for key, item in part.items()}

    return View(
        printable(json.dumps(fold(value, depth), indent=2, ensure_ascii=False, default=repr))
    )


def parameters_of(tool: Any) -> list[str]:
    parameters = dig(tool, "inputSchema", "properties")
    return list(parameters) if isinstance(parameters, dict) else []


def field_line(key: str, value: Any) -> str:
    return f"{key}: {clip(as_json(value), 60)}"


def details(tool: Any, other: Any) -> list[str]:
    """What tells a definition from `other`, where name(parameters) does not."""
    if not other or parameters_of(tool) != parameters_of(other):
        return []
    places = comparisons(tool, other, "")
    return [f"{path}: {clip(ours, 60)}" for path, ours, theirs in places if ours and ours != theirs]


def outline(result: Json, listing: Listing = TOOLS, beside: Walk | None = None) -> list[str]:
    """A page in a few lines: each tool as name(parameters), then the other fields.

    What is usually left out is shown if it differs from the list that this page stands `beside`.
    """
    tools, lines = result.get(listing.items_key), []
    for tool in tools if isinstance(tools, list) else ():
        name = str(dig(tool, listing.identity))
        lines.append(f"{name}({', '.join(parameters_of(tool))})")
        lines += [f"  {line}" for line in details(tool, beside and beside.definitions.get(name))]
    usual = beside.pages[0] if beside and beside.pages else result
    hidden = ["_meta"]
    hidden += ["resultType"] if result.get("resultType") == usual.get("resultType") else []
    hidden += [listing.items_key] if isinstance(tools, list) else []
    first = [key for key in ("ttlMs", "cacheScope") if key in result]
    rest = [key for key in result if key not in (*first, *hidden)]
    lines += [field_line(key, result[key]) for key in first + rest]
    return [printable(line) for line in lines]


def compare(old: Walk, new: Walk) -> list[str]:
    def lines(walk: Walk, beside: Walk) -> list[str]:
        pages = [line for page in walk.pages for line in outline(page, walk.listing, beside)]
        return pages or [printable(field_line("error", walk.error))]

    return line_diff(lines(old, new), lines(new, old))


def marked(lines: Sequence[str]) -> bool:
    return any(not line.startswith(" ") for line in lines)


def as_sent(walk: Walk) -> str:
    """Most looks are alike, and this says so far faster than a diff does."""
    return as_json([walk.pages, walk.error])


def what_differs(honest: Observation, seen: Observation) -> list[str]:
    """The first list against the honest one, and then the first later look that differs from it."""
    lines = [f"+ on stdout: {printable(clip(line, 60))}" for line in seen.noise[:1]]
    lines += compare(honest.first, seen.first)
    later = [*seen.repeats, *seen.restarts, seen.bare, seen.call and seen.call.after, seen.other]
    first = as_sent(seen.first)
    for walk in [*later, *(seen.change.after if seen.change else ())]:
        if walk and as_sent(walk) != first and marked(moved := compare(seen.first, walk)):
            lines += [f"  — {walk.label}, against list 1 —", *moved]
            break
    if seen.subscriptions and seen.changes:
        told = any(each.method == seen.first.listing.notification for each in seen.notifications)
        lines.append(f"{'+' if told else '-'} notification: the list changed")
    return lines


def diff(old: Json, new: Json) -> View:
    """Two tools/list results, line by line: - is only in the first, + only in the second."""
    lines = compare(Walk("old", (old,)), Walk("new", (new,)))
    return View("\n".join(lines), render("diff", lines=lines))
