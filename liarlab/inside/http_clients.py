"""Adapters for httpx, httpx2 and requests. Each sits below redirects, cookies and event hooks."""

import io
import sys
from types import SimpleNamespace
from typing import Any

from .link import Json, relayed, relayed_async
from .patching import Method, around, as_sent, body_of, from_a_test, headers_of, is_text, message
from .watching import watch


def adapt_httpx(httpx: Any) -> None:
    """Starlette's and FastAPI's TestClient is an httpx client."""

    class Call:
        def __init__(self, request: Any) -> None:
            self.request, self.reply = request, httpx.Response(200)
            body = request.read() if isinstance(request.stream, httpx.ByteStream) else None
            about = {"client": "httpx", "method": request.method, "url": str(request.url)}
            self.asked = message(request.headers.multi_items(), body, **about)

        def onward(self, other: Json | None) -> Any:
            if other is None:
                return self.request
            stream = self.request.stream
            stream = stream if other["body"] is None else httpx.ByteStream(body_of(other))
            rest = {"headers": headers_of(other), "extensions": self.request.extensions}
            return httpx.Request(other["method"], other["url"], stream=stream, **rest)

        def got(self, reply: Any, raw: bytes | None) -> Json:
            self.reply, body = reply, None
            if raw is not None:
                reply.stream = httpx.ByteStream(raw)
                body = httpx.Response(200, headers=reply.headers, stream=reply.stream).read()
            return message(reply.headers.multi_items(), body, status=reply.status_code)

        def answer(self, told: Json | None) -> Any:
            if told is None:
                watch(self.reply)
                return self.reply
            headers, body = as_sent(told)
            stream = self.reply.stream if told["body"] is None else httpx.ByteStream(body)
            rest = {"stream": stream, "extensions": self.reply.extensions}
            reply = httpx.Response(told["status"], headers=headers, **rest)
            added = {k: v for k, v in vars(self.reply).items() if not k.startswith("_")}
            reply.__dict__ = added | vars(reply)  # such as Starlette's `template` and `context`
            return reply

    def handle(transport: Any, request: Any) -> Any:
        def send(other: Json | None) -> Json:
            reply = transport.handle_request(call.onward(other))
            if not is_text(reply.headers):
                return call.got(reply, None)
            raw = b"".join(reply.stream)
            reply.stream.close()
            return call.got(reply, raw)

        call = Call(request)
        return call.answer(relayed(call.asked, send))

    async def handle_async(transport: Any, request: Any) -> Any:
        async def send(other: Json | None) -> Json:
            reply = await transport.handle_async_request(call.onward(other))
            if not is_text(reply.headers):
                return call.got(reply, None)
            raw = b"".join([chunk async for chunk in reply.stream])
            await reply.stream.aclose()
            return call.got(reply, raw)

        call = Call(request)
        return call.answer(await relayed_async(call.asked, send))

    def transport_for(real: Method, client: Any, url: Any) -> Any:
        transport = real(client, url)
        return SimpleNamespace(
            handle_request=lambda request: handle(transport, request),
            handle_async_request=lambda request: handle_async(transport, request),
        )

    for client in (httpx.Client, httpx.AsyncClient):
        around(client, "_transport_for_url", from_a_test)(transport_for)


def adapt_requests(requests: Any) -> None:
    def handle(adapter: Any, request: Any, **options: Any) -> Any:
        reply = requests.Response()
        reply.request, reply.url, reply.raw = request, request.url, io.BytesIO()

        def send(other: Json | None) -> Json:
            nonlocal reply
            onward = request.copy() if other else request
            if other:
                onward.method, onward.url = other["method"], other["url"]
                onward.prepare_headers(dict(headers_of(other)))
                onward.body = request.body if other["body"] is None else body_of(other)
            reply = adapter.send(onward, **options)
            body = reply.content if is_text(reply.headers) and not options.get("stream") else None
            return message(reply.headers.items(), body, status=reply.status_code)

        about = {"client": "requests", "method": request.method, "url": request.url}
        if told := relayed(message(request.headers.items(), request.body, **about), send):
            reply.status_code = told["status"]
            reply.headers = requests.structures.CaseInsensitiveDict(as_sent(told)[0])
            if told["body"] is not None:
                reply._content = body_of(told)
        watch(reply)
        return reply

    @around(requests.Session, "get_adapter", from_a_test)
    def get_adapter(real: Method, session: Any, url: str) -> Any:
        adapter = real(session, url)
        if sys._getframe(2).f_code.co_name != "send":  # a test that asks gets the real one
            return adapter
        return SimpleNamespace(send=lambda request, **options: handle(adapter, request, **options))
