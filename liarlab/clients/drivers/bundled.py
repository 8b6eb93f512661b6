"""A driver for our own clients: python -m liarlab.clients.drivers.bundled [MUTANT ...]"""

import json
import os
import sys
import threading
import time
from collections.abc import Callable
from http.client import HTTPConnection, HTTPResponse
from urllib.parse import urlsplit

from liarlab.clients.bundled import CLIENTS
from liarlab.clients.driver import ASKS
from liarlab.clients.honest import Refused, frame_for, listen_request
from liarlab.clients.stage import GaveUp
from liarlab.errors import LabError
from liarlab.transports import frames
from liarlab.transports.frames import Json
from liarlab.transports.listings import TOOLS

METHODS = {ask: method for method, ask in ASKS.items()}


class OverHttp:
    """The standard library's client, because the matrix starts some thirty of these at once."""

    def __init__(self, url: str) -> None:
        self._url = urlsplit(url)

    def send(self, request: Json) -> Json:
        with self._post(request) as response:
            reply = json.load(response)
        if "error" in reply:
            raise Refused(reply["error"])
        return dict(reply["result"])

    def listen(self, token: str, on_change: Callable[[], None]) -> None:
        def read() -> None:
            for line in stream:
                if TOOLS.notification.encode() in line:
                    on_change()

        stream = self._post(listen_request(token))
        stream.readline()  # the acknowledgement
        threading.Thread(target=read, daemon=True).start()

    def now(self) -> float:
        return time.monotonic() * 1000

    def later(self, ms: float, action: Callable[[], None]) -> None:
        timer = threading.Timer(ms / 1000, action)
        timer.daemon = True
        timer.start()

    def _post(self, request: Json) -> HTTPResponse:
        headers = {
            "Authorization": f"Bearer {request['token']}",
            "Accept": "application/json, text/event-stream",
            "Connection": "close",
            "Content-Type": "application/json",
            "MCP-Protocol-Version": frames.PROTOCOL,
            "Mcp-Method": request["method"],
        }
        if uri := request["params"].get("uri"):
            headers["Mcp-Name"] = uri
        connection = HTTPConnection(self._url.netloc)
        connection.request("POST", self._url.path, frames.encode(frame_for(request)), headers)
        return connection.getresponse()


def main(ids: list[str]) -> None:
    client = CLIENTS.combined(ids)(OverHttp(os.environ["LIARLAB_URL"]))
    for line in sys.stdin:
        ask = json.loads(line)
        try:
            texts = client(ask["token"], METHODS[ask["ask"]], ask.get("uri"))
            answer: Json = {"text": texts[0]} if "uri" in ask else {"names": texts}
        except GaveUp as error:
            answer = {"error": str(error)}
        print(json.dumps(answer | {"can": ["prompts"]}), flush=True)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except LabError as error:
        sys.exit(str(error))
