"""A shop's catalog over HTTP. Run this file, and it prints its address on loopback.

Each value of the X-Sandbox request header gets a shop of its own, so that one test's price
change never reaches the next test.
"""

import hashlib
import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from email.message import Message
from functools import lru_cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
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
class Reply:
    status: int
    headers: dict[str, str] = field(default_factory=dict)
    body: Json | None = None


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:8]


def bearer(headers: Message) -> str:
    scheme, _, token = headers.get("Authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


class Shop:
    stock = STOCK
    page_size = 4
    page_path = "/products?page={}"
    basket_caching = "private"

    def __init__(self) -> None:
        self.products: dict[int, Json] = {
            id: {"id": id, "name": name, "price": price} for id, name, price in self.stock
        }

    def answer(self, method: str, path: str, headers: Message, content: bytes) -> Reply:
        if method == "GET" and path == "/basket":
            return self.basket(bearer(headers))
        if method == "PATCH" and (found := re.fullmatch(r"/products/(\d+)", path)):
            return self.set_price(int(found[1]), bearer(headers), content)
        numbers = {self.page_path.format(n): n for n in range(1, len(self.pages()) + 1)}
        if method == "GET" and (number := {"/products": 1, **numbers}.get(path)):
            return self.catalog(number, headers.get("If-None-Match"))
        return Reply(404, body={"error": f"The shop has no {method} {path}."})

    def listing(self) -> list[Json]:
        return sorted(self.products.values(), key=lambda product: product["price"])

    def pages(self) -> list[list[Json]]:
        listing, size = self.listing(), self.page_size
        return [listing[start : start + size] for start in range(0, len(listing), size)]

    def page(self, number: int) -> Json:
        pages = self.pages()
        following = self.page_path.format(number + 1) if number < len(pages) else None
        return {"items": pages[number - 1], "total": len(self.products), "next": following}

    def caching(self, number: int) -> str:
        return "public, max-age=60"

    def etag(self, number: int) -> str:
        return f'"{digest(self.page(number))}"'

    def matches(self, number: int, condition: str) -> bool:
        """If-None-Match is * or a list, and compares weakly (RFC 9110, section 13.1.2)."""
        tags = [tag.strip().removeprefix("W/") for tag in condition.split(",")]
        return tags == ["*"] or self.etag(number).removeprefix("W/") in tags

    def catalog(self, number: int, condition: str | None) -> Reply:
        headers = {"Cache-Control": self.caching(number), "ETag": self.etag(number)}
        if condition and self.matches(number, condition):
            return Reply(304, headers)
        return Reply(200, headers, self.page(number))

    def admits(self, token: str) -> bool:
        return token == "alice-token"

    def refusal(self) -> Reply:
        return Reply(401, {"WWW-Authenticate": 'Bearer realm="shop"'}, {"error": "Who are you?"})

    def basket(self, token: str) -> Reply:
        if not self.admits(token):
            return self.refusal()
        basket = {"owner": "alice", "lines": [{"product": 4, "quantity": 2}]}
        return Reply(200, {"Cache-Control": self.basket_caching}, basket)

    def set_price(self, id: int, token: str, content: bytes) -> Reply:
        if token != "staff-token":
            return self.refusal()
        if id not in self.products:
            return Reply(404, body={"error": f"There is no product {id}."})
        try:
            price = json.loads(content)["price"]
        except (ValueError, LookupError, TypeError):
            price = None
        if type(price) is not int or price < 0:
            return Reply(400, body={"error": 'Send JSON such as {"price": 250}, in whole cents.'})
        self.products[id]["price"] = price
        return Reply(200, body=self.products[id])


def serve(new_shop: Callable[[str], Shop]) -> None:
    shop_in = lru_cache(maxsize=10_000)(new_shop)

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True
        wbufsize = -1  # one write for each reply

        def respond(self) -> None:
            sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            shop = shop_in(self.headers.get("X-Sandbox", ""))
            method = "GET" if self.command == "HEAD" else self.command
            reply = shop.answer(method, self.path, self.headers, sent)
            content = b"" if reply.body is None else json.dumps(reply.body).encode()
            self.send_response(reply.status)
            for name, value in reply.headers.items():
                if value:
                    self.send_header(name, value)
            if content:
                self.send_header("Content-Type", "application/json")
                self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            if self.command != "HEAD":
                self.wfile.write(content)

        do_GET = do_HEAD = do_PATCH = do_POST = do_PUT = do_DELETE = respond

        def log_message(self, format: str, *args: Any) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        print(f"http://127.0.0.1:{server.server_port}", flush=True)
        server.serve_forever()


if __name__ == "__main__":
    serve(lambda sandbox: Shop())
