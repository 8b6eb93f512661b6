"""A warm relay plays many servers, each with its own memory, and switches between them on order."""

from collections.abc import Callable
from pathlib import Path

from liarlab.liar.account import Account
from liarlab.liar.choice import unpickled
from liarlab.liar.engine import Engine
from liarlab.liar.library import Library
from liarlab.liar.lifetime import remark_on_stderr
from liarlab.liar.relay import Relay
from liarlab.transports import frames
from liarlab.transports.frames import Json

CONTROL = "liarlab/control"
ENGINES_KEPT = 4096


class Engines(dict[str, Engine]):
    """Each server's engine, by its name. The one that was used last comes last."""

    def resume(self, name: str, make: Callable[[], Engine], clock: float | None) -> Engine:
        engine = self[name] = self.pop(name) if name in self else make()
        if len(self) > ENGINES_KEPT:
            del self[next(iter(self))]
        engine.check_trigger()
        engine.clock = clock
        return engine


class WarmRelay:
    def __init__(self, relay: Relay, library: Library) -> None:
        self._relay, self._library, self._engines = relay, library, Engines()
        self._always = relay.engine.lies[0]  # the twin that owns up to being a liar

    def from_owner(self, line: bytes) -> None:
        """A line from the process that started this one: an order, or a message to relay."""
        message = frames.decode(line) or {}
        if message.get("method") != CONTROL:
            return self._relay.from_client(line)
        with self._relay.lock:
            if "name" in (order := message["params"]):  # or it only asks for a sign of life
                self._relay.engine = self._engines.resume(
                    order["name"], lambda: self._engine_for(order), order["clock"]
                )
            return self._relay.front(frames.encode(frames.result_for(message, {})))

    def engine_at(self, path: str) -> Engine | None:
        """Over HTTP, each server has a path of its own: /NAME/mcp."""
        return self._engines.get(path.removeprefix("/").removesuffix("/mcp"))

    def _engine_for(self, order: Json) -> Engine:
        lies = [self._always, *self._library.resolve(order["ids"]), *unpickled(order["own"])]
        launch, caller, file = order["launch"], order["caller"], Path(order["change_file"])
        account = Account(remark_on_stderr)
        return Engine(lies, launch, caller, file, account=account, http=order["http"])
