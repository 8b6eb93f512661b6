"""The six methods whose results are stamped, as data, so that one walk and one clause serve all.

Four are lists. The other two are treated as lists of one page: a read lists a resource's contents,
and server/discover lists one item, the server's description of itself.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Listing:
    method: str
    items_key: str  # the field of the result that holds the items; "" if the result is the item
    identity: str  # the field that tells one item from another
    noun: str  # what one item is called in a sentence
    capability: str  # what a server declares in order to offer the method
    notification: str = ""  # what it sends when the items change
    listen_key: str = ""  # what a client asks of subscriptions/listen to get that notification
    paged: bool = False
    uri: str | None = None  # which resource, for a read

    @property
    def flag(self) -> str:
        """The field of its capability by which a server promises that notification."""
        return "listChanged" if self.paged else "subscribe"


def _list(method: str, items_key: str, identity: str, noun: str) -> Listing:
    capability = method.partition("/")[0]
    changed = f"notifications/{capability}/list_changed", f"{capability}ListChanged"
    return Listing(method, items_key, identity, noun, capability, *changed, paged=True)


TOOLS = _list("tools/list", "tools", "name", "tool")
PROMPTS = _list("prompts/list", "prompts", "name", "prompt")
RESOURCES = _list("resources/list", "resources", "uri", "resource")
TEMPLATES = _list("resources/templates/list", "resourceTemplates", "uriTemplate", "template")
UPDATES = "notifications/resources/updated", "resourceSubscriptions"
READ = Listing("resources/read", "contents", "uri", "content", "resources", *UPDATES)
DISCOVER = Listing("server/discover", "", "", "description", "")

LISTINGS = {each.method: each for each in (TOOLS, PROMPTS, RESOURCES, TEMPLATES, READ, DISCOVER)}
LISTS = tuple(each for each in LISTINGS.values() if each.paged)


def id_on(name: str, method: str) -> str:
    """The id of a clause or a mutant on one method. A bare id means tools/list."""
    return name if method == TOOLS.method else f"{name}@{method}"


def split_id(id: str) -> tuple[str, str]:
    """The reverse of `id_on`."""
    name, at, method = id.partition("@")
    return name, method if at else TOOLS.method
