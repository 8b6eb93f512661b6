"""A small API for these tests, as a WSGI app, an ASGI app and a URL."""

import json
import threading
from contextlib import contextmanager
from wsgiref.simple_server import WSGIRequestHandler, make_server

from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route

TOKEN = "Bearer k3y0123456789abcdefSECRETabcdef987654"
HEADERS = {"Authorization": TOKEN}


class Orders:
    def __init__(self):
        self.dates = ["2026-03", "2026-02", "2026-01"]
        self.asked = 0

    def answer(self, method, query, token):
        self.asked += 1
        if token != TOKEN:
            return 401, {"error": "who?"}
        if method == "DELETE":
            return (200, {"gone": self.dates.pop()}) if len(self.dates) == 3 else (404, {})
        if method == "PUT":
            self.dates = Orders().dates
        dates = self.dates[::-1] if "sort=asc" in query else self.dates
        return 200, {"items": [{"date": date} for date in dates], "you": f"{'.' * 40} {token}"}

    def __call__(self, environ, start):
        asked = environ["REQUEST_METHOD"], environ["QUERY_STRING"]
        status, body = self.answer(*asked, environ.get("HTTP_AUTHORIZATION"))
        start(f"{status} -", [("Content-Type", "application/json")])
        return [json.dumps(body).encode()]


def asgi():
    orders = Orders()

    def view(request):
        asked = request.method, request.url.query, request.headers.get("Authorization")
        return JSONResponse(*orders.answer(*asked)[::-1])

    return Starlette(routes=[Route("/orders", view, methods=["GET", "PUT", "DELETE"])])


class Quiet(WSGIRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def served(app):
    with make_server("127.0.0.1", 0, app, handler_class=Quiet) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
