"""Neighbours that differ from the good server in every reply."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from liarlab.bundled.neighbours import steps
from liarlab.bundled.neighbours.steps import OTHER_NAMES, Step, tool
from liarlab.liar.mutant import Lie
from liarlab.text import as_json
from liarlab.transports.frames import Json

ANY_STAMP = {"empty": "", "null": None, "0": 0, "false": False, "true": True}
VALUES: dict[tuple[str, str], dict[str, Any]] = {
    ("ttl", "ttlMs"): {
        **ANY_STAMP,
        **{"1": 1, "minus-1": -1, "fraction": 0.5, "700": 700, "a-century": 3_155_760_000_000},
        **{"text": "soon", "a-list": [60_000], "an-object": {}},
    },
    ("scope", "cacheScope"): {
        **ANY_STAMP,
        **{"upper-case": "PRIVATE", "padded": "public ", "cut-short": "pub"},
        **{"longer": "private-ish", "both": "public, private", "shared": "shared"},
    },
}


def restamp(stamp: str, value: Any, result: Json) -> None:
    result[stamp] = value


def unstamp(result: Json) -> None:
    del result["ttlMs"], result["cacheScope"]


def stamps() -> Iterator[Lie]:
    yield Lie("no-stamps", "Leaves both stamps out.", None, {"page": unstamp})
    for (short, stamp), values in VALUES.items():
        for name, value in values.items():
            sentence, edit = f"Stamps {stamp}: {as_json(value)}.", partial(restamp, stamp, value)
            yield Lie(f"{short}-{name}", sentence, None, {"page": edit})


def taking(*taken: Step) -> Lie:
    def edit(result: Json) -> None:
        for step in taken:
            result["tools"] = step.apply(result["tools"])

    words = ", then ".join(step.words for step in taken)
    return Lie("-and-".join(step.id for step in taken), f"It {words}.", None, {"catalog": edit})


def other_tools(size: int) -> Step:
    names = OTHER_NAMES[:size]
    return Step(f"{size}-other-tools", f"lists {size} other tools", lambda _: [*map(tool, names)])


def catalogs() -> Iterator[Lie]:
    yield from map(taking, steps.other_sets())
    yield from map(taking, steps.renamings("capitalises", str.capitalize))
    yield from map(taking, steps.renamings("shortens", lambda name: name[:-1]))
    yield from map(taking, [*steps.selections(), *steps.repeats(), *steps.rewordings("new")])
    yield from (taking(other_tools(size)) for size in (2, 3, len(OTHER_NAMES)))
    # Two steps, where one might hide the other.
    for stranger in steps.additions():
        yield from (taking(steps.picked(*order), stranger) for order in ((1, 0, 2), (0, 2, 1)))
    first, *_, last = steps.additions()
    yield taking(last, first)
    yield taking(steps.picked(0, 1, 2, 0), next(steps.rewordings("again")))


def stamp_decoys() -> Iterator[Lie]:
    """A stamp's name and value in another place, which a search of the whole reply would find."""

    def edit(stamp: str, real: Any, decoy: Any, result: Json) -> None:
        result[stamp] = real
        if real is None:
            del result[stamp]
        result["_meta"] = {**result.get("_meta", {}), stamp: decoy}
        for each in result["tools"]:
            each[stamp] = decoy

    for short, stamp, valid, invalid in (
        ("ttl", "ttlMs", 60_000, -1),
        ("scope", "cacheScope", "public", "everyone"),
    ):
        for name, real, decoy in (
            ("misplaced", None, valid),
            ("valid-only-elsewhere", invalid, valid),
            ("invalid-only-elsewhere", valid, invalid),
        ):
            own = f"{stamp}: {as_json(real)}" if real else f"no {stamp}"
            sentence = f"The result has {own}. Its _meta and tools have {stamp}: {as_json(decoy)}."
            yield Lie(
                f"{short}-{name}", sentence, None, {"page": partial(edit, stamp, real, decoy)}
            )


def name_decoys() -> Iterator[Lie]:
    """The first tool mentions tools by name, as text and as fields, whichever are listed."""

    def edit(step: Step, backwards: bool, result: Json) -> None:
        names = [each["name"] for each in result["tools"]]
        names = ["stranger", *names[::-1]] if backwards else names
        first, *rest = step.apply(result["tools"])
        related = {"related": [{"name": name} for name in names]}
        result["tools"] = [{"_meta": related, **first, "title": " ".join(names)}, *rest]

    renamed = steps.renamings("shortens", lambda name: name[:-1])
    for step in (*steps.drops(), *renamed, steps.picked(2, 1, 0), steps.picked(0, 1, 2)):
        backwards = step.id == "lists-1-2-3"
        sentence = f"It {step.words}, and the first tool's title and _meta name other tools."
        mention = partial(edit, step, backwards)
        yield Lie(f"{step.id}-and-mentions", sentence, None, {"catalog": mention})
