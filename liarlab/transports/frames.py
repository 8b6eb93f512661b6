"""JSON-RPC frames, and the names that MCP 2026-07-28 gives their parts."""

import json
from dataclasses import dataclass
from typing import Any, TypeGuard

Json = dict[str, Any]

PROTOCOL = "2026-07-28"
LEGACY_PROTOCOL = "2025-11-25"
BATCH_PROTOCOL = "2025-03-26"  # the one revision that allows an array of messages
MAX_MESSAGE = 32 * 2**20
TOO_LONG = "The server sent more than 32 MiB without ending its message."
CLIENT = {"name": "liarlab", "version": "1"}
META = {
    "io.modelcontextprotocol/protocolVersion": PROTOCOL,
    "io.modelcontextprotocol/clientInfo": CLIENT,
    "io.modelcontextprotocol/clientCapabilities": {"elicitation": {"form": {}}},
}
SUBSCRIPTION = "io.modelcontextprotocol/subscriptionId"
LISTEN = "subscriptions/listen"
ACKNOWLEDGED = "notifications/subscriptions/acknowledged"
CANCELLED = "notifications/cancelled"


@dataclass(frozen=True)
class Notification:
    method: str
    subscription: object  # the id that it carried, if any
    received: float
    stream: object = None  # over HTTP, the id of the request whose response carried it
    uris: tuple[str, ...] = ()  # the resource that changed, or those that are acknowledged


def encode(message: Json) -> bytes:
    return json.dumps(message, separators=(",", ":")).encode() + b"\n"


def decode(data: bytes | str) -> Json | None:
    """The JSON-RPC message in `data`, or None if it is anything else."""
    try:
        message = json.loads(data)
    except (ValueError, RecursionError):
        return None
    return message if is_message(message) else None


def is_message(value: Any) -> TypeGuard[Json]:
    return dig(value, "jsonrpc") == "2.0" and bool(value.keys() & {"method", "result", "error"})


def dig(value: Any, *keys: str) -> Any:
    """value[a][b]…, or None where a server sent some other shape."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def id_key(message: Json) -> str:
    """An id as a dict key: 1 and "1" differ, and a list does not raise."""
    return json.dumps(message.get("id"))


def result_for(request: Json, result: Json) -> Json:
    return {"jsonrpc": "2.0", "id": request.get("id"), "result": result}


def error_for(request: Json, code: int, text: str) -> Json:
    return {"jsonrpc": "2.0", "id": request.get("id"), "error": {"code": code, "message": text}}


def is_ttl(value: Any) -> TypeGuard[float]:
    """A whole JSON number ≥ 0. JSON has one number type, so 60000.0 is one; `true` is not."""
    return (type(value) is int or (type(value) is float and value.is_integer())) and value >= 0
