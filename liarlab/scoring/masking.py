"""Find the secrets in what the tests sent and got, so that no report shows them."""

import re
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import parse_qsl

from liarlab.scoring.replies import Sighting, opened_http
from liarlab.text import Scrub, scrubber

# Under such a name, numbers and the strings of an inner object are secret too.
WHOLLY_SECRET = re.compile(r"(?i).*(passw(or)?d|passphrase|secret|credential)s?")
SECRET_FIELD = re.compile(
    r"(?i).*(passw(or)?d|passphrase|secret|credential).*"
    r"|.*(token|(api|access|private).?key|cookie|authorization|jwt|session.?id|signature)s?"
)
MOST_SECRETS = 200  # looked for in other text; each is masked in its own field regardless


def secrets_of(sighting: Sighting) -> Iterator[tuple[str, str]]:
    request = sighting.request
    sent = request.get("params")
    if sighting.is_http:
        sent = [opened_http(request), request["url"], dict(parse_qsl(request["body"] or ""))]
    return secrets_among([sent, sighting.as_it_came(), sighting.data])


def secrets_among(value: Any, key: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for name, item in value.items():
            yield from secrets_among(item, key if WHOLLY_SECRET.fullmatch(key) else name)
    elif isinstance(value, list):
        for item in value:
            yield from secrets_among(item, key)
    elif is_secret(key, value):
        yield key, str(value)
    elif isinstance(value, str):  # it may hold an address
        for password in re.findall(r"://[^/:@\s]*:([^/\s]+)@", value):
            yield "password", password
        parameters = re.findall(r"[?&#]([\w.-]+)=([^&#\s\"'<>]+)", value)
        yield from (pair for pair in parameters if SECRET_FIELD.fullmatch(pair[0]))


def is_secret(key: str, value: Any) -> bool:
    if isinstance(value, str):
        return bool(value and SECRET_FIELD.fullmatch(key))
    return type(value) is int and bool(WHOLLY_SECRET.fullmatch(key))


def scrub_for(sightings: Iterable[Sighting], given: Iterable[tuple[str, str]]) -> Scrub:
    secrets = {secret: None for sighting in sightings for secret in secrets_of(sighting)}
    return scrubber([*list(secrets)[-MOST_SECRETS:], *given])


def masked(value: Any, scrub: Scrub, key: str = "") -> Any:
    """A copy of a JSON value. Its keys are left for whoever shows them to mask."""
    if isinstance(value, dict):
        inherited = key if WHOLLY_SECRET.fullmatch(key) else ""
        return {name: masked(item, scrub, inherited or name) for name, item in value.items()}
    if isinstance(value, list):
        return [masked(item, scrub, key) for item in value]
    if is_secret(key, value):
        return f"<{key}>"
    return scrub(value) if isinstance(value, str) else value
