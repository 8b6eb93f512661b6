"""Find the secrets in what the tests sent and got, so that no report shows them."""

import re
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from liarlab.scoring.replies import Sighting, opened_http
from liarlab.scoring.routes import strings_in
from liarlab.text import Scrub, scrubber

SECRET_FIELD = re.compile(
    r"(?i).*(passw(or)?d|secret|credential).*"
    r"|.*(token|(api|access|private).?key|cookie|authorization|jwt|session.?id|signature)s?"
)
MOST_SECRETS = 200  # looked for in other text; each is masked in its own field regardless


def secrets_of(sighting: Sighting) -> Iterator[tuple[str, str]]:
    request = sighting.request
    sent = request.get("params")
    if sighting.is_http:
        form = parse_qsl(f"{urlsplit(request['url']).query}&{request['body'] or ''}")
        sent = [opened_http(request), dict(form)]
    return (each for each in strings_in([sent, sighting.data]) if SECRET_FIELD.fullmatch(each[0]))


def scrub_for(sightings: Iterable[Sighting], given: Iterable[tuple[str, str]]) -> Scrub:
    secrets = {secret: None for sighting in sightings for secret in secrets_of(sighting)}
    return scrubber([*list(secrets)[-MOST_SECRETS:], *given])


def masked(value: Any, scrub: Scrub, key: str = "") -> Any:
    """A copy of a JSON value. Its keys are left for whoever shows them to mask."""
    if isinstance(value, dict):
        return {name: masked(item, scrub, name) for name, item in value.items()}
    if isinstance(value, list):
        return [masked(item, scrub, key) for item in value]
    if isinstance(value, str) and value:
        return f"<{key}>" if SECRET_FIELD.fullmatch(key) else scrub(value)
    return value
