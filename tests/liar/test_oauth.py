"""The SDK's client signs in through the relay, to a mock that checks each token's audience."""

import asyncio
import uuid

import httpx2
import pytest
from mcp.client.auth import OAuthClientProvider, OAuthFlowError
from mcp.shared.auth import AuthorizationCodeResult, OAuthClientMetadata
from starlette.applications import Starlette
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from liarlab.transports.loopback import serve_app
from tests.helpers import lying
from tests.liar.test_http import LIST

METADATA = "/.well-known/oauth-protected-resource"


class Mock:
    """An MCP server at /api, and its authorization server on another port."""

    def __init__(self):
        self.origin, self.stop_server = self.serve(self.server)
        self.issuer_origin, self.stop_issuer = self.serve(self.authorization_server)
        self.url, self.issuer = f"{self.origin}/api", f"{self.issuer_origin}/tenant"

    def serve(self, answer):
        return serve_app(Starlette(routes=[Route("/{_:path}", answer, methods=["GET", "POST"])]))

    async def server(self, request):
        if request.url.path == self.metadata_at:
            return JSONResponse({"resource": self.resource, "authorization_servers": [self.issuer]})
        if request.url.path != "/api":
            return Response(status_code=404)
        if request.headers.get("authorization") == f"Bearer for-{self.url}":
            return JSONResponse({"jsonrpc": "2.0", "id": 1, "result": {"tools": [], "ttlMs": 5}})
        named = f'Bearer resource_metadata="{self.origin}{self.metadata_at}"'
        return Response(None, 401, {"WWW-Authenticate": named if self.names_it else "Bearer"})

    async def authorization_server(self, request):
        match request.url.path:
            case "/.well-known/oauth-authorization-server/tenant":
                paths = {"authorization": "/a", "token": "/t", "registration": "/r"}
                ends = {f"{key}_endpoint": self.issuer_origin + paths[key] for key in paths}
                abilities = {"code_challenge_methods_supported": ["S256"]}
                abilities["authorization_response_iss_parameter_supported"] = self.sends_iss
                return JSONResponse({"issuer": self.issuer, **ends, **abilities})
            case "/r":
                self.client = await request.json() | {"client_id": uuid.uuid4().hex}
                return JSONResponse(self.client, 201)
            case "/a" if self.has_login_page:
                return RedirectResponse(f"/login?{request.url.query}", 302)
            case "/a" | "/login" if (
                request.query_params["redirect_uri"] in self.client["redirect_uris"]
            ):
                self.asked = asked = request.query_params
                back = {"code": "the-code", "state": asked["state"]}
                back |= {"iss": self.issuer} if self.sends_iss else {}
                return RedirectResponse(str(httpx2.URL(asked["redirect_uri"], params=back)), 302)
            case "/t":
                form = httpx2.QueryParams((await request.body()).decode())
                if all(form[key] == self.asked[key] for key in ("resource", "redirect_uri")):
                    return JSONResponse({"access_token": f"for-{form['resource']}"})
        return Response(status_code=404)


class Storage:
    async def get_tokens(self, *_):
        return None

    get_client_info = set_tokens = set_client_info = get_tokens


async def sign_in_and_list(url):
    address = []

    async def browse(to):
        async with httpx2.AsyncClient(trust_env=False) as browser:
            while httpx2.URL(to).path != "/callback":
                to = (await browser.get(to)).next_request.url
        address.append(to)

    async def callback():
        return AuthorizationCodeResult(**address[0].params)

    about = OAuthClientMetadata(redirect_uris=[str(httpx2.URL(url).join("/callback"))])
    auth = OAuthClientProvider(url, about, Storage(), browse, callback)
    async with httpx2.AsyncClient(auth=auth, trust_env=False) as client:
        return (await client.post(url, json=LIST)).json()["result"]


@pytest.fixture(scope="module")
def mock():
    mock = Mock()
    with lying(mock.url, "--mutant", "no-ttl") as (mock.front, _):
        yield mock
    mock.stop_server(), mock.stop_issuer()


@pytest.mark.parametrize(
    ("metadata_at", "names_it", "has_login_page", "sends_iss"),
    [
        (f"{METADATA}/api", False, False, True),
        (METADATA, False, True, False),
        ("/elsewhere", True, True, True),
    ],
)
def test_a_client_signs_in_by_discovery_and_meets_the_lie(
    mock, metadata_at, names_it, has_login_page, sends_iss
):
    mock.metadata_at, mock.names_it = metadata_at, names_it
    mock.has_login_page, mock.sends_iss = has_login_page, sends_iss
    mock.resource = mock.url
    assert asyncio.run(sign_in_and_list(mock.url)) == {"tools": [], "ttlMs": 5}
    assert asyncio.run(sign_in_and_list(mock.front)) == {"tools": []}


def test_a_callback_that_no_sign_in_awaits_leads_nowhere(mock):
    callback = mock.front.replace("/mcp", "/liarlab/callback?state=stale&code=c")
    assert httpx2.get(callback, trust_env=False).status_code == 400


def test_metadata_for_another_resource_is_still_wrong(mock):
    mock.metadata_at, mock.names_it, mock.resource = METADATA, True, f"{mock.origin}/other"
    with pytest.raises(OAuthFlowError, match="does not match"):
        asyncio.run(sign_in_and_list(mock.front))
