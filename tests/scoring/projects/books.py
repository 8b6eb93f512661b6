"""One small API in several frameworks, and the same tests for each of its clients."""

import uuid
from datetime import datetime

BOOKS = {"dune": {"title": "Dune", "price": 12}, "emma": {"title": "Emma", "price": 7}}


def book(slug):
    if slug not in BOOKS:
        return {"error": "no such book"}, 404
    return {**BOOKS[slug], "trace": str(uuid.uuid4()), "at": datetime.now().isoformat()}, 200


def shelf():
    return {"items": list(BOOKS.values())}, 200


def check_book(status, headers, body):
    assert status == 200
    assert body["title"] == "Dune"
    assert "price" in body
    assert headers["etag"] == '"v1"'


def check_shelf(body):
    assert {each["title"] for each in body["items"]} == {"Dune", "Emma"}


def starlette_app():
    from starlette.applications import Starlette
    from starlette.middleware.gzip import GZipMiddleware
    from starlette.responses import JSONResponse
    from starlette.routing import Route

    def one(request):
        return JSONResponse(*book(request.path_params["slug"]), {"ETag": '"v1"'})

    routes = [Route("/books/{slug}", one), Route("/books", lambda _: JSONResponse(*shelf()))]
    return GZipMiddleware(Starlette(routes=routes), minimum_size=1)


def fastapi_app():
    from fastapi import FastAPI
    from fastapi.responses import JSONResponse

    app = FastAPI()
    app.get("/books/{slug}")(lambda slug: JSONResponse(*book(slug), {"ETag": '"v1"'}))
    app.get("/books")(lambda: shelf()[0])
    return app


def flask_app():
    from flask import Flask

    app = Flask(__name__)
    app.add_url_rule("/books/<slug>", "book", lambda slug: (*book(slug), {"ETag": '"v1"'}))
    app.add_url_rule("/books", "shelf", shelf)
    return app


def set_up_django():
    import django
    from django.conf import settings
    from django.urls import path

    rest = {"DEFAULT_AUTHENTICATION_CLASSES": [], "UNAUTHENTICATED_USER": None}
    settings.configure(ROOT_URLCONF=__name__, ALLOWED_HOSTS=["*"], REST_FRAMEWORK=rest)
    django.setup()
    from rest_framework.decorators import api_view
    from rest_framework.response import Response

    one = api_view()(lambda _, slug: Response(*book(slug), headers={"ETag": '"v1"'}))
    every = api_view()(lambda _: Response(*shelf()))
    globals()["urlpatterns"] = [path("books/<slug>", one), path("books", every)]
