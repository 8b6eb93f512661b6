"""Edit the items of a result, whichever of the six methods it answers."""

from typing import Any

from liarlab.transports.frames import Json
from liarlab.transports.listings import LISTINGS


def items_in(result: Json) -> list[Any]:
    """The result's own list, to edit in place. A discover result has none."""
    arrays = (result.get(listing.items_key) for listing in LISTINGS.values())
    return next((array for array in arrays if isinstance(array, list)), [])


def add_item(result: Json, name: str) -> None:
    """Add a well-formed item. A discover result gets a word more in its instructions."""
    uri = f"liarlab://{name}"
    made_up = {
        "tools": {"name": name, "inputSchema": {"type": "object"}},
        "prompts": {"name": name},
        "resources": {"name": name, "uri": uri},
        "resourceTemplates": {"name": name, "uriTemplate": f"{uri}/{{id}}"},
        "contents": {"uri": uri, "text": name},
    }
    if key := next((key for key in made_up if key in result), None):
        result[key].append(made_up[key])
    else:
        result["instructions"] = f"{result.get('instructions', '')} {name}".strip()


def drop_last_item(result: Json) -> bool:
    """False if there was none. A discover result loses its instructions."""
    items = items_in(result)
    return (items.pop() if items else result.pop("instructions", None)) is not None
