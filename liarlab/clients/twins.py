"""Clients that behave unlike the honest one, and break no clause."""

from collections.abc import Hashable
from contextlib import suppress

from liarlab.clients.honest import Honest, Refused
from liarlab.clients.library import CLIENTS
from liarlab.clients.server import INTERNAL_ERROR
from liarlab.clients.stage import GaveUp
from liarlab.contracts.client.observation import LIST
from liarlab.transports.frames import Json, is_ttl


@CLIENTS.add("no-cache")
class NoCache(Honest):
    """Has no cache, and does not claim one."""

    claims_to_cache = False

    def get(self, request: Json) -> Json:
        return self.connection.send(request)


@CLIENTS.add("lists-only")
class ListsOnly(Honest):
    """Caches lists of tools, and no reads."""

    def lifetime(self, request: Json, result: Json) -> float:
        return super().lifetime(request, result) if request["method"] == LIST else 0


@CLIENTS.add("public-only")
class PublicOnly(Honest):
    """Caches nothing that is private."""

    def ttl(self, result: Json) -> float:
        return super().ttl(result) if result["cacheScope"] == "public" else 0


@CLIENTS.add("shares-public")
class SharesPublic(Honest):
    """Hands a public result to every caller, as a gateway may."""

    def get(self, request: Json) -> Json:
        shared = self.entries.get(self._shared_key(request))
        if shared and self.is_fresh(shared) and not self.is_outdated(shared):
            return shared.result
        result = super().get(request)
        if result.get("cacheScope") == "public" and self.key(request) in self.entries:
            self.entries[self._shared_key(request)] = self.entries[self.key(request)]
        return result

    def _shared_key(self, request: Json) -> Hashable:
        return self.key(request | {"token": "everyone"})


@CLIENTS.add("half-the-ttl")
class HalfTheTtl(Honest):
    """Asks again when half of the TTL has gone."""

    def ttl(self, result: Json) -> float:
        return super().ttl(result) / 2


@CLIENTS.add("refuses-malformed")
class RefusesMalformed(Honest):
    """Gives its user an error when ttlMs is missing or negative."""

    def ttl(self, result: Json) -> float:
        if not is_ttl(result.get("ttlMs")):
            raise GaveUp("The result has no valid ttlMs.")
        return super().ttl(result)


@CLIENTS.add("never-listens")
class NeverListens(Honest):
    """Relies on the TTL alone."""

    listens = False


@CLIENTS.add("fetches-when-told")
class FetchesWhenTold(Honest):
    """Fetches the list as soon as a notification comes, with nobody asking."""

    def on_change(self, token: str) -> None:
        super().on_change(token)
        with suppress(GaveUp):
            self.walk(token, LIST)


@CLIENTS.add("slow-to-hear")
class SlowToHear(Honest):
    """Takes a third of a second to act on a notification."""

    def on_change(self, token: str) -> None:
        self.connection.later(333, self.forget)


@CLIENTS.add("backs-off")
class BacksOff(Honest):
    """After the server has failed, gives its user an error for a third of a second."""

    quiet_until = 0.0

    def fetch(self, request: Json) -> Json:
        if self.connection.now() < self.quiet_until:
            raise GaveUp("The server has just failed. Try again shortly.")
        try:
            return super().fetch(request)
        except Refused as error:
            if error.code == INTERNAL_ERROR:
                self.quiet_until = self.connection.now() + 333
            raise


@CLIENTS.add("whole-snapshots")
class WholeSnapshots(Honest):
    """Reads the whole list again when any page has expired."""

    def walk(self, token: str, method: str) -> list[str]:
        before = dict(self.entries)
        names = super().walk(token, method)
        if any(self.entries[key] is not entry and entry.lifetime for key, entry in before.items()):
            self.forget()
            return super().walk(token, method)
        return names
