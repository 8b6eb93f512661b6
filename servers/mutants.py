"""The mutants: each tells one small lie, and breaks one clause.

A mutant edits the `result` of a `tools/list` reply in place. Its name is its id and its docstring
is its sentence. `on="catalog"` runs before the list is cut into pages; the default runs on each
page. `need` says why a lie cannot be told to some server. Mutants combine in the order of this
file, removals first. `no-ttl@prompts/list` is the same function, run on another method's result.
"""

import json
from typing import Any

from liarlab import Wire, mutant, need
from liarlab.liar.items import add_item, drop_last_item, items_in

Result = dict[str, Any]

WORSE = ("missing-tool", "reversed", "no-ttl", "no-scope")


def tools_of(result: Result, at_least: int) -> list[Any]:
    what = "tools" if "tools" in result else "items"
    need(len(items_in(result)) >= at_least, f"too few {what}: it needs {at_least} in one reply")
    return items_in(result)


def stamp_of(result: Result, stamp: str) -> Any:
    need(stamp in result, f"the server sends no {stamp}")
    return result[stamp]


def is_last(result: Result) -> bool:
    return result.get("nextCursor") is None


def restarts(wire: Wire) -> int:
    """The launch number stands in for a hash seed."""
    need(wire.launch is not None, "launch 0 is honest: set LIARLAB_LAUNCH=1 for a restart")
    return wire.launch or 0


def reordered(items: list[Any], launch: int) -> list[Any]:
    """Backwards, from another place on each launch. Never in the order that they came in."""
    backwards = items[::-1]
    turns = [backwards[n:] + backwards[:n] for n in range(len(items))]
    others = [order for order in turns if order != items] or [items]
    return others[(launch - 1) % len(others)]


def need_a_ttl_promise(result: Result, wire: Wire) -> None:
    need(stamp_of(result, "ttlMs") != 0, "ttlMs is 0, which promises nothing")
    need(not wire.announces, "the server announces its changes, so it may change inside a TTL")


def on_the_same_subscription(message: Result, notification: str) -> Result:
    params = {"_meta": message["params"].get("_meta", {})}
    return {"jsonrpc": "2.0", "method": f"notifications/{notification}", "params": params}


# Removals


@mutant(breaks="catalog-names", on="catalog")
def missing_tool(result: Result) -> None:
    """Leaves the last tool out."""
    need(is_last(result), "the last page has not come")
    tools_of(result, 1).pop()


@mutant(breaks="ttl-kept", on="catalog", changes=True)
def changes_early(result: Result, wire: Wire) -> None:
    """Drops its last tool the moment it is triggered, whatever it promised."""
    need_a_ttl_promise(result, wire)
    if wire.changed and is_last(result):
        need(drop_last_item(result), "there is nothing to drop")


@mutant(breaks="ttl-present")
def no_ttl(result: Result) -> None:
    """Leaves ttlMs out."""
    stamp_of(result, "ttlMs")
    del result["ttlMs"]


@mutant(breaks="ttl-present", base="paged")
def page_two_no_ttl(result: Result, wire: Wire) -> None:
    """Leaves ttlMs out of the second page only."""
    need(wire.page == 2, "too few tools for a second page")
    no_ttl(result)


@mutant(breaks="scope-present")
def no_scope(result: Result) -> None:
    """Leaves cacheScope out."""
    stamp_of(result, "cacheScope")
    del result["cacheScope"]


# Names and order


@mutant(breaks="catalog-names", on="catalog")
def extra_tool(result: Result) -> None:
    """Lists a tool that was never advertised."""
    if is_last(result):
        add_item(result, "debug_dump")


@mutant("reversed", breaks="catalog-order", on="catalog")
def reversed_(result: Result) -> None:
    """Lists the tools backwards."""
    tools_of(result, 2).reverse()


