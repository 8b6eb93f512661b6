"""Let a client that signs in by OAuth discovery get through the relay.

A client accepts only metadata that names the URL that it dialled, which is the relay's, and asks
for a token for that URL. The server accepts only a token for its own. So the relay also stands in
front of the authorization server, and swaps the two URLs on the way. It asks no address but those
that the server's own metadata names.
"""

import json
import re
from contextlib import suppress
from urllib.parse import parse_qsl, urlencode

import httpx2
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from liarlab.liar.forward import Message, fetch, origin_of, url_at
from liarlab.transports.frames import Json
from liarlab.transports.url import is_url

RESOURCE = "/.well-known/oauth-protected-resource"
ISSUER = re.compile(r"/\.well-known/(oauth-authorization-server|openid-configuration)")
AUTHORIZE, TOKEN = "/liarlab/authorize", "/liarlab/token"


class SignIn:
    def __init__(self, server: httpx2.URL) -> None:
        self._server = server
        self._resource = origin_of(server) + server.path
        self._issuer = origin_of(server)  # as in 2025-03-26, until metadata names another
        self._real = {  # the real address behind each of our paths
            RESOURCE: origin_of(server) + RESOURCE,
            f"{RESOURCE}/mcp": origin_of(server) + RESOURCE + server.path.removesuffix("/"),
        }

    def redirect_challenge(self, request: Request, reply: Message) -> None:
        """Have a 401 or a 403 name our copy of the server's metadata."""
        challenge = reply.headers.get("www-authenticate", "")
        if named := re.search(r'resource_metadata="?(https?://[^"\s,]+)', challenge):
            self._real[f"{RESOURCE}/mcp"] = named[1]
            ours = f"{origin_of(request.base_url)}{RESOURCE}/mcp"
            reply.headers["www-authenticate"] = challenge.replace(named[1], ours)

    async def answer(self, request: Request, body: Message) -> Response | None:
        """None if the request is no part of signing in."""
        path, front = request.url.path, origin_of(request.base_url)
        if ISSUER.search(path):
            url = url_at(httpx2.URL(self._issuer), request)
        elif path in self._real:
            url = httpx2.URL(self._real[path])
        else:
            return None
        if path == AUTHORIZE:
            query = httpx2.QueryParams(self._for_the_server(request.url.query, front))
            return await self._authorize(request, body, url.copy_merge_params(query))
        if path == TOKEN:
            form = self._for_the_server(body.content.decode(errors="replace"), front)
            return (await fetch(request, body.holding(form.encode()), url)).response()
        reply = await fetch(request, body, url)
        with suppress(ValueError, LookupError, TypeError, AttributeError):  # the client will say
            edit = self._edit_resource if path.startswith(RESOURCE) else self._edit_issuer
            reply = reply.holding(json.dumps(edit(json.loads(reply.content), front)).encode())
        return reply.response()

    def _edit_resource(self, metadata: Json, front: str) -> Json:
        resource, issuers = metadata["resource"], metadata["authorization_servers"]
        dialled = origin_of(self._server) + self._server.path
        if not (f"{dialled}/".startswith(resource.rstrip("/") + "/") and is_url(issuers[0])):
            return metadata  # it is wrong without the relay too
        self._resource, self._issuer = resource, issuers[0]
        # The real ones stay, for a client whose credentials are bound to one of them.
        issuers = [moved(self._issuer, front), *issuers]
        return metadata | {"resource": f"{front}/mcp", "authorization_servers": issuers}

    def _edit_issuer(self, metadata: Json, front: str) -> Json:
        if origin_of(metadata["issuer"]) != origin_of(self._issuer):
            return metadata  # it is wrong without the relay too
        for key, path in {"authorization_endpoint": AUTHORIZE, "token_endpoint": TOKEN}.items():
            if is_url(metadata.get(key)):
                self._real[path], metadata[key] = metadata[key], front + path
        return metadata | {"issuer": moved(metadata["issuer"], front)}

    def _for_the_server(self, form: str, front: str) -> str:
        swaps = {("resource", f"{front}/mcp"): ("resource", self._resource)}
        return urlencode([swaps.get(each, each) for each in parse_qsl(form, True)])

    async def _authorize(self, request: Request, body: Message, url: httpx2.URL) -> Response:
        reply = await fetch(request, body, url)
        back = httpx2.URL(reply.headers.get("location", ""))
        if not back.params.keys() & {"code", "error"}:  # a person must sign in, on its own pages
            return RedirectResponse(str(url), 302)
        if origin_of(issuer := back.params.get("iss", "")) == origin_of(self._issuer):
            ours = moved(issuer, origin_of(request.base_url))
            reply.headers["location"] = str(back.copy_set_param("iss", ours))
        return reply.response()


def moved(url: str, origin: str) -> str:
    """The same path at another origin, letter for letter, as issuers are compared."""
    return re.sub(r"^\w+://[^/]*", origin, url)
