"""Let a client that signs in by OAuth discovery get through the relay.

A client accepts only metadata that names the URL that it dialled, which is the relay's, and asks
for a token for that URL. The server accepts only a token for its own. So the relay also stands in
front of the authorization server, and swaps the two URLs on the way. It asks no address but those
that the server's own metadata names.
"""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import parse_qsl, urlencode

import httpx2
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from liarlab.liar.forward import Message, fetch, origin_of, url_at
from liarlab.transports.frames import Json
from liarlab.transports.url import is_url

RESOURCE = "/.well-known/oauth-protected-resource"
ISSUER = re.compile(r"/\.well-known/(oauth-authorization-server|openid-configuration)")
AUTHORIZE, TOKEN = "/liarlab/authorize", "/liarlab/token"
REGISTER, CALLBACK = "/liarlab/register", "/liarlab/callback"


class SignIn:
    def __init__(self, server: httpx2.URL) -> None:
        self._resource = self._server = origin_of(server) + server.path
        self._issuer = origin_of(server)  # as in 2025-03-26, until metadata names another
        self._real = {  # the real address behind each of our paths
            RESOURCE: origin_of(server) + RESOURCE,
            f"{RESOURCE}/mcp": origin_of(server) + RESOURCE + server.path.removesuffix("/"),
        }
        # An answer that names its issuer (RFC 9207) must come back by way of our own callback.
        self._registered: dict[str, list[str]] = {}  # each client's own callbacks, by its id
        self._waiting: dict[str, str] = {}  # the client's callback, by the sign-in's state
        self._codes: set[str] = set()  # that came to our callback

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
        if path == CALLBACK:
            return self._callback(dict(request.query_params), front)
        if ISSUER.search(path):
            reply = await fetch(request, body, url_at(httpx2.URL(self._issuer), request))
            return edited(reply, self._edit_issuer, front).response()
        if path not in self._real:
            return None
        url = httpx2.URL(self._real[path])
        if path == AUTHORIZE:
            return await self._authorize(request, body, url, front)
        if path == TOKEN:
            form = self._for_the_server(body.content.decode(errors="replace"), front)
            reply = await fetch(request, body.holding(urlencode(form).encode()), url)
        elif path == REGISTER:
            reply = await fetch(request, edited(body, add_callback, front), url)
            reply = edited(reply, self._edit_registration, front)
        else:
            reply = edited(await fetch(request, body, url), self._edit_resource, front)
        return reply.response()

    def _edit_resource(self, metadata: Json, front: str) -> None:
        resource, issuers = metadata["resource"], metadata["authorization_servers"]
        # Metadata for another resource is wrong without the relay too, and stays so.
        if f"{self._server}/".startswith(resource.rstrip("/") + "/") and is_url(issuers[0]):
            self._resource, self._issuer = resource, issuers[0]
            metadata["resource"] = f"{front}/mcp"
            # The real ones stay, for a client whose credentials are bound to one of them.
            issuers.insert(0, self._as_ours(self._issuer, front))

    def _edit_issuer(self, metadata: Json, front: str) -> None:
        metadata["issuer"] = self._as_ours(metadata["issuer"], front)
        paths = {"authorization_endpoint": AUTHORIZE, "token_endpoint": TOKEN}
        names_itself = metadata.get("authorization_response_iss_parameter_supported")
        if names_itself and "registration_endpoint" in metadata:
            paths["registration_endpoint"] = REGISTER
            metadata.pop("client_id_metadata_document_supported", None)  # so that it registers
        for key, path in paths.items():
            if is_url(metadata.get(key)):
                self._real[path], metadata[key] = metadata[key], front + path

    def _edit_registration(self, client: Json, front: str) -> None:
        client["redirect_uris"].remove(front + CALLBACK)
        self._registered[client["client_id"]] = client["redirect_uris"]

    async def _authorize(
        self, request: Request, body: Message, url: httpx2.URL, front: str
    ) -> Response:
        query = self._for_the_server(request.url.query, front)
        reply = await fetch(request, body, url := url.copy_merge_params(tuple(query)))
        back = httpx2.URL(reply.headers.get("location", ""))
        if back.params.keys() & {"code", "error"}:
            reply.headers["location"] = self._for_the_client(back, front)
            return reply.response()
        # A person must sign in, on the real server's own pages.
        asked = dict(query)
        if asked.get("redirect_uri") in self._registered.get(asked.get("client_id", ""), []):
            self._waiting[asked.get("state", "")] = asked["redirect_uri"]
            url = url.copy_set_param("redirect_uri", front + CALLBACK)
        return RedirectResponse(str(url), 302)

    def _callback(self, answer: dict[str, str], front: str) -> Response:
        if not (theirs := self._waiting.pop(answer.get("state", ""), None)):
            raise HTTPException(400, "No sign-in is waiting for this answer. Sign in again.")
        self._codes.add(answer.get("code", ""))
        back = httpx2.URL(theirs).copy_merge_params(answer)
        return RedirectResponse(self._for_the_client(back, front), 302)

    def _for_the_server(self, form: str, front: str) -> list[tuple[str, str]]:
        fields = parse_qsl(form, keep_blank_values=True)
        given = dict(fields)
        swaps = {"resource": self._resource} if given.get("resource") == f"{front}/mcp" else {}
        if given.get("code") in self._codes:
            swaps["redirect_uri"] = front + CALLBACK
        return [(name, swaps.get(name, value)) for name, value in fields]

    def _for_the_client(self, callback: httpx2.URL, front: str) -> str:
        if "iss" in callback.params:
            callback = callback.copy_set_param("iss", self._as_ours(callback.params["iss"], front))
        return str(callback)

    def _as_ours(self, issuer: str, front: str) -> str:
        """The same path at the relay. Another issuer stays as it is, for the client to refuse."""
        same = origin_of(issuer) == origin_of(self._issuer)
        return re.sub(r"^\w+://[^/]*", front, issuer) if same else issuer


def add_callback(client: Json, front: str) -> None:
    client["redirect_uris"].append(front + CALLBACK)


def edited(message: Message, edit: Callable[[Json, str], None], front: str) -> Message:
    """A body of another shape, such as an error, goes on as it is."""
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        edit(document := json.loads(message.content), front)
        return message.holding(json.dumps(document).encode())
    return message
