"""Where the lies are told: in the tests' own Python, before an HTTP API, or before an MCP server.

Each worker has a place of its own, whose address stays the same from run to run.
"""

import json
import os
import shutil
import sys
from bisect import bisect
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from liarlab.liar import journal
from liarlab.liar.launch import file_holding, url_of
from liarlab.paths import new_path
from liarlab.scoring import http_front, relay
from liarlab.scoring.replies import Sighting
from liarlab.scoring.run import Run
from liarlab.transports.frames import Json, id_key
from liarlab.transports.stdio import StdioLink

SERVER, URL = "LIARLAB_SERVER", "LIARLAB_URL"
Environment = dict[str, str | None]  # None unsets a variable
DERIVED_FILE = """\
from liarlab.scoring.relay import Derived, for_the_relay
lie = for_the_relay({!a})
"""


class Place:
    """In the tests' own Python, where the adapters are. They reach the real server."""

    def __init__(self, server: list[str] | str | None) -> None:
        self._server = server

    @contextmanager
    def during(self, run: Run) -> Iterator[Environment]:
        """Gives the variables by which the tests find their server."""
        if isinstance(self._server, str):
            yield at_url(self._server)
        else:
            yield {SERVER: json.dumps(self._server), URL: None} if self._server else {}

    def close(self) -> None:
        pass


class HttpFront(Place):
    def __init__(self, url: str, link: dict[str, str]) -> None:
        argv = [sys.executable, "-P", "-m", http_front.__name__]
        self._front = StdioLink(argv, {**link, http_front.SERVER: url})
        ours = urlsplit(url_of(self._front))
        super().__init__(urlsplit(url)._replace(scheme=ours.scheme, netloc=ours.netloc).geturl())

    def close(self) -> None:
        self._front.close()


class McpRelay(Place):
    def __init__(self, server: list[str] | str, mutant_file: Path | None) -> None:
        super().__init__(server)
        self._mutant_file, self._order = mutant_file, new_path()
        self._argv = [sys.executable, "-P", "-m", relay.__name__, str(self._order)]
        self._port = 0 if isinstance(server, str) else None

    @contextmanager
    def during(self, run: Run) -> Iterator[Environment]:
        id, file, folder = run.lie.id if run.lie else "good", self._mutant_file, new_path()
        if run.derived:
            id, file = relay.DERIVED, file_holding(DERIVED_FILE.format(run.derived))
        order = {"server": self._server, "id": id, "files": [str(file)] if file else []}
        self._order.write_text(json.dumps({**order, "port": self._port, "journal": str(folder)}))
        if self._port is None:
            yield {SERVER: json.dumps(self._argv), URL: None}
        else:
            with closing(StdioLink(self._argv)) as front:
                self._port = urlsplit(url := url_of(front)).port
                yield at_url(url)
        run.journal = journal.read(folder)
        shutil.rmtree(folder, ignore_errors=True)
        read_journal(run, id)


def read_journal(run: Run, lie: str) -> None:
    """The relay knows no tests, so each event goes to the test that was running at its time."""
    requests: dict[tuple[str, str], Json] = {}
    for event in run.journal.events:
        test = run.timeline[bisect(run.timeline, event["time"], key=lambda each: each[0]) - 1][1]
        message = event.get("message", {})
        key = event["relay"], id_key(message) if "id" in message else ""
        if event["event"] == "request":
            requests[key] = {**message, "client": "mcp" if run.parsed else ""}
        elif event["event"] == "answer" and key in requests and "method" not in message:
            run.sightings.append(Sighting(test, requests[key], message))
        elif event["event"] == "told" and event["lie"] == lie:
            run.told.append((test, event["before"], event["after"]))
    if run.journal.crashes:
        run.trouble = run.journal.crashes[0]


def at_url(url: str) -> Environment:
    """The tests' HTTP client would send even a loopback request to HTTP_PROXY."""
    theirs = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")
    hosts = theirs if theirs == "*" else ",".join(filter(None, [theirs, "localhost", "127.0.0.1"]))
    return {SERVER: None, URL: url, "no_proxy": hosts, "NO_PROXY": hosts}
