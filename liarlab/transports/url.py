"""A server's URL, where a user may give either that or a command."""

import re

from liarlab.errors import LabError

LOOPBACK = ("127.0.0.1", "localhost", "::1")


def is_url(server: object) -> bool:
    return isinstance(server, str) and server.strip().lower().startswith(("http://", "https://"))


def not_a_url() -> LabError:
    return LabError("The URL must look like http://127.0.0.1:8000/path, with http:// or https://.")


def secrets_of_url(url: str) -> list[tuple[str, str]]:
    """The URL, for its password, and each value of its query, as a scrubber takes them."""
    return [("from the URL", part) for part in (url, *re.findall(r"[?&][^=&]*=([^&#]+)", url))]
