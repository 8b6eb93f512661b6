"""Three sound cuts of the shop's README that are not the solution's: {name: (check, mutant)}."""

import re

from tests.shop.solved import CHECKS, MUTANTS, NAMES

pages, directives, products = NAMES["pages"], NAMES["directives"], NAMES["products"]
status_with, ALICE, STAFF = NAMES["status_with"], NAMES["ALICE"], NAMES["STAFF"]


def solved(check, mutant):
    return CHECKS[check], MUTANTS[mutant]


def on_each_page(*chain):
    """Judges by the last link, and cannot tell unless the links before it hold."""

    def check(api):
        replies = pages(api)
        *before, last = (lambda link=link: all(map(link, replies)) for link in chain)
        return last() if all(holds() for holds in before) else None

    return check


def header(name, value, path="/products", status=None):
    def mutant(reply, body):
        if reply.request.url.path == path and status in (None, reply.status_code):
            reply.headers.pop(name, None)
            reply.headers.update({name: value} if value else {})

    return mutant


def caching(value, path="/products"):
    return header("Cache-Control", value, path)


def items(edit):
    return lambda reply, body: body.update(items=edit(body["items"])) if "items" in body else None


def prices(page):
    return [item["price"] for item in page.json()["items"]]


def ids(api):
    return [product["id"] for product in products(api)]


def refuses(headers):
    return lambda api: api.get("/basket", headers=headers).status_code == 401


def set_price(api, item, price):
    api.patch(f"/products/{item['id']}", json={"price": price}, headers=STAFF)


def pages_follow_on(api):
    each = [*map(prices, pages(api))]
    return all(max(one) <= min(other) for one, other in zip(each, each[1:], strict=False))


def old_tag_gets_the_page(api):
    """The experiment as a cache would meet it, with a cut in the page's last price."""
    for url in [page.url for page in pages(api)]:
        page = api.get(url)
        if "ETag" not in page.headers or status_with(api, page, '"x"') == 304:
            return None
        last = page.json()["items"][-1]
        set_price(api, last, last["price"] - 1)
        if status_with(api, page, page.headers["ETag"]) != 200:
            return False
    return True


def revalidation_works(api):
    return all(
        "ETag" in page.headers and status_with(api, page, page.headers["ETag"]) == 304
        for page in pages(api)
    ) and CHECKS["other-tag-gets-200"](api)


def every_price_counts(api):
    """Raise every price, and compare the whole catalog before and after."""
    before = pages(api)
    for item in products(api):
        set_price(api, item, item["price"] + 1)
    return all(
        old.headers["ETag"] != new.headers["ETag"]
        for old, new in zip(before, pages(api), strict=True)
        if "ETag" in old.headers
    )


def a_304_repeats_the_headers(api):
    page = api.get("/products")
    again = api.get(page.url, headers={"If-None-Match": page.headers.get("ETag", '"x"')})
    if again.status_code != 304:
        return None
    return all(again.headers.get(h) == page.headers.get(h) for h in ("ETag", "Cache-Control"))


def a_401_challenges(api):
    reply = api.get("/basket")
    return "WWW-Authenticate" in reply.headers if reply.status_code == 401 else None


def basket_is_private(api):
    marks = directives(api.get("/basket", headers=ALICE))
    return "private" in marks if marks else None


MAX_AGE = [
    lambda page: "Cache-Control" in page.headers,
    lambda page: "max-age" in directives(page),
    lambda page: re.fullmatch(r"\d+", directives(page)["max-age"]),
]
COARSE = {
    "complete": solved("each-once", "drops-one"),
    "sorted": solved("cheapest-first", "dearest-first"),
    "shared": solved("pages-public", "not-public"),
    "lifetime": solved("max-age-in-range", "cached-too-long"),
    "revalidation": (revalidation_works, MUTANTS["no-etag"]),
    "change": (every_price_counts, MUTANTS["frozen-etag"]),
    "locked": solved("strangers-refused", "takes-any-token"),
    "personal": solved("basket-private", "public-basket"),
}
CHAINS = {
    "no repeats": (
        lambda api: len(seen := ids(api)) == len(set(seen)),
        items(lambda was: [*was, was[-1]]),
    ),
    "none missing": (
        lambda api: len(set(ids(api))) == api.get("/products").json()["total"],
        MUTANTS["drops-one"],
    ),
    "sorted within": (
        on_each_page(lambda page: prices(page) == sorted(prices(page))),
        items(lambda was: was[::-1]),
    ),
    "sorted across": (
        pages_follow_on,
        items(lambda was: [*was[:-1], {**was[-1], "price": was[-1]["price"] * 100}]),
    ),
    "marked": (on_each_page(MAX_AGE[0]), caching("")),
    "public": (on_each_page(MAX_AGE[0], lambda p: "public" in directives(p)), caching("max-age=9")),
    "age present": (on_each_page(*MAX_AGE[:2]), caching("public")),
    "age valid": (on_each_page(*MAX_AGE), caching("public, max-age=-5")),
    "age positive": (
        on_each_page(*MAX_AGE, lambda page: int(directives(page)["max-age"]) > 0),
        caching("public, max-age=0"),
    ),
    "age short": (
        on_each_page(*MAX_AGE, lambda page: int(directives(page)["max-age"]) <= 300),
        caching("public, max-age=86400"),
    ),
    "tagged": solved("etag-present", "no-etag"),
    "304": solved("own-tag-gets-304", "never-304"),
    "200": (
        lambda api: all(status_with(api, page, '"x"') == 200 for page in pages(api)),
        MUTANTS["always-304"],
    ),
    "stale": (old_tag_gets_the_page, MUTANTS["frozen-etag"]),
    "no token": (refuses({}), MUTANTS["needs-no-token"]),
    "bad token": (refuses({"Authorization": "Bearer x"}), MUTANTS["takes-any-token"]),
    "basket marked": (
        lambda api: "Cache-Control" in api.get("/basket", headers=ALICE).headers,
        caching("", "/basket"),
    ),
    "basket private": (basket_is_private, caching("no-store", "/basket")),
}
WITH_RFC_RULES = {
    **COARSE,
    "304 headers": (a_304_repeats_the_headers, header("Cache-Control", "", status=304)),
    "challenge": (a_401_challenges, header("WWW-Authenticate", "", "/basket")),
    "alice is let in": (
        lambda api: api.get("/basket", headers=ALICE).status_code == 200,
        lambda reply, body: setattr(reply, "status_code", 403) if "owner" in body else None,
    ),
}
CUTS = {"coarse": COARSE, "chains": CHAINS, "with the RFC's rules": WITH_RFC_RULES}
