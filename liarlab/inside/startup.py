"""Runs when the tests' Python starts. It imports nothing of theirs, and adapts what they import."""

import os
import sys
from _socket import SOCK_DGRAM
from collections.abc import Callable
from contextlib import suppress
from importlib.machinery import PathFinder
from typing import Any

from . import frameworks, http_clients, mcp_sdk
from .link import SETTINGS, ask

ADAPTERS = {
    "httpx": http_clients.adapt_httpx,
    "httpx2": http_clients.adapt_httpx,
    "requests": http_clients.adapt_requests,
    "werkzeug.test": frameworks.adapt_werkzeug,
    "django.test.client": frameworks.adapt_django,
    "starlette.requests": frameworks.watch_starlette,
    "werkzeug.routing": frameworks.watch_werkzeug,
    "django.core.handlers.base": frameworks.watch_django,
    "mcp.shared.direct_dispatcher": mcp_sdk.adapt_dispatcher,
    "mcp.shared.jsonrpc_dispatcher": mcp_sdk.adapt_dispatcher,
    "mcp.shared.session": mcp_sdk.adapt_session,
    "fastmcp.client.client": mcp_sdk.watch_fastmcp,
}


class AfterImport:
    """A finder that calls a function on a module, once that has been imported."""

    def __init__(self, hooks: dict[str, Callable[[Any], None]]) -> None:
        self._hooks = hooks

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name not in self._hooks or not (spec := PathFinder.find_spec(name, path)):
            return None
        loader: Any = spec.loader
        load = loader.exec_module

        def load_and_adapt(module: Any) -> None:
            load(module)
            with suppress(AttributeError):  # a version without that seam, or a namesake
                self._hooks[name](module)

        loader.exec_module = load_and_adapt
        return spec


def add_plugin(_: object) -> None:
    theirs = os.environ.get("PYTEST_PLUGINS")
    os.environ["PYTEST_PLUGINS"] = ",".join(filter(None, [f"{__package__}.plugin", theirs]))


class HostGuard:
    """An audit hook. It lets a connection leave this machine only if `score` allows that host."""

    def __init__(self) -> None:
        self._looked_up = ""

    def __call__(self, event: str, args: tuple[Any, ...]) -> None:
        if event in ("socket.getaddrinfo", "socket.gethostbyname"):
            self._looked_up = os.fsdecode(args[0] or "")
        elif event in ("socket.connect", "socket.sendto") and isinstance(args[1], tuple):
            # To connect a UDP socket sends nothing. It is how a program finds its own address.
            quiet = event == "socket.connect" and getattr(args[0], "type", 0) == SOCK_DGRAM
            host, port = args[1][:2]
            if quiet or not isinstance(host, str) or args[1] == ("127.0.0.1", SETTINGS["port"]):
                return
            if not ask("connect", name=self._looked_up, host=host, port=port):
                raise PermissionError(f"liarlab score does not allow {host}.")


def start() -> None:
    hooks = {"_pytest.config": add_plugin, "mcp.client.session": mcp_sdk.watch_client}
    sys.meta_path.insert(0, AfterImport(hooks | (ADAPTERS if SETTINGS["adapters"] else {})))
    sys.addaudithook(HostGuard())