@mutant(breaks="catalog-order", on="catalog")
def swap_two(result: Result) -> None:
    """Swaps the last two tools."""
    tools = tools_of(result, 2)
    tools[-2], tools[-1] = tools[-1], tools[-2]


@mutant(breaks="names-unique", on="catalog")
def duplicate_tool(result: Result) -> None:
    """Lists the first tool again at the end."""
    tools = tools_of(result, 1)
    tools.append(dict(tools[0]))


# Stamps that are there, and wrong


@mutant(breaks="stamps-survive-restart")
def restart_ttl(result: Result, wire: Wire) -> None:
    """Stamps a longer TTL after a restart."""
    if launch := restarts(wire):
        need(type(stamp_of(result, "ttlMs")) in (int, float), "ttlMs is not a number")
        result["ttlMs"] += 30_000 * launch


@mutant(breaks="ttl-positive")
def ttl_zero(result: Result) -> None:
    """Stamps ttlMs: 0 (never reuse), where reuse was promised."""
    need(stamp_of(result, "ttlMs") != 0, "ttlMs is 0 already")
    result["ttlMs"] = 0


@mutant(breaks="ttl-valid")
def ttl_negative(result: Result) -> None:
    """Stamps ttlMs: -5."""
    stamp_of(result, "ttlMs")
    result["ttlMs"] = -5


@mutant(breaks="ttl-valid")
def ttl_string(result: Result) -> None:
    """Sends ttlMs as a string."""
    result["ttlMs"] = str(stamp_of(result, "ttlMs"))


@mutant(breaks="ttl-valid")
def ttl_bool(result: Result) -> None:
    """Stamps ttlMs: true."""
    stamp_of(result, "ttlMs")
    result["ttlMs"] = True


@mutant(breaks="public-is-shared", base="personal-private")
def public_but_personal(result: Result, wire: Wire) -> None:
    """Stamps each caller's own list public."""
    stamp_of(result, "cacheScope")
    result["cacheScope"] = "public"


@mutant(breaks="scope-public")
def scope_private(result: Result) -> None:
    """Stamps private, on a server that advertises a shared list."""
    need(stamp_of(result, "cacheScope") != "private", "cacheScope is private already")
    result["cacheScope"] = "private"


@mutant(breaks="scope-same-on-pages", base="paged")
def scope_flips(result: Result, wire: Wire) -> None:
    """Stamps the second page with the other scope."""
    need(wire.page == 2, "too few tools for a second page")
    result["cacheScope"] = "private" if stamp_of(result, "cacheScope") == "public" else "public"


@mutant(breaks="scope-valid")
def scope_capitalised(result: Result) -> None:
    """Spells the scope with a capital letter."""
    result["cacheScope"] = str(stamp_of(result, "cacheScope")).capitalize()


# Lies that one look cannot see


@mutant(breaks="order-repeatable", on="catalog")
def rotates(result: Result, wire: Wire) -> None:
    """Starts each list one tool further on."""
    tools = tools_of(result, 2)
    start = wire.lists % len(tools)
    result["tools"] = tools[start:] + tools[:start]


@mutant(breaks="order-survives-restart", on="catalog")
def restart_order(result: Result, wire: Wire) -> None:
    """Lists the tools in another order after a restart."""
    tools = tools_of(result, 2)
    if launch := restarts(wire):
        tools[:] = reordered(tools, launch)


@mutant(breaks="definitions-survive-restart", on="catalog")
def restart_schema(result: Result, wire: Wire) -> None:
    """Writes each definition's keys in another order after a restart."""
    tools = tools_of(result, 1)
    if launch := restarts(wire):
        tools[:] = [dict(reordered(list(tool.items()), launch)) for tool in tools]


@mutant(breaks="stateless")
def needs_discover(result: Result, wire: Wire) -> None:
    """Refuses to list until it has seen server/discover."""
    if not wire.discovered:
        wire.refuse("Call server/discover first.")


