"""Our end of inside/link.py: hear what one worker's tests report, and answer them."""

import json
import secrets
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from queue import SimpleQueue
from socketserver import BaseRequestHandler, ThreadingTCPServer
from typing import Any

from liarlab.errors import LabError, ProbeError
from liarlab.inside.link import VARIABLE
from liarlab.inside.reporter import Ending
from liarlab.paths import new_path
from liarlab.scoring.replies import Sighting
from liarlab.scoring.run import Run
from liarlab.scoring.settings import Settings
from liarlab.scoring.teller import tell
from liarlab.transports.frames import Json
from liarlab.transports.process import background


class HungUp(ProbeError):
    """The tests' process ended, or a request of theirs raised."""


class TestListener(ThreadingTCPServer):
    daemon_threads, request_queue_size = True, 128

    def __init__(self, settings: Settings) -> None:
        super().__init__(("127.0.0.1", 0), BaseRequestHandler)
        self.run = Run()
        self.orders: SimpleQueue[Json] | None = None  # for a pytest that forks
        self._settings, self._token, self._temporary = settings, secrets.token_hex(), new_path()
        self._numbers = count(1)
        background(self.serve_forever, 0.02)

    def environment(self, *, adapters: bool) -> dict[str, str]:
        address = {"port": self.server_address[1], "token": self._token, "adapters": adapters}
        return {VARIABLE: json.dumps(address)}

    def finish_request(self, line: Any, _: object) -> None:
        def say(answer: Any) -> Any:
            line.sendall(json.dumps(answer).encode() + b"\n")
            return hear()

        def hear() -> Any:
            if not (text := lines.readline()).endswith(b"\n"):
                raise HungUp
            return json.loads(text)

        line.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with line.makefile("rb") as lines, suppress(OSError, HungUp):
            if secrets.compare_digest(lines.readline(100).strip(), self._token.encode()):
                message = hear()
                while True:
                    message = say(self._answer(self.run, message, say))

    def _answer(self, run: Run, message: Json, say: Callable[[Any], Any]) -> Any:
        match message["event"]:
            case "request":
                number = next(self._numbers)
                reply = self._reply(run, message["request"], number, say)
                return {"reply": reply, "watch": number if run.watched else None}
            case "read":
                run.uses.setdefault(message["number"], set()).add(tuple(message["use"]))
            case "body":
                run.checksums.setdefault(message["number"], set()).add(message["checksum"])
            case "session":
                run.sessions += 1
                about = {"temporary": str(self._temporary), "imports": self._settings.imports}
                return {"rerun": run.units is not None, **about}
            case "ready":
                return self.orders.get() if self.orders else {"fork": False, "units": run.units}
            case "test":
                run.test = message["test"]
                run.timeline.append((time.time(), run.test))
                if run.test:
                    run.names[run.test] = message["name"]
            case "ending":
                test, ending = message["test"], Ending(**message["ending"])
                if ending.state == "passed":
                    run.passed.add(test)
                elif ending.state != "skipped":
                    run.failures.setdefault(test, ending)
                return test in run.failures and test not in run.ignored
            case "done":
                run.finished.append(message)
            case "reaped":
                run.ended.set()
            case "connect":
                host = self._settings.forbidden(message["name"], message["host"], message["port"])
                run.hosts.update({host: None} if host else {})
                return not host
            case "refused":
                # A server that swallows its errors would send whatever its schema asks for.
                if any(lie.change == "swallowed" for lie in run.derived):
                    return {"overrule": True}
                run.refused[run.test] = message["why"]
                return {"overrule": False}
            case "parsed":
                run.parsed.append((run.test, message["values"]))
            case "trouble":
                run.trouble = message["why"]
        return None

    def _reply(
        self, run: Run, request: Json, number: int, say: Callable[[Any], Any]
    ) -> Json | None:
        def fetch(other: Json | None) -> Sighting:
            got = say({"send": other})
            run.sightings.append(seen := Sighting(run.test, request, number=number, **got))
            return seen

        fetched = len(run.sightings)
        try:
            return tell(run, request, fetch, self._settings.choice.library, self._settings.issued)
        except HungUp:
            raise
        except Exception as error:  # the run is void, and the test may as well have the truth
            run.trouble = (
                str(error) if isinstance(error, LabError) else f"Liarlab failed: {error!r}"
            )
            if len(run.sightings) == fetched:
                fetch(None)
            return None
