"""Adapters for the MCP SDK's client, which FastMCP's is built on, over any transport.

A lie is told before the SDK parses the result, as a server would tell it.
"""

import re
import sys
import traceback
from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from itertools import count
from types import SimpleNamespace
from typing import Any

from .link import HANDLING, Json, ask, relayed_async
from .patching import Method, around

CLIENT_METHOD = re.compile("initialize|server/discover|tools/|prompts/|resources/")
# Whether FastMCP's client is about to give the test this result in a form of its own.
WRAPPING = ContextVar("wrapping", default=False)
_sessions = count()


async def relayed_call(
    session: object, client: str, call: Json, fetch: Callable[[Json], Awaitable[Json]]
) -> Any:
    if HANDLING.get() is not None or not CLIENT_METHOD.match(call["method"]):
        return await fetch(call)
    errors = sys.modules["mcp.shared.exceptions"]
    failure = getattr(errors, "MCPError", None) or errors.McpError
    real: Any = None

    async def send(other: Json | None) -> Json:
        nonlocal real
        try:
            return {"result": (real := await fetch(other or call))}
        except failure as error:
            real = error
            return {"error": {"code": real.error.code, "message": real.error.message}}

    number = vars(session).setdefault("_liarlab_number", next(_sessions))
    about = {"client": client, "session": number, "wrapped": WRAPPING.get()}
    callers = {frame.f_code.co_name for frame, _ in traceback.walk_stack(sys._getframe())}
    about["unasked"] = call["method"] == "tools/list" and "call_tool" in callers  # the SDK's own
    told = await relayed_async(call | about, send)
    if told and "error" in told:
        said = {"code": -32603, "message": ""} | told["error"]
        raise failure(**said) if client == "mcp" else failure(errors.ErrorData(**said))
    if not told and isinstance(real, failure):
        raise real
    return told["result"] if told else real


def adapt_dispatcher(module: Any) -> None:
    """Version 2 of the SDK has one dispatcher for a server in memory, and one for a wire."""
    kind = getattr(module, "DirectDispatcher", None) or module.JSONRPCDispatcher

    @around(kind, "send_raw_request")
    async def send(real: Method, self: Any, method: str, params: Any, *a: Any, **k: Any) -> Any:
        def fetch(call: Json) -> Any:
            return real(self, call["method"], call["params"], *a, **k)

        return await relayed_call(self, "mcp", {"method": method, "params": params}, fetch)


def adapt_session(module: Any) -> None:
    """Version 1 of the SDK."""
    unparsed = SimpleNamespace(model_validate=lambda result: result)

    @around(module.BaseSession, "send_request")
    async def send(
        real: Method, self: Any, request: Any, result_type: Any, *a: Any, **k: Any
    ) -> Any:
        def fetch(call: Json) -> Any:
            onward = request if call is ours else type(request).model_validate(call)
            return real(self, onward, unparsed, *a, **k)

        ours = request.model_dump(by_alias=True, mode="json", exclude_none=True)
        return result_type.model_validate(await relayed_call(self, "mcp1", ours, fetch))


def watch_fastmcp(module: Any) -> None:
    async def call(real: Method, *args: Any, **kwargs: Any) -> Any:
        token = WRAPPING.set(True)
        try:
            return await real(*args, **kwargs)
        finally:
            WRAPPING.reset(token)

    lists = "list_tools", "list_prompts", "list_resources", "list_resource_templates"
    for name in ("call_tool", "read_resource", *lists):
        around(module.Client, name)(call)


def watch_client(module: Any) -> None:
    """Say when the SDK refuses a result, and what it makes of one that it takes."""
    session = module.ClientSession

    @around(session, "send_request")
    async def send(real: Method, *args: Any, **kwargs: Any) -> Any:
        try:
            result = await real(*args, **kwargs)
        except sys.modules["pydantic"].ValidationError as error:
            ask("refused", why=str(error))
            raise
        fields = type(result).model_fields.items()
        values = {field.alias or name: getattr(result, name) for name, field in fields}
        ask("parsed", values={k: v for k, v in values.items() if isinstance(v, str | int | float)})
        return result

    async def validate(real: Method, *args: Any, **kwargs: Any) -> None:
        try:
            await real(*args, **kwargs)
        except RuntimeError as error:
            if not ask("refused", why=str(error))["overrule"]:
                raise

    for name in {"validate_tool_result", "_validate_tool_result"} & vars(session).keys():
        around(session, name)(validate)
