"""The promises in the shop's README, each as a predicate over one visit.

They say whether a learner's own lie is one, and whether their twin is honest. A learner's checks
are never compared with these: any sound way of cutting the README passes.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

import httpx2

from liarlab.contracts.shop.service import Json
from liarlab.contracts.shop.visit import Visit

LISTING = (
    "Follow `next` to the end and you see each of the `total` products exactly once, "
    "cheapest first."
)
CACHING = "Every page is marked `public`, with a `max-age` of 1 to 300 seconds."
TAGGED = "Every page carries an `ETag`."
CONDITIONAL = (
    "Ask for a page with its current ETag in `If-None-Match` and you get a 304; "
    "with a tag that does not match, you get a 200."
)
CHANGE = "When anything on a page changes, even one price by one cent, so does its ETag."
BASKET = "`GET /basket` answers 401 to anyone without a valid token, and marks a basket `private`."

Predicate = Callable[[Visit], bool]


@dataclass(frozen=True)
class Promise:
    sentence: str
    topics: tuple[str, ...]  # the lines of a visit that show a lie against it
    holds: Predicate


PROMISES: dict[str, Promise] = {}


def promise(sentence: str, *topics: str) -> Callable[[Predicate], Predicate]:
    def register(holds: Predicate) -> Predicate:
        PROMISES[holds.__name__.replace("_", "-")] = Promise(sentence, topics, holds)
        return holds

    return register


def broken(seen: Visit) -> list[str]:
    return [id for id, each in PROMISES.items() if not each.holds(seen)]


def products(seen: Visit) -> list[Json]:
    return [item for page in seen.pages for item in page.reply.json()["items"]]


def directives(reply: httpx2.Response) -> list[str]:
    return [part.strip() for part in reply.headers.get("Cache-Control", "").lower().split(",")]


@promise(LISTING, "id", "total")
def once(seen: Visit) -> bool:
    ids = [product["id"] for product in products(seen)]
    return all(len(ids) == len(set(ids)) == page.reply.json()["total"] for page in seen.pages)


@promise(LISTING, "price")
def order(seen: Visit) -> bool:
    prices = [product["price"] for product in products(seen)]
    return prices == sorted(prices)


@promise(CACHING, "cache-control")
def public(seen: Visit) -> bool:
    return all("public" in directives(page.reply) for page in seen.pages)


@promise(CACHING, "cache-control")
def max_age(seen: Visit) -> bool:
    def in_range(directive: str) -> bool:
        found = re.fullmatch("max-age=([0-9]+)", directive)
        return found is not None and 1 <= int(found[1]) <= 300

    return all(any(map(in_range, directives(page.reply))) for page in seen.pages)


@promise(TAGGED, "etag")
def etag(seen: Visit) -> bool:
    return all(page.reply.headers.get("ETag") for page in seen.pages)


@promise(CONDITIONAL, "If-None-Match")
def conditional(seen: Visit) -> bool:
    return all(
        (page.with_own_tag.status_code, page.with_other_tag.status_code) == (304, 200)
        for page in seen.pages
        if page.with_own_tag
    )


@promise(CHANGE, "change")
def new_etag(seen: Visit) -> bool:
    return all(
        change.before.headers["ETag"] != change.after.headers.get("ETag")
        for change in seen.changes
        if change.before.headers.get("ETag") and change.before.json() != change.after.json()
    )


@promise(BASKET, "strangers")
def token(seen: Visit) -> bool:
    return all(reply.status_code == 401 for reply in seen.strangers.values())


@promise(BASKET, "basket cache-control")
def private(seen: Visit) -> bool:
    return "private" in directives(seen.basket)
