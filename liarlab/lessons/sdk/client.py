"""The SDK's own client, cache and all, made callable from a cell with no `await`."""

from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import Any, Protocol, TypeVar

import anyio
import httpx2
from mcp import Client, MCPError
from mcp.client.caching import CacheConfig, InMemoryResponseCacheStore
from mcp.client.streamable_http import streamable_http_client
from mcp.types import ElicitResult, ListToolsResult, TextContent, TextResourceContents
from pydantic import ValidationError

from liarlab.bundled.source import source
from liarlab.errors import LabError, interruptible

T = TypeVar("T")


class OnHttp(Protocol):
    @property
    def url(self) -> str: ...


def run(work: Callable[[], Awaitable[T]]) -> T:
    """On a thread of its own, because the kernel's event loop is busy running the cell."""

    def locked() -> T:
        with source().lock:
            return anyio.run(work)

    try:
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(locked).result()
    except Exception as error:
        cause: BaseException = error
        while isinstance(cause, BaseExceptionGroup):
            cause = cause.exceptions[0]
        if isinstance(cause, LabError):
            raise cause from None
        if isinstance(cause, ValidationError):
            first = cause.errors()[0]
            raise LabError(
                f"The SDK rejects the list: {first['loc'][-1]}: {first['msg']}"
            ) from None
        raise LabError(f"The SDK's client gave up: {cause}") from None


async def agree(context: Any, params: Any) -> ElicitResult:
    return ElicitResult(action="accept", content={"confirm": True})


@asynccontextmanager
async def client_for(
    url: str, cache: CacheConfig, token: str | None = None
) -> AsyncIterator[Client]:
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    # The SDK's own HTTP client would send loopback requests, tokens and all, to HTTP_PROXY.
    async with (
        httpx2.AsyncClient(headers=headers, timeout=30, trust_env=False) as http,
        Client(
            streamable_http_client(url, http_client=http),
            cache=replace(cache, target_id=cache.target_id or url),
            elicitation_callback=agree,
            validate_tool_results=False,  # that would list the tools behind the lesson's back
            read_timeout_seconds=30,
        ) as client,
    ):
        yield client


async def call_text(client: Client, tool: str, arguments: dict[str, Any]) -> tuple[bool, str]:
    """Whether the call worked, and what the user would read."""
    try:
        result = await client.call_tool(tool, arguments)
    except MCPError as error:
        return False, str(error)
    texts = [block.text for block in result.content if isinstance(block, TextContent)]
    return not result.is_error, " ".join(texts)


class SdkClient:
    """Each call opens a client on the same cache store, so nothing is left open between cells."""

    def __init__(self, server: OnHttp, token: str | None, cache: CacheConfig) -> None:
        if cache.store is None:
            cache = replace(cache, store=InMemoryResponseCacheStore(), partition=token or "me")
        self._server, self._token, self._cache = server, token, cache

    @interruptible
    def _with_client(self, use: Callable[[Client], Awaitable[T]]) -> T:
        async def work() -> T:
            async with client_for(self._server.url, self._cache, self._token) as client:
                return await use(client)

        return run(work)

    def list_tools(self) -> ListToolsResult:
        return self._with_client(Client.list_tools)

    def names(self) -> list[str]:
        return [tool.name for tool in self.list_tools().tools]

    def read(self, uri: str) -> str:
        """The resource's text."""
        parts = self._with_client(lambda client: client.read_resource(uri)).contents
        return " ".join(x.text for x in parts if isinstance(x, TextResourceContents))

    def call(self, tool: str, /, **arguments: Any) -> str:
        """The tool's text, or "FAILED: " and the reason."""
        worked, text = self._with_client(lambda client: call_text(client, tool, arguments))
        return text if worked else f"FAILED: {text}"


def sdk_client(
    server: OnHttp, token: str | None = None, *, cache: CacheConfig | None = None
) -> SdkClient:
    """`mcp.Client` on a server launched with http=True. Its cache is on, as it is by default."""
    return SdkClient(server, token, cache or CacheConfig())
