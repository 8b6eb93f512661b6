"""Turn a request's path into its route, which is the same on every run: /books/{id}."""

import re
from collections.abc import Collection, Iterator
from typing import Any
from urllib.parse import unquote, urlsplit

# A number, a date, a UUID, an address, or a word with several digits in it. Not v1 or oauth2.
ID = re.compile(r"-?\d[\d.:T+Z-]*|(?=(.*\d){3}).{6,}|(?i:[\da-f-]{16,})|.+@.+")
ID_FIELD = re.compile(r"(?i:(.*_)?(id|uuid|slug|key|code|username))|.*[a-z]Id")


def route_of(url: str, parameters: list[str] | None, issued: Collection[str]) -> str:
    """`parameters` are from the service's router. Without those, the ids that it `issued` count."""
    path = unquote(urlsplit(url).path) or "/"
    for value in reversed(parameters or []):
        path = re.sub(rf"(.*/){re.escape(value)}(?=[/.:]|$)", r"\1{id}", path) if value else path
    segments = path.split("/")
    for place, segment in enumerate(segments):
        if ID.fullmatch(segment) or (parameters is None and place > 1 and segment in issued):
            segments[place] = "{id}"
    return "/".join(segments)


def ids_in(value: Any, key: str = "") -> Iterator[str]:
    if isinstance(value, str) and value and ID_FIELD.fullmatch(key):
        yield value
    elif isinstance(value, dict):
        for name, item in value.items():
            yield from ids_in(item, name)
    elif isinstance(value, list):
        for item in value:
            yield from ids_in(item, key)
