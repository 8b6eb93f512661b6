"""The adapter for tests in any language: a process that stands before a plain HTTP API."""

import os
from contextlib import AsyncExitStack, aclosing
from dataclasses import replace

import httpx2
from starlette.requests import Request

from liarlab.inside.link import Json, relayed_async
from liarlab.inside.patching import as_sent, body_of, headers_of, is_text, message
from liarlab.liar import forward, http
from liarlab.liar.lifetime import Lifetime

SERVER = "LIARLAB_REAL_URL"  # it may hold a password, so it is no argument


async def endpoint(request: Request, body: forward.Message, answer: http.Respond) -> None:
    server = httpx2.URL(os.environ[SERVER])
    origins = forward.origin_of(server).encode(), forward.origin_of(request.base_url).encode()
    reply, chunks = forward.Message(httpx2.Headers(), b""), None

    async def send(other: Json | None) -> Json:
        nonlocal reply, chunks
        url, onward = forward.url_at(server, request), body
        if other:
            request.scope["method"] = other["method"]
            url = server.copy_with(raw_path=httpx2.URL(other["url"]).raw_path)
            onward = forward.Message(httpx2.Headers(headers_of(other)), body_of(other))
        real = await closing.enter_async_context(aclosing(await forward.send(request, onward, url)))
        content = None
        if is_text(real.headers):
            reply = await forward.read(request, real)
            # Or a test that follows a link would leave this front, and hear the truth.
            reply = reply.holding(content := reply.content.replace(*origins))
        elif "transfer-encoding" in real.headers:  # it may never end
            reply, chunks = forward.head_of(request, real), real.aiter_bytes()
        else:
            reply = await forward.read(request, real)
        return message(reply.headers.multi_items(), content, status=reply.status)

    line = {"client": "", "method": request.method, "url": str(request.url)}
    async with AsyncExitStack() as closing:
        asked = message(body.headers.multi_items(), body.content, **line)
        if told := await relayed_async(asked, send):
            headers, raw = as_sent(told)
            raw = reply.raw if told["body"] is None else raw
            reply = replace(reply, status=told["status"], headers=httpx2.Headers(headers), raw=raw)
        await answer(reply.response(chunks))


if __name__ == "__main__":
    http.serve(endpoint, 0, lifetime := Lifetime())
    lifetime.wait()
