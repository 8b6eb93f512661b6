"""Serve an SDK server that a cell has written, on loopback, to the course's two callers."""

from contextlib import AbstractContextManager

from mcp.server.auth.middleware.auth_context import AuthContextMiddleware
from mcp.server.auth.middleware.bearer_auth import BearerAuthBackend, RequireAuthMiddleware
from mcp.server.auth.provider import AccessToken
from mcp.server.mcpserver import MCPServer
from starlette.middleware.authentication import AuthenticationMiddleware
from starlette.routing import Route

from liarlab.bundled.servers import link_with_token
from liarlab.errors import LabError
from liarlab.probe.connection import Connection
from liarlab.transports.link import Link
from liarlab.transports.loopback import serve_app

CALLERS = {"guest-token": "guest", "admin-token": "admin"}


class DemoTokens:
    async def verify_token(self, token: str) -> AccessToken | None:
        caller = CALLERS.get(token)
        return AccessToken(token=token, client_id=caller, scopes=[]) if caller else None


class Hosted(Connection):
    """A server that runs on a thread of this process, until the process ends."""

    def __init__(self, url: str, token: str | None = None) -> None:
        super().__init__()
        self.url, self._token = url, token

    def __repr__(self) -> str:
        return "<live server, in this kernel, over HTTP>"

    def _link(self) -> AbstractContextManager[Link]:
        return link_with_token(self.url, self._token)

    def as_caller(self, token: str) -> "Hosted":
        """The same server, asked with this bearer token."""
        return Hosted(self.url, token)


def host(server: MCPServer) -> Hosted:
    """Serve it over HTTP to guest-token and admin-token, whose `client_id`s are guest and admin."""
    if not isinstance(server, MCPServer):
        raise LabError(f"host takes an MCPServer of the SDK, not a {type(server).__name__}.")
    app = server.streamable_http_app()
    for route in app.routes:
        if isinstance(route, Route):
            route.app = RequireAuthMiddleware(route.app, [])
    app.add_middleware(AuthContextMiddleware)
    app.add_middleware(AuthenticationMiddleware, backend=BearerAuthBackend(DemoTokens()))
    origin, _ = serve_app(app)
    return Hosted(f"{origin}/mcp")
