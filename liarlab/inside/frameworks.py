"""Adapters for the test clients of Flask and Django, and for the routers that name a path's ids."""

import io
import json
import sys
from http.client import responses
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from .link import Json, ask, relayed, relayed_async
from .patching import (
    Method,
    around,
    body_of,
    from_a_test,
    headers_of,
    is_text,
    message,
    note_route,
)
from .watching import watch

UNPREFIXED = ("CONTENT_TYPE", "CONTENT_LENGTH")  # the headers that WSGI names without HTTP_


def wsgi_request(environ: Json, client: str) -> Json:
    length, body = int(environ.get("CONTENT_LENGTH") or 0), None
    if length and "json" in environ.get("CONTENT_TYPE", ""):
        body = environ["wsgi.input"].read(length)
        environ["wsgi.input"] = io.BytesIO(body)
    names = [name for name in environ if name.startswith("HTTP_") or name in UNPREFIXED]
    headers = [(name.removeprefix("HTTP_").replace("_", "-"), environ[name]) for name in names]
    path = quote(environ["PATH_INFO"].encode("latin-1"))
    url = f"http://localhost{path}?{environ.get('QUERY_STRING', '')}".removesuffix("?")
    return message(headers, body, client=client, method=environ["REQUEST_METHOD"], url=url)


def wsgi_onward(environ: Json, other: Json | None) -> Json:
    if other is None:
        return environ
    onward = {name: value for name, value in environ.items() if not name.startswith("HTTP_")}
    for header, value in headers_of(other):
        name = header.upper().replace("-", "_")
        onward[name if name in UNPREFIXED else f"HTTP_{name}"] = value
    if other["body"] is not None:
        onward["wsgi.input"] = io.BytesIO(body_of(other))
    url = urlsplit(other["url"])
    line = {"PATH_INFO": unquote(url.path, "latin-1"), "QUERY_STRING": url.query}
    return {**onward, **line, "REQUEST_METHOD": other["method"]}


def adapt_werkzeug(test: Any) -> None:
    """Flask's test client is Werkzeug's. This sits below its cookies and redirects."""
    ClosingIterator = sys.modules["werkzeug.wsgi"].ClosingIterator

    @around(test, "run_wsgi_app", from_a_test)
    def run(real: Method, app: Any, environ: Json, buffered: bool = False) -> Any:
        chunks, status, headers = [], "", None

        def send(other: Json | None) -> Json:
            nonlocal chunks, status, headers
            chunks, status, headers = real(app, wsgi_onward(environ, other), buffered)
            body = None
            if (
                is_text(headers)
                and "content-length" in headers
                and "content-encoding" not in headers
            ):
                body = b"".join(chunks)
                chunks = ClosingIterator([body], getattr(chunks, "close", None))
            return message(headers.items(), body, status=int(status.split()[0]))

        if told := relayed(wsgi_request(environ, "flask"), send):
            status = f"{told['status']} {responses.get(told['status'], 'unknown').upper()}"
            headers = test.Headers(headers_of(told))
            if told["body"] is not None:
                chunks = ClosingIterator([body_of(told)], getattr(chunks, "close", None))
        return chunks, status, headers

    @around(test.TestResponse, "__init__")
    def init(real: Method, reply: Any, *args: Any, **kwargs: Any) -> None:
        real(reply, *args, **kwargs)
        watch(reply)


def adapt_django(client: Any) -> None:
    """Django REST framework's APIClient goes through these handlers too."""

    def described(reply: Any) -> Json:
        readable = is_text(reply) and not (reply.streaming or "content-encoding" in reply)
        return message(reply.items(), reply.content if readable else None, status=reply.status_code)

    def answer(replies: list[Any], told: Json | None) -> Any:
        reply = replies[-1] if replies else sys.modules["django.http"].HttpResponse()
        if told:
            if hasattr(reply, "data") and told["body"] and "json" in reply.get("content-type", ""):
                reply.data = edited(
                    reply.data, json.loads(reply.content), json.loads(body_of(told))
                )
            reply.status_code, reply.headers = told["status"], type(reply.headers)(headers_of(told))
            if told["body"] is not None:
                reply.content = body_of(told)
        watch(reply)
        return reply

    @around(client.ClientHandler, "__call__", from_a_test)
    def call(real: Method, handler: Any, environ: Json) -> Any:
        def send(other: Json | None) -> Json:
            replies.append(real(handler, wsgi_onward(environ, other)))
            return described(replies[-1])

        replies: list[Any] = []
        return answer(replies, relayed(wsgi_request(environ, "django"), send))

    @around(client.AsyncClientHandler, "__call__", from_a_test)
    async def call_async(real: Method, handler: Any, scope: Json) -> Any:
        async def send(other: Json | None) -> Json:
            if other:
                ask("trouble", why="A mutant cannot edit a request of Django's AsyncClient.")
            replies.append(await real(handler, scope))
            return described(replies[-1])

        replies: list[Any] = []
        headers = [(name.decode(), value.decode("latin-1")) for name, value in scope["headers"]]
        about = {"method": scope["method"], "url": f"http://localhost{quote(scope['path'])}"}
        asked = message(headers, None, client="django", **about)
        return answer(replies, await relayed_async(asked, send))


def edited(data: Any, real: Any, told: Any) -> Any:
    """REST framework's `.data` with the body's edits. Its other values keep their classes."""
    if json.dumps(real) == json.dumps(told):
        return data
    if all(isinstance(each, dict) for each in (data, real, told)):
        return {key: edited(data.get(key, told[key]), real.get(key), told[key]) for key in told}
    if all(isinstance(each, list) for each in (data, real, told)) and len(data) == len(told):
        return list(map(edited, data, real, told))
    return told


def watch_starlette(requests: Any) -> None:
    @around(requests.HTTPConnection, "__init__")
    def init(real: Method, connection: Any, scope: Json, *rest: Any, **more: Any) -> None:
        if "endpoint" in scope:
            note_route(scope.get("path_params", {}).values())
        real(connection, scope, *rest, **more)


def watch_werkzeug(routing: Any) -> None:
    @around(routing.MapAdapter, "match")
    def match(real: Method, *args: Any, **kwargs: Any) -> Any:
        found = real(*args, **kwargs)
        note_route(found[1].values())
        return found


def watch_django(base: Any) -> None:
    @around(base.BaseHandler, "resolve_request")
    def resolve(real: Method, handler: Any, request: Any) -> Any:
        found = real(handler, request)
        note_route([*found.args, *found.kwargs.values()])
        return found
