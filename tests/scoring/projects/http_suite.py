"""Tests of books.py, through the client that CLIENT names."""

import asyncio
import importlib
import os
import threading

import books
import pytest

KIND, _, LIBRARY = os.environ["CLIENT"].partition(" ")


if KIND in ("starlette", "fastapi"):
    from starlette.testclient import TestClient

    fetch = TestClient(getattr(books, f"{KIND}_app")()).get

elif KIND == "wsgi":
    httpx = importlib.import_module(LIBRARY)
    transport = httpx.WSGITransport(books.flask_app())
    fetch = httpx.Client(transport=transport, base_url="http://app").get

elif KIND == "asgi":
    httpx, app = importlib.import_module(LIBRARY), books.starlette_app()

    def fetch(path):
        client = httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://app")
        return asyncio.run(client.get(path))

elif KIND == "flask":
    fetch = books.flask_app().test_client().get

elif KIND == "django":
    books.set_up_django()
    from django.test import AsyncClient, Client

    def fetch(path):
        return asyncio.run(AsyncClient().get(path)) if LIBRARY == "async" else Client().get(path)

elif KIND == "requests":
    import requests
    from werkzeug.serving import make_server

    def fetch(path):
        server = make_server("127.0.0.1", 0, books.flask_app())
        threading.Thread(target=server.handle_request).start()
        with requests.Session() as session:
            session.trust_env = False
            return session.get(f"http://127.0.0.1:{server.port}{path}")


def get(path):
    reply = fetch(path)
    body = reply.json if KIND == "flask" else reply.data if LIBRARY == "data" else reply.json()
    return reply.status_code, reply.headers, body


def test_book():
    books.check_book(*get("/books/dune"))


def test_shelf():
    books.check_shelf(get("/books")[2])


@pytest.mark.parametrize("slug", ["404"])
def test_missing(slug):
    assert get(f"/books/{slug}")[0] != 200
