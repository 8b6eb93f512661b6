"""One tour of a shop that touches every promise, and what it saw as lines to compare."""

from collections.abc import Iterator
from dataclasses import dataclass

import httpx2

from liarlab.text import as_json

ALICE = {"Authorization": "Bearer alice-token"}
STAFF = {"Authorization": "Bearer staff-token"}
STRANGERS = {"no token": {}, "a made-up token": {"Authorization": "Bearer made-up"}}
MOST_PAGES = 20
UNREMARKABLE = ("date", "server", "content-length")


@dataclass(frozen=True)
class Page:
    reply: httpx2.Response
    with_own_tag: httpx2.Response | None  # None if it has no ETag
    with_other_tag: httpx2.Response


@dataclass(frozen=True)
class Change:
    """A page just before and just after its first product's price rose by a cent."""

    before: httpx2.Response
    after: httpx2.Response


@dataclass(frozen=True)
class Visit:
    pages: list[Page]
    changes: list[Change]
    basket: httpx2.Response
    strangers: dict[str, httpx2.Response]


def visit(api: httpx2.Client) -> Visit:
    pages: list[Page] = []
    path = "/products"
    while path and len(pages) < MOST_PAGES:
        reply = api.get(path)
        tag = reply.headers.get("ETag")
        own = api.get(path, headers={"If-None-Match": tag}) if tag else None
        pages.append(Page(reply, own, api.get(path, headers={"If-None-Match": '"other"'})))
        path = reply.json()["next"]
    changes = [change(api, page.reply.url) for page in pages]
    strangers = {who: api.get("/basket", headers=headers) for who, headers in STRANGERS.items()}
    return Visit(pages, changes, api.get("/basket", headers=ALICE), strangers)


def change(api: httpx2.Client, url: httpx2.URL) -> Change:
    before = api.get(url)
    for item in before.json()["items"][:1]:
        api.patch(f"/products/{item['id']}", json={"price": item["price"] + 1}, headers=STAFF)
    return Change(before, api.get(url))


def lines(seen: Visit) -> Iterator[tuple[str, str]]:
    """Each fact as its topic and a line of text."""
    for number, (page, changed) in enumerate(zip(seen.pages, seen.changes, strict=True), 1):
        name = f"page {number}"
        yield from facts(name, page.reply)
        if page.with_own_tag:
            yield "If-None-Match", f"{name}, sent its own ETag: {page.with_own_tag.status_code}"
        yield "If-None-Match", f"{name}, sent another tag: {page.with_other_tag.status_code}"
        same = changed.before.headers.get("ETag") == changed.after.headers.get("ETag")
        word = "the same" if same else "a new"
        yield "change", f"{name}, after its first price rose by 1: {word} ETag"
    yield from ((f"basket {topic}", line) for topic, line in facts("basket", seen.basket))
    for who, reply in seen.strangers.items():
        yield "strangers", f"basket, with {who}: {reply.status_code}"


def facts(name: str, reply: httpx2.Response) -> Iterator[tuple[str, str]]:
    yield "status", f"{name}: {reply.status_code}"
    for header, value in reply.headers.items():
        if header not in UNREMARKABLE:
            yield header, f"{name} {header}: {value}"
    for key, value in reply.json().items():
        if key == "items":
            for field in dict.fromkeys(field for item in value for field in item):
                yield field, f"{name} {field}s: {as_json([item.get(field) for item in value])}"
        else:
            yield key, f"{name} {key}: {as_json(value)}"
