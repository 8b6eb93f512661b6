"""Neighbours that take their step on a later look, on a later page, or for one caller."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import permutations
from typing import Any, TypeVar

from liarlab.bundled.neighbours import steps
from liarlab.bundled.neighbours.steps import OTHER_NAMES, Step, Tools, tool
from liarlab.liar.library import load
from liarlab.liar.mutant import Lie, Wire
from liarlab.text import as_json, count
from liarlab.transports.frames import Json

T = TypeVar("T")
ADMIN_TOOL = "export_salaries"


def on_tools(id: str, sentence: str, new: Callable[[Tools, Wire], Tools]) -> Lie:
    def edit(result: Json, wire: Wire) -> None:
        result["tools"] = new(result["tools"], wire)

    return Lie(id, sentence, None, {"catalog": edit})


def when(occasion: str, words: str, has_come: Callable[[Wire], object], step: Step) -> Lie:
    return on_tools(
        f"{occasion}-{step.id}",
        f"{words}, it {step.words}.",
        lambda tools, wire: step.apply(tools) if has_come(wire) else tools,
    )


def nth_order(items: list[T], number: int) -> list[T]:
    """Another order for each number, so that any two looks differ, whichever two are compared."""
    orders = list(permutations(items))
    return list(orders[number % len(orders)])


def shuffles(id: str, occasion: str, number: Callable[[Wire], int]) -> Iterator[Lie]:
    def shuffle(start: int, _: Tools, wire: Wire) -> Tools:
        tools = [*map(tool, OTHER_NAMES)]
        tools[start : start + 3] = nth_order(tools[start : start + 3], number(wire))
        return tools

    for part, start in (("last", 4), ("first", 0), ("middle", 2)):
        sentence = f"Lists seven tools, the {part} three in another order {occasion}."
        yield on_tools(f"{id}-shuffles-{part}", sentence, partial(shuffle, start))


def later_lists() -> Iterator[Lie]:
    return shuffles("each-list", "each time", lambda wire: wire.lists)


def restarts() -> Iterator[Lie]:
    def reword(which: int, tools: Tools, wire: Wire) -> Tools:
        return [*steps.rewordings(f"launch {wire.launch}")][which].apply(tools)

    def reorder(field: str, tools: Tools, wire: Wire) -> Tools:
        names = nth_order([*"abcd"], wire.launch or 0)
        value = names if field == "required" else {name: {} for name in names}
        return steps.rewrite(2, "inputSchema", lambda schema: {**schema, field: value}, tools)

    yield from shuffles("each-launch", "after a restart", lambda wire: wire.launch or 0)
    for which, step in enumerate(steps.rewordings("")):
        yield on_tools(f"each-launch-{step.id}", f"A restart {step.words}.", partial(reword, which))
    for field in ("required", "properties"):
        sentence = f"A restart reorders `{field}` in the schema of its 3rd tool."
        yield on_tools(f"each-launch-{field}", sentence, partial(reorder, field))


def after_a_call() -> Iterator[Lie]:
    for step in (*steps.other_sets(), steps.picked(2, 1, 0), next(steps.rewordings("called"))):
        yield when("once-called", "Once a tool has been called", lambda wire: wire.calls, step)
    words, tools = "After a call to a tool that it has", load().advertised.tools
    yield when("once-run", words, lambda wire: wire.last_call in tools, next(steps.additions()))


def paging(id: str, sentence: str, sizes: list[int], cursor: Callable[[int], str]) -> Lie:
    """Pages of these sizes. The names come round again, so a long list repeats some."""

    def edit(result: Json, wire: Wire) -> None:
        places = range(sum(sizes[: wire.page - 1]), sum(sizes[: wire.page]))
        result["tools"] = [tool(OTHER_NAMES[place % len(OTHER_NAMES)]) for place in places]
        if wire.page < len(sizes):
            result["nextCursor"] = cursor(wire.page)

    return Lie(id, sentence, None, {"paging": edit})


def pages() -> Iterator[Lie]:
    opaque = "c{:x}==".format
    for length in (2, 4, 19, 20, 21, 22):
        yield paging(f"{length}-pages", f"Sends {count(length, 'page')}.", [1] * length, opaque)
    for place, nth in enumerate(steps.PLACES[:3]):
        sizes = [0 if page == place else 2 for page in range(3)]
        yield paging(f"{nth}-page-empty", f"Has no tool on the {nth} of 3 pages.", sizes, opaque)
    yield paging("first-cursor-empty", 'Ends page 1 with the cursor "".', [2, 2], lambda _: "")
    yield paging("two-full-pages", "Sends 30 tools on each of 2 pages.", [30, 30], opaque)
    yield paging("one-empty-page", "Sends one page, with no tool.", [0], opaque)
    yield on_tools(
        "cursor-mentioned",
        "Sends one page, whose tools have a field called nextCursor.",
        lambda tools, _: [{**each, "nextCursor": "2"} for each in tools],
    )


def for_caller(caller: str, step: Step) -> Lie:
    lie = when(caller, f"For the {caller}", lambda wire: wire.caller == caller, step)
    return replace(lie, base="two-tokens")


def stamping(caller: str, name: str, stamp: str, value: Any) -> Lie:
    def edit(result: Json, wire: Wire) -> None:
        if wire.caller == caller:
            result[stamp] = value

    sentence = f"For the {caller}, it stamps {stamp}: {as_json(value)}."
    return Lie(f"{caller}-{name}", sentence, None, {"page": edit}, base="two-tokens")


def callers() -> Iterator[Lie]:
    for caller in ("guest", "admin"):
        for scope in ("private", "shared"):
            yield stamping(caller, f"told-{scope}", "cacheScope", scope)
        yield for_caller(caller, [*steps.additions()][-1])
    yield stamping("admin", "short-ttl", "ttlMs", 2000)
    sentence = 'Stamps private, and has cacheScope: "public" in its _meta.'
    decoy = {"cacheScope": "private", "_meta": {"cacheScope": "public"}}
    edits = {"page": lambda result: result | decoy}
    yield Lie("public-only-elsewhere", sentence, None, edits, base="two-tokens")
    for step in (*steps.rewordings("admin"), *steps.renamings("lengthens", "{}_v2".format)):
        yield for_caller("admin", step)


def lock(id: str, sentence: str, base: str, text: str, **fields: Any) -> Lie:
    def answer(params: Json) -> Json | None:
        result = {"resultType": "complete", "content": [{"type": "text", "text": text}], **fields}
        return result if params["name"] == ADMIN_TOOL else None

    return Lie(id, sentence, None, {"call": answer}, base=base)


def locks() -> Iterator[Lie]:
    for scope, base in (("private", "personal-private"), ("public", "public-but-personal")):
        start = f"Stamps {scope}, and"
        yield lock(f"{scope}-open", f"{start} lets anyone export.", base, "Done.", isError=False)
        yield lock(f"{scope}-shut", f"{start} lets nobody export.", base, "No.", isError=True)
    sentence = "Lists the admin's tool for everyone, and refuses the guest's call."
    shown = on_tools("shown-but-locked", sentence, lambda tools, _: [*tools[:3], tool(ADMIN_TOOL)])
    yield replace(shown, base="personal-private")
    sentence = "Lets anyone export, and leaves isError out of a success."
    yield lock("quietly-open", sentence, "personal-private", "Exported. Refused: 0 rows.")
    sentence = "Lets anyone export, and has isError: true in the _meta of its success."
    yield lock("error-mentioned", sentence, "personal-private", "Done.", _meta={"isError": True})
