"""A driver for the Python SDK: one client for each token, all on one cache store."""

import json
import os
import sys
from contextlib import AsyncExitStack
from typing import Any

import anyio
from mcp import Client
from mcp.client.caching import CacheConfig, InMemoryResponseCacheStore
from mcp.client.oauth import BearerAuth
from mcp.types import ElicitResult, TextResourceContents


async def accept(context: Any, params: Any) -> ElicitResult:
    return ElicitResult(action="accept", content={})


async def answer(client: Client, ask: dict[str, str]) -> dict[str, Any]:
    if ask["ask"] == "read":
        content = (await client.read_resource(ask["uri"])).contents[0]
        return {"text": content.text if isinstance(content, TextResourceContents) else ""}
    if ask["ask"] == "prompts":
        return {"names": [prompt.name for prompt in (await client.list_prompts()).prompts]}
    # The SDK returns one page at a time, so this loop is what `pages-followed` judges.
    page = await client.list_tools()
    names = [tool.name for tool in page.tools]
    while page.next_cursor is not None:
        page = await client.list_tools(cursor=page.next_cursor)
        names += [tool.name for tool in page.tools]
    return {"names": names}


async def main() -> None:
    store = InMemoryResponseCacheStore()
    clients: dict[str, Client] = {}
    async with AsyncExitStack() as stack:
        while line := await anyio.to_thread.run_sync(sys.stdin.readline):
            ask = json.loads(line)
            if (token := ask["token"]) not in clients:
                client = Client(
                    os.environ["LIARLAB_URL"],
                    auth=BearerAuth(token),
                    cache=CacheConfig(store=store, partition=token),
                    elicitation_callback=accept,
                )
                clients[token] = await stack.enter_async_context(client)
                await stack.enter_async_context(client.listen(tools_list_changed=True))
            try:
                reply = await answer(clients[token], ask)
            except Exception as error:
                reply = {"error": str(error)}
            print(json.dumps(reply | {"can": ["prompts"]}), flush=True)


if __name__ == "__main__":
    anyio.run(main)
