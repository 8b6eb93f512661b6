"""A server's URL, where a user may give either that or a command."""

import re
from collections.abc import Iterable, Sequence

from liarlab.errors import LabError
from liarlab.transports.command import secrets_of_command

LOOPBACK = ("127.0.0.1", "localhost", "::1")


def is_url(server: object) -> bool:
    return isinstance(server, str) and server.strip().lower().startswith(("http://", "https://"))


def not_a_url() -> LabError:
    return LabError("The URL must look like http://127.0.0.1:8000/path, with http:// or https://.")


def secrets_of_url(url: str) -> list[tuple[str, str]]:
    """The URL, for its password, and each value of its query, as a scrubber takes them."""
    return [("from the URL", part) for part in (url, *re.findall(r"[?&][^=&]*=([^&#]+)", url))]


def secrets_of_server(server: str | Sequence[str]) -> Iterable[tuple[str, str]]:
    """A server is its URL, or the words of its command."""
    return secrets_of_url(server) if isinstance(server, str) else secrets_of_command(server)