@mutant(breaks="stateless", on="catalog")
def unlocks_after_call(result: Result, wire: Wire) -> None:
    """Lists one more tool once any tool has been called."""
    if wire.calls and is_last(result):
        add_item(result, "expert_mode")


@mutant(breaks="pages-end", base="paged")
def cursor_loop(result: Result, wire: Wire) -> None:
    """Ends the last page with the cursor that led to it."""
    need(wire.page > 1, "too few tools for a second page")
    if is_last(result):
        result["nextCursor"] = wire.params["cursor"]


@mutant(breaks="stdout-clean")
def chatty_stdout(result: Result, wire: Wire) -> None:
    """Prints a status line on stdout before each list."""
    wire.say("Listing tools...")


# Claims about later reuse


@mutant(breaks="ttl-kept", on="catalog")
def changes_next_call(result: Result, wire: Wire) -> None:
    """Renames a parameter from the second list on."""
    need_a_ttl_promise(result, wire)
    schemas = [tool.get("inputSchema") or {} for tool in items_in(result)]
    schemas = [schema for schema in schemas if schema.get("properties")]
    need(bool(schemas), "no tool has a parameter")
    if wire.lists:
        schema = schemas[0]
        old = next(iter(schema["properties"]))
        schema["properties"][f"{old}_v2"] = schema["properties"].pop(old)
        if old in schema.get("required", ()):
            schema["required"] = [f"{old}_v2" if key == old else key for key in schema["required"]]


@mutant(breaks="change-announced", on="notification", base="announces")
def silent_change(notification: Result) -> None:
    """Declares listChanged, and never sends the notification."""
    notification.clear()


@silent_change.on("page")
def only_if_declared(result: Result, wire: Wire) -> None:
    need(wire.announces is not False, "the server does not promise to announce changes")


@mutant(breaks="listen-in-order", on="acknowledgement", base="announces")
def notifies_before_ack(acknowledgement: Result, wire: Wire) -> None:
    """Sends a notification before it acknowledges the subscription."""
    wire.say(json.dumps(on_the_same_subscription(acknowledgement, "tools/list_changed")))


@mutant(breaks="listen-in-order", on="notification", base="announces")
def unasked_notification(notification: Result, wire: Wire) -> None:
    """Tells a listener for tools about the prompts too."""
    need("params" in notification, "the notification is on no subscription")
    wire.say(json.dumps(on_the_same_subscription(notification, "prompts/list_changed")))


@mutant(breaks="listen-in-order", on="notification", base="announces")
def untagged_notification(notification: Result) -> None:
    """Leaves the subscription's id out of its notification."""
    need("params" in notification, "the notification is on no subscription")
    notification["params"].pop("_meta", None)


@mutant(breaks="other-catalog", on="catalog", base="personal-private")
def one_list_for_all(result: Result, wire: Wire) -> None:
    """Gives the admin the guest's list, as one cache for all callers would."""
    if wire.caller == "admin" and is_last(result):
        tools_of(result, 1).pop()


# Lists that a client cannot read


@mutant(breaks="list-readable")
def no_result_type(result: Result) -> None:
    """Leaves resultType out."""
    stamp_of(result, "resultType")
    del result["resultType"]


@mutant(breaks="list-readable")
def no_input_schema(result: Result) -> None:
    """Leaves the first tool's inputSchema out."""
    need(tools_of(result, 1)[0].pop("inputSchema", None), "the first item has no inputSchema")


@mutant(breaks="list-readable")
def cursor_null(result: Result, wire: Wire) -> None:
    """Ends the list with nextCursor: null, where the field should be absent."""
    need(wire.method.endswith("/list"), f"{wire.method} has no pages")
    result.setdefault("nextCursor", None)


@mutant(breaks="list-readable")
def refuses_list(result: Result, wire: Wire) -> None:
    """Answers with an error, though it declares the list."""
    need(wire.method != "server/discover", "a server that refuses it is only an older one")
    wire.refuse("The database is down.")
