"""A server's URL, where a user may give either that or a command."""

import re


def is_url(server: object) -> bool:
    return isinstance(server, str) and server.strip().lower().startswith(("http://", "https://"))


def secrets_of_url(url: str) -> list[tuple[str, str]]:
    """Its password and its query's values, as a scrubber takes them."""
    parts = re.findall(r"(?:://[^/:@]*:(?=[^/]*@)|[?&][^=&]*=)([^&@#]+)", url)
    return [("from the URL", part) for part in parts]
