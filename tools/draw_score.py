"""Score a small suite, and picture its page as docs/score.png: python -m tools.draw_score"""

import sys
import tempfile
from pathlib import Path

import liarlab as lab
from liarlab.paths import COURSE
from tools.browser import chromium

SUITE = """
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route
from starlette.testclient import TestClient

def book(request):
    if request.path_params["id"] != 1:
        return JSONResponse({"error": "no such book"}, 404)
    dune = {"id": 1, "title": "Dune", "price": 12, "in_stock": True}
    return JSONResponse(dune, headers={"Cache-Control": "max-age=60"})

client = TestClient(Starlette(routes=[Route("/books/{id:int}", book)]))

def test_book():
    reply = client.get("/books/1")
    assert reply.status_code == 200
    assert (reply.json()["id"], reply.json()["title"]) == (1, "Dune")
    assert reply.json()["price"] > 0

def test_no_such_book():
    assert client.get("/books/2").json() == {"error": "no such book"}
"""

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        Path(folder, "test_books.py").write_text(SUITE, encoding="utf-8")
        result = lab.score([sys.executable, "-m", "pytest"], folder=folder)
        page = browser.new_page(viewport={"width": 1040, "height": 600})
        page.set_content(result.html())
        page.screenshot(path=COURSE / "docs" / "score.png", full_page=True)
