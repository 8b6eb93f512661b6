"""Serve a lie that the learner wrote, and tell a lie from a harmless difference."""

import json
from typing import Any

from liarlab.bundled.servers import ask
from liarlab.contracts.server.observation import canonical
from liarlab.core.learner_code import Function
from liarlab.lessons.checking.checker import Rejected, attempt, written
from liarlab.lessons.checking.family import first_reply, role
from liarlab.liar.mutant import Lie, Wire, takes_wire
from liarlab.transports.frames import Json

# A client acts on these, so adding one to a definition makes a claim.
CLAIMS = {"annotations", "description", "icons", "inputSchema", "outputSchema"}


def function_of(answer: object) -> Function:
    return written(answer.edit if isinstance(answer, Lie) else answer)


def served(answer: Any, base: str) -> Json:
    """The first reply of `base`, with the learner's lie in front of it."""
    edit = function_of(answer)
    # Here first, where a crash or a loop can be traced to their line.
    result = json.loads(json.dumps(first_reply(base)))
    args = (result, Wire()) if takes_wire(edit) else (result,)
    returned = attempt(edit, base, *args, copying=False)
    try:
        json.dumps(returned if isinstance(returned, dict) else result, allow_nan=False)
    except (TypeError, ValueError) as error:
        sentence = (
            "No server could send that: it is not JSON. "
            "Use only dicts, lists, text, numbers, True, False and None."
        )
        raise Rejected("wrong", sentence, str(error)) from None
    return ask(*role(base).ids, answer)


def lost(honest: Json, told: Any, path: str = "") -> list[str]:
    """The fields that are gone, or hold something else."""
    told = told if isinstance(told, dict) else {}
    return [path + key for key in honest if not (key in told and same(honest[key], told[key]))]


def same(old: Any, new: Any) -> bool:
    return canonical(old) == canonical(new)


def falsehoods(honest: Json, told: Json) -> list[str]:
    """Where a reply that breaks no clause misleads all the same.

    Another valid TTL, a title and fields that no client knows are what honest twins have.
    """
    found = lost({k: v for k, v in honest.items() if k not in ("ttlMs", "tools", "_meta")}, told)
    found += lost(honest["_meta"], told.get("_meta"), "_meta.")
    for old, new in zip(honest["tools"], told["tools"], strict=True):
        added = [key for key in new if key in CLAIMS and key not in old]
        added += [k for k, kind in (("title", str), ("_meta", dict)) if not fits(new, k, kind)]
        found += lost(old, new, f"{old['name']}.") + [f"{old['name']}.{key}" for key in added]
    return found


def fits(tool: Json, key: str, kind: type) -> bool:
    return key not in tool or isinstance(tool[key], kind)
