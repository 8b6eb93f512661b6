"""Put a mutant in front of a real reply. The take-home file gets a copy of this function."""

from collections.abc import Callable

import httpx2

Mutant = Callable[..., object]


def edited(reply: httpx2.Response, mutant: Callable[..., object]) -> httpx2.Response:
    """The reply as it is once the mutant has edited it, and its JSON body, in place."""
    content = reply.read()
    is_json = content and "json" in reply.headers.get("Content-Type", "")
    body = reply.json() if is_json else {}
    mutant(reply, body)
    for stale in ("Content-Length", "Content-Encoding", "Transfer-Encoding"):
        reply.headers.pop(stale, None)
    if reply.status_code == 304:  # has no content, whatever the mutant left
        return httpx2.Response(304, headers=reply.headers)
    if is_json or body:
        return httpx2.Response(reply.status_code, headers=reply.headers, json=body)
    return httpx2.Response(reply.status_code, headers=reply.headers, content=content)
