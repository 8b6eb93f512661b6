"""A warm relay plays many servers, each with its own memory, and switches between them on order."""

from pathlib import Path

from liarlab.liar.choice import unpickled
from liarlab.liar.engine import Engine
from liarlab.liar.library import Library
from liarlab.liar.lifetime import remark_on_stderr
from liarlab.liar.mutant import Lie
from liarlab.liar.stdio import RelayProcess
from liarlab.transports import frames
from liarlab.transports.frames import Json

CONTROL = "liarlab/control"
ENGINES_KEPT = 4096


class WarmRelay:
    def __init__(self, process: RelayProcess, library: Library, always: Lie) -> None:
        self._relay, self._front = process.relay, process.front
        self._library, self._always = library, always
        self._engines: dict[str, Engine] = {}

    def from_owner(self, line: bytes) -> None:
        """A line from the process that started this one: an order, or a message to relay."""
        message = frames.decode(line) or {}
        if message.get("method") != CONTROL:
            self._relay.from_client(line)
            return
        with self._relay.lock:
            if "name" in message["params"]:  # an order with no name only asks for a sign of life
                self._relay.engine = self._engine_for(message["params"])
            self._front(frames.encode(frames.result_for(message, {})))

    def engine_at(self, path: str) -> Engine | None:
        """Over HTTP, each server has a path of its own: /NAME/mcp."""
        return self._engines.get(path.removeprefix("/").removesuffix("/mcp"))

    def _engine_for(self, order: Json) -> Engine:
        engine = self._engines.pop(order["name"], None)
        if engine is None:
            own = unpickled(order["own"])
            lies = [self._always, *self._library.resolve(order["ids"]), *own]
            change_file = Path(order["change_file"])
            launch, caller, http = order["launch"], order["caller"], order["http"]
            engine = Engine(lies, launch, caller, change_file, remark_on_stderr, http=http)
        self._engines[order["name"]] = engine
        if len(self._engines) > ENGINES_KEPT:
            del self._engines[next(iter(self._engines))]
        engine.check_trigger()
        engine.clock = order["clock"]
        return engine
