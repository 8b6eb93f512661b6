"""Tests of a small MCP server, through the client that CLIENT names. As a script, that server."""

import asyncio
import os
import sys

from typing_extensions import TypedDict

KIND = os.environ.get("CLIENT", "sdk")
if KIND == "fastmcp":
    from fastmcp import Client
    from fastmcp import FastMCP as Server
elif KIND == "sdk 1":
    from mcp.server.fastmcp import FastMCP as Server
    from mcp.shared.memory import create_connected_server_and_client_session as Client
else:
    from mcp import Client, StdioServerParameters
    from mcp.server import MCPServer as Server
from mcp.types import ToolAnnotations  # noqa: E402

server = Server("notes")


class Note(TypedDict):
    text: str
    stars: int


@server.tool(annotations=ToolAnnotations(readOnlyHint=True))
def read(name: str) -> Note:
    return {"text": {"today": "milk"}[name], "stars": 3}


@server.tool(annotations=ToolAnnotations(destructiveHint=True))
def erase() -> str:
    return "erased"


def ask(method, *args, **options):
    async def call():
        stdio = KIND == "stdio" and StdioServerParameters(command=sys.executable, args=[__file__])
        async with Client(stdio or server) as client:
            return await getattr(client, method)(*args, **options)

    result = asyncio.run(call())
    if isinstance(result, list):
        return {"tools": [each.model_dump(by_alias=True) for each in result]}
    return result.model_dump(by_alias=True)


CALL = "call_tool_mcp" if KIND == "fastmcp" else "call_tool"


def test_read():
    assert ask(CALL, "read", {"name": "today"})["structuredContent"]["text"] == "milk"


def test_no_such_note():
    assert ask(CALL, "read", {"name": "never"})["isError"]


def test_erase():
    assert ask(CALL, "erase", {}) is not None


def test_read_is_safe():
    tools = {tool["name"]: tool for tool in ask("list_tools")["tools"]}
    assert tools["read"]["annotations"]["readOnlyHint"]


if __name__ == "__main__":
    server.run()
