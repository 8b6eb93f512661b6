from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route

TITLES = {1: "Walden", 2: "Emma", 3: "Ulysses"}
PRICES = {1: 900, 2: 750, 3: 1400}


def list_books(request: Request) -> JSONResponse:
    return JSONResponse({"titles": sorted(TITLES.values()), "served_by": "web-1"})


def one_book(request: Request) -> JSONResponse:
    id = request.path_params["id"]
    if id not in TITLES:
        return JSONResponse({"error": "No such book."}, 404)
    return JSONResponse({"title": TITLES[id], "price": PRICES[id]})


async def order(request: Request) -> JSONResponse:
    wanted = await request.json()
    return JSONResponse({"total": PRICES[wanted["book"]] * wanted["copies"]}, 201)


app = Starlette(
    routes=[
        Route("/books", list_books),
        Route("/books/{id:int}", one_book),
        Route("/orders", order, methods=["POST"]),
    ]
)
