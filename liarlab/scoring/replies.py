"""A reply that a test saw, opened up so that each part of it can be changed."""

import json
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import cycle
from typing import Any

from liarlab.inside.patching import body_of
from liarlab.scoring.routes import route_of
from liarlab.text import as_json
from liarlab.transports.frames import Json, dig

# How a tool's text blocks may repeat its structured content: whole, its one value, or each item.
MIRRORS: tuple[Callable[[Json], Any], ...] = (
    lambda structured: [structured],
    lambda structured: [structured.get("result")],
    lambda structured: structured.get("result"),
)


@dataclass(frozen=True)
class Reply:
    name: str  # of its group: "GET /books/{id} 200", or "tools/call add_note"
    data: Json  # "body", and over HTTP "status" and "headers"
    client: str  # the library that the test reads it with
    mirror: Callable[[Json], Any] | None = None


@dataclass
class Sighting:
    """A request and its reply, in the form that the adapters give them."""

    test: str
    request: Json
    reply: Json
    parameters: list[str] | None = None
    number: int = 0  # of its request
    data: Json = field(init=False)

    def __post_init__(self) -> None:
        self.data = self.as_it_came()

    def as_it_came(self) -> Json:
        """A lie is told by editing `data`."""
        return opened_http(self.reply) if self.is_http else opened_mcp(self.reply)

    @property
    def is_http(self) -> bool:
        return "url" in self.request

    def replies(self, issued: Collection[str]) -> Iterator[Reply]:
        """They share `data`. A list of tools is also one reply for each tool."""
        method, client, body = self.request["method"], self.request["client"], self.data["body"]
        if self.is_http:
            route = route_of(self.request["url"], self.parameters, issued)
            yield Reply(f"{method} {route} {self.reply['status']}", self.data, client)
        elif isinstance(body, dict) and re.match("tools/|prompts/|resources/", method):
            name = dig(self.request, "params", "name") or ""
            if uri := str(dig(self.request, "params", "uri") or ""):
                scheme, _, path = uri.partition("://")
                name = f"{scheme}:/{route_of(f'//host/{path}', None, issued)}"
            if method == "tools/call":
                name = f"{name} (error)" if body.setdefault("isError", False) else name
            reader = "fastmcp" if self.request.get("wrapped") else client
            yield Reply(f"{method} {name}".strip(), self.data, reader, mirror_in(body))
            for tool in listed_in(body, "tools"):
                yield Reply(f"{method} {tool.get('name')}", {"body": tool}, client)

    def closed(self, edited: Reply) -> Json:
        """The reply to send, once `data` has been edited."""
        if self.is_http:
            return closed_http(self.reply, self.data)
        body, was = self.data["body"], opened_mcp(self.reply)["body"]
        if edited.mirror and body.get("structuredContent") != was["structuredContent"]:
            texts = as_texts(edited.mirror(body["structuredContent"]))  # a fault shows in both
            body["content"] = [{"type": "text", "text": text} for text in texts]
        real = [block["text"] for block in text_blocks(self.reply["result"])]
        for block, model in zip(text_blocks(body), cycle(real), strict=False):
            if not isinstance(block["text"], str):
                block["text"] = written_like(model, block["text"])
        return {"result": body}


def opened_http(message: Json) -> Json:
    headers, body = dict(message["headers"]), body_of(message).decode(errors="replace") or None
    if "json" in headers.get("content-type", ""):
        with suppress(ValueError, RecursionError):
            body = json.loads(body_of(message))
    return {"status": message.get("status"), "headers": headers, "body": body}


def closed_http(real: Json, data: Json) -> Json:
    """All that was not edited stays as it was, and a body of None means the real one."""
    was = opened_http(real)
    same = {name for name, value in was["headers"].items() if data["headers"].get(name) == value}
    headers = [pair for pair in real["headers"] if pair[0] in same]
    headers += [[name, value] for name, value in data["headers"].items() if name not in same]
    told = {"status": data["status"], "headers": headers, "body": None}
    if json.dumps(data["body"]) != json.dumps(was["body"]):
        text, model = data["body"], body_of(real).decode(errors="replace")
        if model != was["body"]:
            text = written_like(model, text)
        told["body"] = text.encode(errors="backslashreplace").decode("latin-1")
    return told


def written_like(model: str, value: Any) -> str:
    """JSON in the model's style, so that a test which reads it as text meets only the lie."""
    with suppress(ValueError):
        if json.dumps(json.loads(model)) == json.dumps(value):
            return model
    indent = re.match(r"\s*[\[{]\r?\n([ \t]*)", model)
    marks = re.sub(r'"(?:[^"\\]|\\.)*"', "", model)  # without its strings
    separators = ", " if re.search(", (?!\n)", marks) else ",", ": " if ": " in marks else ":"
    escaped = model.isascii() and "\\u" in model
    text = json.dumps(
        value, indent=indent[1] if indent else None, separators=separators, ensure_ascii=escaped
    )
    return text + model[len(model.rstrip()) :]


def opened_mcp(reply: Json) -> Json:
    """A text block that holds JSON is read as that JSON."""
    body = deepcopy(reply.get("result"))
    for block in text_blocks(body):
        with suppress(ValueError, TypeError, RecursionError):
            if isinstance(value := json.loads(block["text"]), dict | list):
                block["text"] = value
    return {"body": body}


def listed_in(body: Any, key: str) -> list[Json]:
    items = dig(body, key)
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def text_blocks(body: Any) -> list[Json]:
    return [x for key in ("content", "contents") for x in listed_in(body, key) if "text" in x]


def as_texts(values: Any) -> list[Any]:
    values = values if isinstance(values, list) else []
    return [x if isinstance(x, str | dict | list) else as_json(x) for x in values if x is not None]


def mirror_in(body: Json) -> Callable[[Json], Any] | None:
    structured = body.get("structuredContent")
    texts = [block.get("text") for block in listed_in(body, "content")]
    if not (texts and isinstance(structured, dict)):
        return None
    return next((mirror for mirror in MIRRORS if as_texts(mirror(structured)) == texts), None)
