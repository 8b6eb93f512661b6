"""A tea shop's catalog, as a WSGI app. Run this file, and it prints its address on loopback."""

import hashlib
import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any

Json = dict[str, Any]
STOCK = [
    (1, "teapot", 2400),
    (2, "spoon", 250),
    (3, "kettle", 3900),
    (4, "mug", 900),
    (5, "strainer", 450),
    (6, "tray", 1800),
    (7, "coaster", 300),
    (8, "samovar", 12000),
    (9, "caddy", 1250),
    (10, "cosy", 1100),
]


@dataclass
class ShopReply:
    status: int
    headers: dict[str, str] = field(default_factory=dict)
    body: Json | None = None


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:8]


def tags_in(request: Json, header: str) -> list[str]:
    return [tag.strip() for tag in request.get(header, "").split(",") if tag.strip()]


def fails_if_match(request: Json, etag: str = "") -> bool:
    """If-Match is * or a list, and a weak tag never matches (RFC 9110, section 13.1.1)."""
    tags = tags_in(request, "HTTP_IF_MATCH")
    return tags not in ([], ["*"]) and (etag not in tags or etag.startswith("W/"))


class Shop:
    stock = STOCK
    page_size = 4
    page_path = "/products?page={}"
    basket_caching = "private"

    def __init__(self) -> None:
        self.products: dict[int, Json] = {
            id: {"id": id, "name": name, "price": price} for id, name, price in self.stock
        }

    def __call__(self, request: Json, start: Callable[..., Any]) -> list[bytes]:
        reply = self.answer(request)
        content = b"" if reply.body is None else json.dumps(reply.body).encode()
        headers = [(name, value) for name, value in reply.headers.items() if value]
        if content:
            headers += [("Content-Type", "application/json"), ("Content-Length", str(len(content)))]
        start(f"{reply.status} {HTTPStatus(reply.status).phrase}", headers)
        return [] if request["REQUEST_METHOD"] == "HEAD" else [content]

    def answer(self, request: Json) -> ShopReply:
        method = request["REQUEST_METHOD"].replace("HEAD", "GET")
        path = f"{request['PATH_INFO']}?{request['QUERY_STRING']}".removesuffix("?")
        scheme, _, token = request.get("HTTP_AUTHORIZATION", "").partition(" ")
        token = token.strip() if scheme.lower() == "bearer" else ""
        if method == "GET" and path == "/basket":
            return self.basket(token, request)
        if method == "PATCH" and (found := re.fullmatch(r"/products/(\d+)", path)):
            return self.set_price(int(found[1]), token, request)
        numbers = {self.page_path.format(n): n for n in range(1, len(self.pages()) + 1)}
        if method == "GET" and (number := {"/products": 1, **numbers}.get(path)):
            return self.catalog(number, request)
        return ShopReply(404, body={"error": f"The shop has no {method} {path}."})

    def listing(self) -> list[Json]:
        return sorted(self.products.values(), key=lambda product: product["price"])

    def pages(self) -> list[list[Json]]:
        listing, size = self.listing(), self.page_size
        return [listing[start : start + size] for start in range(0, len(listing), size)]

    def total(self) -> int:
        return len(self.products)

    def page(self, number: int) -> Json:
        pages = self.pages()
        following = self.page_path.format(number + 1) if number < len(pages) else None
        return {"items": pages[number - 1], "total": self.total(), "next": following}

    def caching(self, number: int) -> str:
        return "public, max-age=60"

    def etag(self, number: int) -> str:
        return f'"{digest(self.page(number))}"'

    def matches(self, number: int, tags: list[str]) -> bool:
        """If-None-Match is * or a list, and compares weakly (RFC 9110, section 13.1.2)."""
        strong = [tag.removeprefix("W/") for tag in tags]
        return tags == ["*"] or self.etag(number).removeprefix("W/") in strong

    def catalog(self, number: int, request: Json) -> ShopReply:
        headers = {"Cache-Control": self.caching(number), "ETag": self.etag(number)}
        if fails_if_match(request, headers["ETag"]):
            return ShopReply(412)
        if (tags := tags_in(request, "HTTP_IF_NONE_MATCH")) and self.matches(number, tags):
            return ShopReply(304, headers)
        return ShopReply(200, headers, self.page(number))

    def refusal(self, token: str, status: int = 401) -> ShopReply:
        challenge = {"WWW-Authenticate": 'Bearer realm="shop"'}
        return ShopReply(status, challenge, {"error": "Who are you?"})

    def basket(self, token: str, request: Json) -> ShopReply:
        if token != "alice-token":
            return self.refusal(token)
        headers = {"Cache-Control": self.basket_caching, "Vary": "Authorization"}
        if fails_if_match(request):
            return ShopReply(412)
        if tags_in(request, "HTTP_IF_NONE_MATCH") == ["*"]:
            return ShopReply(304, headers)
        return ShopReply(200, headers, {"owner": "alice", "lines": [{"product": 4, "quantity": 2}]})

    def set_price(self, id: int, token: str, request: Json) -> ShopReply:
        if token != "staff-token":
            return Shop.refusal(self, token)
        if id not in self.products:
            return ShopReply(404, body={"error": f"There is no product {id}."})
        if fails_if_match(request) or tags_in(request, "HTTP_IF_NONE_MATCH") == ["*"]:
            return ShopReply(412)
        try:
            price = json.loads(request["wsgi.input"].read(int(request["CONTENT_LENGTH"])))["price"]
        except (ValueError, LookupError, TypeError):
            price = None
        if type(price) is not int or price < 0:
            return ShopReply(400, body={"error": 'Send JSON such as {"price": 250}, in cents.'})
        self.products[id]["price"] = price
        return ShopReply(200, body=self.products[id])


app = Shop  # what `lab.Contract(app=…)` calls for a fresh shop


def on_loopback() -> Any:
    """A server for one shop, on a free port."""
    from wsgiref.simple_server import WSGIRequestHandler, make_server  # a browser has no sockets

    quiet = type("Quiet", (WSGIRequestHandler,), {"log_message": lambda *_: None})
    return make_server("127.0.0.1", 0, Shop(), handler_class=quiet)


if __name__ == "__main__":
    with on_loopback() as server:
        print(f"http://127.0.0.1:{server.server_port}", flush=True)
        server.serve_forever()
