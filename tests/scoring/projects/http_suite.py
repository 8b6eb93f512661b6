"""Tests of books.py, through the client that CLIENT names."""

import asyncio
import importlib
import os
import threading

import books
import pytest

KIND, _, LIBRARY = os.environ["CLIENT"].partition(" ")


def parts(reply):
    return reply.status_code, reply.headers, reply.json()


if KIND in ("starlette", "fastapi"):
    from starlette.testclient import TestClient

    client = TestClient(getattr(books, f"{KIND}_app")())

    def get(path):
        return parts(client.get(path))

elif KIND == "wsgi":
    httpx = importlib.import_module(LIBRARY)
    client = httpx.Client(transport=httpx.WSGITransport(books.flask_app()), base_url="http://app")

    def get(path):
        return parts(client.get(path))

elif KIND == "asgi":
    httpx, app = importlib.import_module(LIBRARY), books.starlette_app()

    def get(path):
        client = httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://app")
        return parts(asyncio.run(client.get(path)))

elif KIND == "flask":
    client = books.flask_app().test_client()

    def get(path):
        reply = client.get(path)
        return reply.status_code, reply.headers, reply.json

elif KIND == "django":
    books.set_up_django()
    from django.test import AsyncClient, Client

    def get(path):
        reply = asyncio.run(AsyncClient().get(path)) if LIBRARY == "async" else Client().get(path)
        return reply.status_code, reply.headers, reply.data if LIBRARY == "data" else reply.json()

elif KIND == "requests":
    import requests
    from werkzeug.serving import make_server

    def get(path):
        server = make_server("127.0.0.1", 0, books.flask_app())
        threading.Thread(target=server.handle_request).start()
        with requests.Session() as session:
            session.trust_env = False
            return parts(session.get(f"http://127.0.0.1:{server.port}{path}"))


def test_book():
    books.check_book(*get("/books/dune"))


def test_shelf():
    books.check_shelf(get("/books")[2])


@pytest.mark.parametrize("slug", ["404"])
def test_missing(slug):
    assert get(f"/books/{slug}")[0] != 200
