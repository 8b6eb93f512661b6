"""The Streamable HTTP transport: one POST per message, answered in JSON or as an event stream."""

import io
import ssl
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import replace

import httpx2

from liarlab.errors import ProbeError
from liarlab.text import Scrub, quoted
from liarlab.transports import frames
from liarlab.transports.frames import Json, dig
from liarlab.transports.http_headers import mirrored_headers, seconds_until
from liarlab.transports.link import Link, NotMcp, ServerFault, Unauthorized
from liarlab.transports.process import background
from liarlab.transports.url import LOOPBACK, not_a_url

BUSY = (429, 503)
SHORTEST_PAUSE_S = 0.1


def parse_url(text: str) -> httpx2.URL:
    with suppress(httpx2.InvalidURL):
        url = httpx2.URL(text.strip())
        if url.scheme in ("http", "https") and url.host:
            return url
    raise not_a_url()


class HttpLink(Link):
    def __init__(
        self,
        url: str,
        headers: Mapping[str, str] | None = None,
        timeout: float = 30,
        scrub: Scrub = str,
    ) -> None:
        super().__init__(timeout, scrub)
        self._url = parse_url(url)
        # Messages name this one: a password or a query may be a secret.
        self._where = str(self._url.copy_with(userinfo=b"", query=None, fragment=None))
        self._session: dict[str, str] = {}
        self._schemas: dict[str, object] = {}
        self._client = httpx2.Client(
            headers={"Accept": "application/json, text/event-stream", **(headers or {})},
            timeout=httpx2.Timeout(timeout, read=None),  # Link.wait holds the deadline
            trust_env=self._url.host not in LOOPBACK,
            # Plain HTTP needs no certificates, and loading them takes longer than a whole list.
            verify=self._url.scheme == "https" or ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
        )

    def send(self, message: Json) -> None:
        posting = background(self._exchange, "POST", message)
        if "id" not in message:
            posting.join(self.timeout)  # a notification must not be overtaken by the next request

    def close(self, *, gracefully: bool = False) -> None:
        if gracefully and self._session:
            with suppress(httpx2.HTTPError):
                self._client.delete(self._url, headers=self._headers({}), timeout=1)
        self._client.close()

    def _headers(self, message: Json) -> dict[str, str]:
        method = message.get("method")
        if method == "initialize":
            return dict(self._session)
        headers = {"MCP-Protocol-Version": self.protocol, **self._session}
        if method and self.protocol == frames.PROTOCOL:
            headers["Mcp-Method"] = method
            params = message.get("params", {})
            schema = self._schemas.get(str(params.get("name"))) if method == "tools/call" else None
            headers |= mirrored_headers(method, params, schema)
        return headers

    def _open_legacy_stream(self, request: Json) -> None:
        background(self._exchange, "GET", request)

    def _exchange(self, verb: str, message: Json) -> None:
        """Send one message, and take in all that comes back. A failure becomes its answer."""
        asked = message if "method" in message else {}
        try:
            self._follow(verb, message, asked)
            problem = self.error(f"{self._where} ended its response without an answer.", NotMcp)
        except ProbeError as error:
            problem = error
        except httpx2.ConnectError as error:
            problem = self.error(f"Could not connect to {self._where}: {error}. Is it running?")
        except (httpx2.HTTPError, RuntimeError) as error:  # RuntimeError: closed meanwhile
            problem = self.error(f"The request to {self._where} failed: {error}")
        self.settle(asked, problem)

    def _follow(self, verb: str, message: Json, asked: Json) -> None:
        """Before 2026, a server may close a stream early. The client resumes it, with a GET."""
        resumable = self.protocol != frames.PROTOCOL or message.get("method") == "initialize"
        headers, last = self._headers(message), httpx2.ServerSentEvent()
        while True:
            with closing(self._open(verb, message, headers)) as response:
                self._check_status(response)
                if message.get("method") == "initialize" and "mcp-session-id" in response.headers:
                    self._session = {"Mcp-Session-Id": response.headers["mcp-session-id"]}
                if verb == "GET" and asked.get("method") == frames.LISTEN and response.is_success:
                    self._hear(frames.ACKNOWLEDGED, asked["id"])
                try:
                    for event in self._events(response):
                        self._take(event.data, response, asked)
                        last = replace(event, retry=event.retry or last.retry)
                except (httpx2.ReadError, httpx2.RemoteProtocolError):
                    if not (resumable and last.id):
                        raise
            if not (resumable and last.id and response.is_success and self._is_awaited(asked)):
                return
            time.sleep(min(max((last.retry or 0) / 1000, SHORTEST_PAUSE_S), self.timeout))
            verb, headers = "GET", self._headers(message) | {"Last-Event-ID": last.id}

    def _open(self, verb: str, message: Json, headers: Mapping[str, str]) -> httpx2.Response:
        """The response, once the server is no longer busy."""
        body = frames.encode(message) if verb == "POST" else None
        headers = {"Content-Type": "application/json", **headers} if body else headers
        request = self._client.build_request(verb, self._url, content=body, headers=headers)
        deadline, pause = time.monotonic() + self.timeout, SHORTEST_PAUSE_S
        while (response := self._send(request)).status_code in BUSY:
            response.close()
            self.was_busy = True
            pause = max(pause * 2, seconds_until(response.headers.get("retry-after", "")))
            if time.monotonic() + pause >= deadline:
                too_long = f"the next try would come after the timeout of {self.timeout:g} s"
                raise self.error(f"{self._status(response)}, and {too_long}.")
            time.sleep(pause)
            pause = min(pause, 0.5)
        return response

    def _send(self, request: httpx2.Request) -> httpx2.Response:
        response = self._client.send(request, stream=True)
        moved = response.next_request
        # /mcp often redirects to /mcp/. Another origin must never be sent the caller's headers.
        if moved and response.status_code in (307, 308) and moved.url.origin == request.url.origin:
            response.close()
            return self._client.send(moved, stream=True)
        return response

    def _status(self, response: httpx2.Response) -> str:
        return f"{self._where} answered HTTP {response.status_code} {response.reason_phrase}"

    def _check_status(self, response: httpx2.Response) -> None:
        status = self._status(response)
        if response.status_code in (401, 403):
            raise self.error(f"{status}: the token is missing or refused.", Unauthorized)
        if response.is_redirect:
            raise self.error(f"{status}. Audit the address that it redirects to.")
        if response.is_server_error:
            said = quoted(next(response.iter_text(), "").strip(), self.scrub, 300)
            raise self.error(f"{status}. {said}".strip(), ServerFault)

    def _events(self, response: httpx2.Response) -> Iterator[httpx2.ServerSentEvent]:
        """The events of a stream. Any other body counts as one event."""
        kind = response.headers.get("content-type", "").partition(";")[0].strip().lower()
        response.encoding = "utf-8-sig"  # an event stream is UTF-8, and may start with a BOM
        if kind == "text/event-stream":
            yield from httpx2.EventSource(response, frames.MAX_MESSAGE)
            return
        status = self._status(response)
        if kind == "text/html":
            raise self.error(f"{status} with an HTML page, not MCP. Is the path right?", NotMcp)
        body = io.StringIO()
        for chunk in response.iter_text():
            body.write(chunk)
            if body.tell() > frames.MAX_MESSAGE:
                raise self.error(frames.TOO_LONG)
        yield httpx2.ServerSentEvent(data=body.getvalue())
        raise self.error(f"{status} with no JSON-RPC answer. Is the path right?", NotMcp)

    def _take(self, data: str, response: httpx2.Response, asked: Json) -> None:
        for message in self._reader.parse(data).messages:
            tools = dig(message, "result", "tools")
            for tool in tools if isinstance(tools, list) else ():
                self._schemas[str(dig(tool, "name"))] = dig(tool, "inputSchema")
            if "error" in message and response.is_error:
                self.settle(asked, message)  # such a body often has no id
            self.receive(message, asked.get("id"))
