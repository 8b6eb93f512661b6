"""Which of the six methods a server offers, by the capabilities in its greeting."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from liarlab.transports.frames import dig
from liarlab.transports.listings import DISCOVER, LISTS, READ, TOOLS, Listing


@dataclass(frozen=True)
class Offers:
    capabilities: object = None
    legacy: bool = False

    def declares(self, listing: Listing) -> bool:
        if listing == DISCOVER:
            return not self.legacy
        return isinstance(dig(self.capabilities, listing.capability), dict)

    def announces(self, listing: Listing) -> bool:
        return dig(self.capabilities, listing.capability, listing.flag) is True

    def listings(self, read: Iterable[str]) -> list[Listing]:
        """The tools, declared or not; the other lists that are; and each resource named."""
        lists = [each for each in (*LISTS, DISCOVER) if each == TOOLS or self.declares(each)]
        return lists + [replace(READ, uri=uri) for uri in read]
