"""Servers that no lesson shows, so that an answer fitted to the shown ones does not pass."""

from liarlab.bundled.neighbours import FAMILIES
from liarlab.liar.mutant import twin
from liarlab.transports.frames import Json


@twin(on="catalog")
def grown(result: Json) -> None:
    """Has gained a tool."""
    result["tools"].append({"name": "shout", "inputSchema": {"type": "object"}})


@twin(tokens={"guest-token": "guest", "admin-token": "admin"})
def two_tokens(result: Json) -> None:
    """Asks for a token, and gives every caller the same list."""


# A mutant file offers the lies that its variables hold.
globals().update({lie.id: lie for family in FAMILIES.values() for lie in family})
