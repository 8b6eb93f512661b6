"""Serve an ASGI app on loopback, from a thread of this process."""

import socket
from collections.abc import Callable

import uvicorn
from starlette.types import ASGIApp

from liarlab.errors import LabError
from liarlab.transports.process import background


def serve_app(app: ASGIApp, port: int = 0) -> tuple[str, Callable[[], None]]:
    """Returns `http://127.0.0.1:PORT`, which takes requests at once, and a function to stop it."""
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except (OSError, OverflowError) as error:
        raise LabError(
            f"Could not listen on port {port}: {error}. Port 0 picks a free one."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    origin = f"http://127.0.0.1:{listener.getsockname()[1]}"
    config = uvicorn.Config(
        app,
        log_config=None,
        log_level="critical",
        http="h11",
        ws="none",
        proxy_headers=False,
        server_header=False,
        date_header=False,
        timeout_keep_alive=600,  # closing an idle connection could race with a client's reuse of it
    )
    server = uvicorn.Server(config)
    thread = background(server.run, [listener])

    def stop() -> None:
        server.should_exit = True
        thread.join(5)
        listener.close()

    return origin, stop
