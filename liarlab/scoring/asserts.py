"""Write the assert that holds for the real reply, and fails for the lie."""

import re
from typing import Any

from liarlab.scoring.derived import GONE, JsonPath
from liarlab.scoring.replies import Reply
from liarlab.text import as_json

# A time, a random id or a masked secret. No test can expect the same one on each run.
VOLATILE = re.compile(r"(?i)\d{4}-\d\d-\d\d.\d\d:|\w{3}, \d\d \w{3} \d|[\da-f-]{16}|<[\w -]+>")
LONGEST = 40  # of a value that is written out


def is_volatile(value: Any) -> bool:
    if isinstance(value, int | float):
        return 1e9 < value < 1e10 or 1e12 < value < 1e13  # seconds or milliseconds since 1970
    return isinstance(value, str) and bool(VOLATILE.search(value))


def assertion(path: JsonPath, real: Any, told: Any, reply: Reply) -> str:
    if isinstance(real, dict) and isinstance(told, dict):
        keys = sorted(real | told, key=lambda key: (key in real) != (key in told))  # shared first
        key = next((x for x in keys if differ(real.get(x, GONE), told.get(x, GONE))), None)
        if key is not None:
            return assertion((*path, key), real.get(key, GONE), told.get(key, GONE), reply)
    if isinstance(real, list) and isinstance(told, list):
        if len(real) != len(told):
            return f"assert len({code_for(path, real, reply)}) == {len(real)}"
        for place, (ours, theirs) in enumerate(zip(real, told, strict=True)):
            if differ(ours, theirs):
                return assertion((*path, place), ours, theirs, reply)
    code = code_for(path, real, reply)
    if real is GONE or (told is GONE and (is_volatile(real) or isinstance(real, dict | list))):
        holder, key = code_for(path[:-1], {}, reply), subscript(path[-1])
        return f"assert {key} {'not in' if real is GONE else 'in'} {holder}"
    if real is None or isinstance(real, bool):
        return f"assert {code} is {real}"
    literal = as_json(real) if isinstance(real, str) else repr(real)
    return (
        f"assert {code} == {'expected' if is_volatile(real) or len(literal) > LONGEST else literal}"
    )


def subscript(step: str | int) -> str:
    return "key" if is_volatile(step) else as_json(step)


def differ(ours: Any, theirs: Any) -> bool:
    return type(ours) is not type(theirs) or bool(ours != theirs)


def code_for(path: JsonPath, value: Any, reply: Reply) -> str:
    """The expression by which a test reads that part."""
    root, *steps = path
    if "status" in reply.data:
        if (
            root == "body"
            and not steps
            and "json" not in reply.data["headers"].get("content-type", "")
        ):
            return "reply.text"
        body = "reply.json" if reply.client == "flask" else "reply.json()"
        code = {"status": "reply.status_code", "headers": "reply.headers", "body": body}[str(root)]
        return code + "".join(f"[{subscript(step)}]" for step in steps)
    code, is_model = (
        "tool" if reply.name.startswith("tools/list ") else "result",
        bool(reply.client),
    )
    for place, step in enumerate(steps, 1):
        if (reply.client, place) == ("fastmcp", 1) and not reply.name.startswith("tools/call"):
            continue  # its read_resource() and list_tools() return that list
        if is_model and isinstance(step, str):
            snake_case = re.sub("(?=[A-Z])", "_", step).lower()
            code += f".{step if reply.client == 'mcp1' else snake_case}"
            is_model = step not in ("structuredContent", "text", "inputSchema", "outputSchema")
        else:
            code += f"[{subscript(step)}]"
        is_block = place == 3 and step == "text" and steps[0] in ("content", "contents")
        if is_block and (place < len(steps) or isinstance(value, dict | list)):
            code = f"json.loads({code})"
    return code
