"""Any HTTP API as the subject of a contract: at a URL, or as a WSGI or ASGI app."""

import inspect
import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from functools import cached_property, lru_cache, partial
from typing import Any

import httpx2

from liarlab.core.endless import unwatched
from liarlab.core.front import Forward, Front
from liarlab.core.guard import Crash, guarded
from liarlab.errors import LabError, ProbeError
from liarlab.text import scrubber
from liarlab.transports.url import LOOPBACK, is_url, not_a_url, secrets_of_url

# These say how a body travelled. They are worked out anew for one that is decoded or edited.
FRAMING = ("content-length", "content-encoding", "transfer-encoding")
WAIT_LONGER = "To wait for more than 5 seconds, write api.timeout = 30 in that check."


class Client(httpx2.Client):
    request = unwatched()(httpx2.Client.request)  # the guard against loops would halve its speed

    def build_request(self, method: str, url: httpx2.URL | str, **options: Any) -> httpx2.Request:
        whole = whole_url(self.base_url, url) if isinstance(url, str) else url
        return super().build_request(method, whole, **options)


@lru_cache(256)  # a check asks for the same few paths in every run, and parsing one is slow
def whole_url(base: httpx2.URL, path: str) -> httpx2.URL:
    client = httpx2.Client(base_url=base, transport=httpx2.BaseTransport())
    return client.build_request("GET", path).url


class HttpApi:
    noun = "service"

    def __init__(self, url: str, headers: Mapping[str, str] | None = None) -> None:
        if not is_url(url):
            raise not_a_url()
        self._url = httpx2.URL(url.strip())
        self._headers = {name.strip(): value.strip() for name, value in (headers or {}).items()}
        self.scrub = scrubber([*self._headers.items(), *secrets_of_url(url)])

    @contextmanager
    def client(self, front: Front) -> Iterator[httpx2.Client]:
        with self._connection() as forward:

            def send(request: httpx2.Request) -> httpx2.Response:
                if request.url.origin != self._url.origin:  # the headers may hold a token
                    for name in self._headers:
                        request.headers.pop(name, None)
                reply: httpx2.Response = forward(request)
                return reply

            def handle(request: httpx2.Request) -> httpx2.Response:
                # A copy, so that a check never sees what a mutant did to its request.
                ours = copy_of(request) if front.on else request
                reply: httpx2.Response = front(ours, partial(answer, send))
                return reply

            transport = httpx2.MockTransport(handle)
            yield Client(base_url=self._url, headers=self._headers, transport=transport)

    def _connection(self) -> AbstractContextManager[Forward]:
        return nullcontext(self._over_the_network)

    @cached_property
    def _network(self) -> httpx2.Client:
        return httpx2.Client(trust_env=self._url.host not in LOOPBACK)

    def _over_the_network(self, request: httpx2.Request) -> httpx2.Response:
        try:
            return self._network.send(request)
        except httpx2.HTTPError as error:
            failure = f"{self.describe(request)} got no answer from {request.url.netloc.decode()}"
            is_slow = isinstance(error, httpx2.ReadTimeout)
            advice = WAIT_LONGER if is_slow else "Is the service running?"
            raise ProbeError(self.scrub(f"{failure}: {error}. {advice}")) from None

    def describe(self, request: httpx2.Request) -> str:
        return f"{request.method} {request.url.raw_path.decode()}"

    def request_data(self, request: object) -> Any:
        if not isinstance(request, httpx2.Request):
            raise TypeError("send() takes the request")
        return {"line": self.describe(request), **parts_of(request)}

    def reply_data(self, reply: object) -> Any:
        if not isinstance(reply, httpx2.Response):
            raise TypeError("it must return a reply: send(request), or an httpx2.Response")
        return {"status": reply.status_code, **parts_of(reply)}

    def edited(self, reply: httpx2.Response, edit: Callable[[Any, Any], object]) -> Any:
        body = json_in(reply)
        body = {} if body is None else body
        before = json.dumps(body)
        edit(reply, body)
        content = reply.content
        if reply.status_code in (204, 304):  # these have no content, whatever the mutant left
            content = b""
        elif (after := json.dumps(body)) != before:
            content = after.encode()
            reply.headers.setdefault("Content-Type", "application/json")
        return with_content(reply, content, reply.request)


class AppApi(HttpApi):
    """Each client gets a new app, in this process."""

    def __init__(self, make: Callable[[], Any], headers: Mapping[str, str] | None = None) -> None:
        super().__init__("http://localhost", headers)
        try:
            inspect.signature(make).bind()
        except TypeError:
            raise LabError(
                "app= takes a function that makes the app, such as create_app, with no () after "
                "it. For an app that already exists, write app=lambda: app."
            ) from None
        self.make = make

    @contextmanager
    def _connection(self) -> Iterator[Forward]:
        with ExitStack() as stack:
            try:
                forward = guarded(self._start, stack, patience=3, scrub=self.scrub)
            except Crash as crash:
                raise LabError(f"The app did not start: {crash}") from None
            yield forward

    def _start(self, stack: ExitStack) -> Forward:
        app = self.make()
        if not callable(app):
            raise LabError(f"app= must return a WSGI or ASGI app, and it returned {app!r}.")
        if is_asgi(app):
            from starlette.testclient import TestClient  # it runs the app's start-up and shutdown

            return stack.enter_context(TestClient(with_lifespan(app), follow_redirects=False)).send
        wsgi = httpx2.WSGITransport(app)

        def call(request: httpx2.Request) -> httpx2.Response:
            request.headers = httpx2.Headers(dict(request.headers))  # join a repeated header
            return wsgi.handle_request(request)

        return call


def with_lifespan(app: Any) -> Any:
    """ASGI lets an app, such as Django's, refuse the lifespan by raising before it listens."""

    async def call(scope: Any, receive: Any, send: Any) -> None:
        listened = False

        async def listen() -> Any:
            nonlocal listened
            listened = True
            return await receive()

        try:
            await app(scope, listen, send)
        except Exception:
            if listened or scope["type"] != "lifespan":
                raise
            for _ in ("startup", "shutdown"):
                await send({"type": f"{(await receive())['type']}.complete"})

    return call


def is_asgi(app: object) -> bool:
    return any(map(inspect.iscoroutinefunction, (app, type(app).__call__)))


def answer(forward: Forward, request: httpx2.Request) -> httpx2.Response:
    reply = forward(copy_of(request))
    return with_content(reply, reply.read(), request)


def copy_of(request: httpx2.Request) -> httpx2.Request:
    content, headers = request.read(), request.headers.copy()
    for name in ("content-length", "transfer-encoding"):
        headers.pop(name, None)
    return httpx2.Request(
        request.method, request.url, headers=headers, content=content, extensions=request.extensions
    )


def with_content(reply: httpx2.Response, content: bytes, request: Any) -> httpx2.Response:
    headers = reply.headers.multi_items()
    if request.method != "HEAD":
        headers = [(name, value) for name, value in headers if name not in FRAMING]
    return httpx2.Response(reply.status_code, headers=headers, content=content, request=request)


def json_in(message: httpx2.Request | httpx2.Response) -> Any:
    with suppress(ValueError):
        if "json" in message.headers.get("Content-Type", ""):
            return json.loads(message.read())
    return None


def parts_of(message: httpx2.Request | httpx2.Response) -> dict[str, Any]:
    body = json_in(message)
    headers = sorted(message.headers.items())  # their order means nothing
    return {
        "headers": {name: text for name, text in headers if name not in FRAMING},
        "body": message.read().decode(errors="replace") if body is None else body,
    }
