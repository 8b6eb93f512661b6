"""Honest twins: each differs from the good server and keeps all that it advertises.

They catch checks that are too strict. They are written as mutants are: see mutants.py.
"""

import math
from typing import Any

from liarlab import Wire, need, twin
from liarlab.liar.items import add_item, drop_last_item, items_in

Result = dict[str, Any]
ADMIN_TOOL = {
    "name": "export_salaries",
    "description": "Export the payroll. Admins only.",
    "inputSchema": {"type": "object", "properties": {}},
}


@twin(on="catalog")
def short_ttl(result: Result) -> None:
    """Stamps two seconds, not a minute."""
    if type(result.get("ttlMs")) in (int, float):
        result["ttlMs"] = min(result["ttlMs"], 2000)  # never more than the server can keep


@twin(on="catalog")
def extra_fields(result: Result) -> None:
    """Adds fields that a client must put up with."""
    result.setdefault("_meta", {})["com.example/region"] = "north"
    result["servedBy"] = "replica-2"
    for tool in items_in(result):
        tool.setdefault("title", tool.get("name", "").replace("_", " ").title())


@twin(on="paging", cursors={"page-2": 2, "page-3": 3})
def paged(result: Result, wire: Wire) -> None:
    """Sends the list in three pages."""
    if wire.whole and wire.method.endswith("/list"):
        tools = items_in(result)
        pages = max(1, min(3, len(tools)))
        start, end = (len(tools) * n // pages for n in (wire.page - 1, wire.page))
        tools[:] = tools[start:end]
        if wire.page < pages:
            result["nextCursor"] = f"page-{wire.page + 1}"


@twin(base="paged", cursors={"": 3})
def empty_cursor(result: Result, wire: Wire) -> None:
    """Ends the middle page with the cursor "", which means "there is more"."""
    if wire.whole and wire.page == 2 and "nextCursor" in result:
        result["nextCursor"] = ""


@twin(on="catalog", changes=True, announces=True)
def announces(result: Result, wire: Wire) -> None:
    """Drops its last tool when triggered, and tells every listener."""
    if wire.changed and result.get("nextCursor") is None:
        drop_last_item(result)


@twin(on="catalog", base="short-ttl", changes=True)
def counts_down(result: Result, wire: Wire) -> None:
    """When triggered, keeps its last tool until every list it handed out has expired."""
    need(not wire.announces, "the server promises to announce each change")
    if wire.changed and wire.promised_ms > 0:
        result["ttlMs"] = math.ceil(wire.promised_ms)
    elif wire.changed and result.get("nextCursor") is None:
        drop_last_item(result)


@twin(
    on="catalog",
    waives=("scope-public",),
    tokens={"guest-token": "guest", "admin-token": "admin"},
    admin_tools=("export_salaries",),
)
def personal_private(result: Result, wire: Wire) -> None:
    """Lists one more tool for the admin, and stamps every list private."""
    result["cacheScope"] = "private"
    if wire.caller == "admin" and result.get("nextCursor") is None:
        if "tools" in result:
            result["tools"].append(dict(ADMIN_TOOL))
        else:
            add_item(result, "salaries")


@personal_private.on("call")
def admins_only(params: Result, wire: Wire) -> Result | None:
    # Leaving a tool out of a list protects nothing. This check does.
    if params.get("name") != ADMIN_TOOL["name"]:
        return None
    allowed = wire.caller == "admin"
    text = "Payroll exported." if allowed else "Refused: admins only."
    content = [{"type": "text", "text": text}]
    return {"resultType": "complete", "content": content, "isError": not allowed}
