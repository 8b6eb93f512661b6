"""A server's URL, where a user may give either that or a command."""

import re


def is_url(server: object) -> bool:
    return isinstance(server, str) and server.strip().lower().startswith(("http://", "https://"))


def secrets_of_url(url: str) -> list[tuple[str, str]]:
    """The URL, for its password, and each value of its query, as a scrubber takes them."""
    return [("from the URL", part) for part in (url, *re.findall(r"[?&][^=&]*=([^&#]+)", url))]
