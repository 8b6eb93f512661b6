"""The promises in the shop's README, each as a clause.

They say whether a learner's own lie is one, and whether their twin is honest. A learner's checks
are never compared with these: any sound way of cutting the README passes.
"""

import re
from collections.abc import Iterator

from httpx2 import Client, Response

from liarlab.contracts.shop.service import Json, Shop
from liarlab.core.written import WrittenContract
from liarlab.transports.http_api import AppApi

LISTING = (
    "Follow `next` to the end and you see each of the `total` products exactly once, "
    "cheapest first."
)
CACHING = "Every page is marked `public`, with a `max-age` of 1 to 300 seconds."
BASKET = "`GET /basket` answers 401 to anyone without a valid token, and marks a basket `private`."
SENTENCES = {
    "once": LISTING,
    "order": LISTING,
    "public": CACHING,
    "max-age": CACHING,
    "etag": "Every page carries an `ETag`.",
    "conditional": (
        "Ask for a page with its current ETag in `If-None-Match` and you get a 304; "
        "with a tag that does not match, you get a 200."
    ),
    "new-etag": "When anything on a page changes, even one price by one cent, so does its ETag.",
    "token": BASKET,
    "private": BASKET,
}
STAFF = {"Authorization": "Bearer staff-token"}
MOST_PAGES = 20

PROMISES = WrittenContract(AppApi(Shop))


def pages(api: Client) -> list[Response]:
    replies = [api.get("/products")]
    while (path := replies[-1].json()["next"]) and len(replies) < MOST_PAGES:
        replies.append(api.get(path))
    return replies


def products(api: Client) -> list[Json]:
    return [item for page in pages(api) for item in page.json()["items"]]


def directives(reply: Response) -> list[str]:
    return [part.strip() for part in reply.headers.get("Cache-Control", "").lower().split(",")]


def is_marked(reply: Response, scope: str, *rivals: str) -> bool:
    """A rival directive beside it takes the promise back."""
    return scope in directives(reply) and not {*rivals} & {*directives(reply)}


def changes(api: Client) -> Iterator[tuple[Response, Response]]:
    """Each page, just before and just after its first price rose by a cent."""
    for page in pages(api):
        before = api.get(page.url)
        for item in before.json()["items"][:1]:
            api.patch(f"/products/{item['id']}", json={"price": item["price"] + 1}, headers=STAFF)
        yield before, api.get(page.url)


@PROMISES.clause
def once(api: Client) -> bool:
    ids = [product["id"] for product in products(api)]
    return all(len(ids) == len(set(ids)) == page.json()["total"] for page in pages(api))


@PROMISES.clause
def order(api: Client) -> bool:
    prices = [product["price"] for product in products(api)]
    return prices == sorted(prices)


@PROMISES.clause
def public(api: Client) -> bool:
    return all(is_marked(page, "public", "private", "no-store") for page in pages(api))


@PROMISES.clause
def max_age(api: Client) -> bool:
    def in_range(page: Response) -> bool:
        ages = [each for each in directives(page) if each.startswith("max-age")]
        found = re.fullmatch("max-age=([0-9]+)", ",".join(set(ages)))
        return found is not None and 1 <= int(found[1]) <= 300

    return all(in_range(page) for page in pages(api) if "Cache-Control" in page.headers)


@PROMISES.clause
def etag(api: Client) -> bool:
    return all(page.headers.get("ETag") for page in pages(api))


@PROMISES.clause
def conditional(api: Client) -> bool:
    return all(
        api.get(page.url, headers={"If-None-Match": tag}).status_code
        == (304 if tag == page.headers.get("ETag") else 200)
        for before, page in changes(api)
        for tag in ('"other"', page.headers.get("ETag"), before.headers.get("ETag"))
        if tag
    )


@PROMISES.clause
def new_etag(api: Client) -> bool:
    return all(
        before.headers["ETag"] != after.headers.get("ETag")
        for before, after in changes(api)
        if before.headers.get("ETag") and before.json() != after.json()
    )


@PROMISES.clause
def token(api: Client) -> bool:
    strangers = [{}, {"Authorization": "Bearer made-up"}]
    return all(api.get("/basket", headers=who).status_code == 401 for who in strangers)


@PROMISES.clause
def private(api: Client) -> bool:
    basket = api.get("/basket", headers={"Authorization": "Bearer alice-token"})
    return is_marked(basket, "private", "public")
