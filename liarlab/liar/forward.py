"""Pass one HTTP request on to a real server, as RFC 9110 §7.6 asks of a gateway. No MCP is here.

    reply = await fetch(request, body, url_at(server, request))
    await answer(reply.holding(edit(reply.content)).response())

What is not edited arrives as it was sent, and that includes a connection that breaks.
"""

import gzip
import re
import zlib
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import aclosing
from dataclasses import dataclass, replace
from functools import cache, cached_property

import httpx2
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from liarlab.liar.lifetime import TOO_LONG
from liarlab.transports.frames import MAX_MESSAGE
from liarlab.transports.url import LOOPBACK

ONE_HOP = {
    *("connection", "keep-alive", "te", "trailer", "transfer-encoding", "upgrade", "expect"),
    *("proxy-authenticate", "proxy-authorization", "proxy-connection", "host"),
}
CHECKSUMS = ("content-digest", "repr-digest", "digest", "content-md5")
COMPRESS: dict[str, Callable[[bytes], bytes]] = {"gzip": gzip.compress, "deflate": zlib.compress}


@dataclass(frozen=True)
class Message:
    """The headers and body of a request or a reply."""

    headers: httpx2.Headers  # only those that are meant for the other end
    raw: bytes  # as it was sent, perhaps compressed
    status: int = 0  # 0 for a request
    complete: bool = True  # False if the sender broke off

    @cached_property
    def content(self) -> bytes:
        """The body, decompressed. One that cannot be is left for its receiver to refuse."""
        body = httpx2.Response(200, headers=self.headers, stream=httpx2.ByteStream(self.raw))
        content = bytearray()
        try:
            for chunk in body.iter_bytes():
                content += chunk
                if len(content) > MAX_MESSAGE:
                    raise HTTPException(502 if self.status else 413, TOO_LONG)
        except httpx2.DecodingError:
            return self.raw
        return bytes(content)

    def holding(self, content: bytes) -> "Message":
        """The same message with this body, compressed as the old one was."""
        if content == self.content:
            return self
        headers = without(self.headers, CHECKSUMS)
        if compress := COMPRESS.get(headers.get("content-encoding", "").lower()):
            content = compress(content)
        else:
            headers.pop("content-encoding", None)
        if "content-length" in headers:
            never_sent = int(headers["content-length"]) - len(self.raw)  # if the sender broke off
            headers["content-length"] = str(len(content) + never_sent)
        return replace(self, headers=headers, raw=content)

    def response(self, chunks: AsyncIterator[bytes] | None = None) -> Response:
        """This reply, for the client. Uncompressed `chunks` stand in for its body."""
        headers = self.headers
        if chunks:
            headers = without(headers, (*CHECKSUMS, "content-length", "content-encoding"))
        # uvicorn sends no status past 599, which a client is to read as a 5xx anyway.
        response = StreamingResponse(chunks or self._as_sent(), min(self.status, 599))
        response.raw_headers = headers.raw
        return response

    async def _as_sent(self) -> AsyncIterator[bytes]:
        yield self.raw
        if not self.complete:
            raise ConnectionAbortedError


def without(headers: httpx2.Headers, names: Iterable[str]) -> httpx2.Headers:
    unwanted = {name.lower().encode() for name in names}
    return httpx2.Headers([each for each in headers.raw if each[0].lower() not in unwanted])


def end_to_end(headers: httpx2.Headers) -> httpx2.Headers:
    """Without the headers that are about one connection."""
    named = headers.get_list("connection", split_commas=True)
    overruled = ["content-length"] if "transfer-encoding" in headers else []
    return without(headers, [*ONE_HOP, *named, *overruled])


def origin_of(url: object) -> str:
    parsed = httpx2.URL(str(url))
    return f"{parsed.scheme}://{parsed.netloc.decode()}"


def url_at(server: httpx2.URL, request: Request) -> httpx2.URL:
    """The request's own path and query, at the real server."""
    path, query = request.scope["raw_path"], request.scope["query_string"]
    return server.copy_with(raw_path=path + b"?" + query if query else path)


@cache
def client(*, use_proxy: bool) -> httpx2.AsyncClient:
    return httpx2.AsyncClient(
        timeout=httpx2.Timeout(None, connect=30),  # how long to wait is the caller's choice
        # A connection that has been idle for longer may be closing as we reuse it.
        limits=httpx2.Limits(max_connections=None, keepalive_expiry=1),
        trust_env=use_proxy,
    )


async def send(request: Request, body: Message, url: httpx2.URL) -> httpx2.Response:
    """The server's reply, still unread. The caller closes it."""
    headers = httpx2.Headers([*body.headers.raw, (b"via", b"1.1 liarlab")])
    if request.method in ("OPTIONS", "TRACE") and headers.get("max-forwards", "").isdecimal():
        if not (forwards := int(headers["max-forwards"])):
            raise HTTPException(200, "Max-Forwards is 0, so the relay answers.")
        headers["max-forwards"] = str(forwards - 1)
    if "accept-encoding" in headers:  # a reply that we cannot decompress could not be edited
        offered = headers.get_list("accept-encoding", split_commas=True)
        known = [each for each in offered if re.match("(?i)gzip|deflate|identity", each)]
        headers["accept-encoding"] = ", ".join(known) or "identity"
    # Not the client's build_request, which would give one caller another's cookies.
    onward = httpx2.Request(request.method, url, headers=headers, content=body.raw)
    try:
        return await client(use_proxy=url.host not in LOOPBACK).send(onward, stream=True)
    except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError) as error:
        # Only the origin is named: a password, a path or a query may be a secret.
        said = f"{origin_of(url)} did not answer: {error!r}. Is it running?"
        raise HTTPException(502, said) from None


def head_of(request: Request, reply: httpx2.Response) -> Message:
    """The reply without its body. An address at the server is given as one at the relay."""
    headers = end_to_end(reply.headers)
    theirs, ours = origin_of(reply.url), origin_of(request.base_url)
    for name in headers.keys() & {"location", "content-location", "link"}:
        # Or a client that follows it would leave the relay, and hear the truth.
        headers[name] = re.sub(
            rf"(^|<){re.escape(theirs)}(?=[/?#>]|$)", rf"\1{ours}", headers[name]
        )
    return Message(headers, b"", reply.status_code)


async def read(request: Request, reply: httpx2.Response) -> Message:
    raw, complete = bytearray(), True
    try:
        async for chunk in reply.aiter_raw():
            raw += chunk
            if len(raw) > MAX_MESSAGE:
                raise HTTPException(502, TOO_LONG)
    except httpx2.TransportError:
        complete = False
    return replace(head_of(request, reply), raw=bytes(raw), complete=complete)


async def fetch(request: Request, body: Message, url: httpx2.URL) -> Message:
    async with aclosing(await send(request, body, url)) as reply:
        return await read(request, reply)
