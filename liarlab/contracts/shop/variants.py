"""The liars and twins that lesson 12 never shows, made by rule.

Each half of each promise is broken on each page, and just past each limit. A variant is the shop
with one part replaced, so the rest stays consistent and nothing else gives the lie away: a liar
that reorders a page still sends the right ETag for what it sends.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from liarlab.contracts.shop.service import STOCK, Json, Shop, ShopReply, digest
from liarlab.core.mutant import Mutant

PAGES = range(1, len(Shop().pages()) + 1)
PAGE_ENDS = sorted({*range(0, len(STOCK), 4), *range(3, len(STOCK), 4), len(STOCK) - 1})
PRICES = {id: price for id, _, price in STOCK}
ONE_KIND_OF_TAG = "answers 304 to each tag that is"


@dataclass(frozen=True, eq=False)
class Variant(Mutant[type[Shop]]):
    # Other promises whose checks may fairly fail too: with no ETag, nothing can be revalidated.
    touches: tuple[str, ...] = ()

    def related_to(self, other: "Variant") -> bool:
        return bool({self.breaks, *self.touches} & {other.breaks, *other.touches})


def variant(breaks: str | None, story: str, *touches: str, **parts: Any) -> Variant:
    return Variant(story, story, breaks, type("Shop", (Shop,), parts), touches)


def on_each_page(breaks: str, story: str, *touches: str, **lies: Any) -> Iterator[Variant]:
    """The same lie on each page alone, for a check that looks at only some of them."""

    def only_on(page: int, part: str) -> Callable[..., Any]:
        lie, honest = lies[part], getattr(Shop, part)
        return lambda shop, number, *rest: (lie if number == page else honest)(shop, number, *rest)

    for page in PAGES:
        parts = {part: only_on(page, part) for part in lies}
        yield variant(breaks, f"{story}, on page {page}", *touches, **parts)


def always(value: object) -> Callable[..., Any]:
    return lambda *_: value


def relisted(at: int, length: int, *places: int) -> Callable[[Shop], list[Json]]:
    """From `at`, the products at `places` stand where `length` products stood."""

    def listing(shop: Shop) -> list[Json]:
        was = Shop.listing(shop)
        return [*was[:at], *(was[place] for place in places), *was[at + length :]]

    return listing


def catalog_liars() -> Iterator[Variant]:
    for at in PAGE_ENDS:
        yield variant("once", f"drops product {at + 1}", listing=relisted(at, 1))
        yield variant("once", f"repeats product {at + 1}", listing=relisted(at, 1, at, at))
    for at in range(len(STOCK) - 1):
        pair = f"products {at + 1} and {at + 2}"
        yield variant("order", f"swaps {pair}", listing=relisted(at, 2, at + 1, at))
        if at in PAGE_ENDS:
            yield variant("once", f"makes {pair} the same", listing=relisted(at, 2, at, at))
    for off in (-1, 1):
        yield variant("once", f"has a total {off:+} off", total=always(len(STOCK) + off))
    close = [(1, "teapot", min(PRICES.values()) + 1), *STOCK[1:]]
    yield variant(
        "order", "swaps two prices a cent apart", stock=close, listing=relisted(0, 2, 1, 0)
    )


def caching_liars() -> Iterator[Variant]:
    yield from on_each_page("public", "leaves out public", caching=always("max-age=60"))
    for value in ("private, max-age=60", 'no-cache="public", max-age=60'):
        yield variant("public", f"sends {value}", caching=always(value))
    yield variant("public", "sends no Cache-Control", "max-age", caching=always(""))
    for age in (0, 301):
        marks = always(f"public, max-age={age}")
        yield from on_each_page("max-age", f"allows {age} s", caching=marks)
    for rest in ("", ", max-age=soon", ", max-age=-5", ", s-maxage=60"):
        yield variant("max-age", f"sends just public{rest}", caching=always(f"public{rest}"))


def remembered_etag(shop: Shop, number: int) -> str:
    vars(shop).setdefault("sent", set()).add(tag := Shop.etag(shop, number))
    return tag


def ever_sent(shop: Shop, number: int, tags: list[str]) -> bool:
    return Shop.matches(shop, number, tags) or bool(vars(shop)["sent"] & set(tags))


def never_sent(shop: Shop, number: int, tags: list[str]) -> bool:
    return Shop.matches(shop, number, tags) or not ever_sent(shop, number, tags)


def etag_blind_to(cents: float, shop: Shop, number: int) -> str:
    """The real tag, but for the page as it was, where a price has moved by no more than this."""
    page = Shop.page(shop, number)
    items = [
        {**item, "price": was}
        if abs(item["price"] - (was := PRICES[item["id"]])) <= cents
        else item
        for item in page["items"]
    ]
    return f'"{digest({**page, "items": items})}"'


def restated(honest: int, lie: int) -> Callable[[Shop, int, Json], ShopReply]:
    def catalog(shop: Shop, number: int, request: Json) -> ShopReply:
        reply = Shop.catalog(shop, number, request)
        if "HTTP_IF_NONE_MATCH" in request and reply.status == honest:
            reply.status = lie
        return reply

    return catalog


def etag_liars() -> Iterator[Variant]:
    yield variant("conditional", "answers 412 to its own tag", catalog=restated(304, 412))
    yield variant(
        "conditional", "answers 412 to another tag", "new-etag", catalog=restated(200, 412)
    )
    yield from on_each_page("etag", "sends no ETag", "conditional", "new-etag", etag=always(""))
    yield from on_each_page("conditional", "never answers 304", matches=always(False))
    yield from on_each_page(
        "conditional", "answers 304 to any tag", "new-etag", matches=always(True)
    )
    for kind, matches in (("outdated", ever_sent), ("made up", never_sent)):
        parts = {"etag": remembered_etag, "matches": matches}
        yield from on_each_page("conditional", f"{ONE_KIND_OF_TAG} {kind}", "new-etag", **parts)
    yield from on_each_page("new-etag", "keeps its first ETag", etag=lambda _, n: Shop().etag(n))
    yield from on_each_page("new-etag", "keeps its ETag for a cent", etag=partial(etag_blind_to, 1))


def mistreats(has_token: bool, status: int) -> Callable[[Shop, str], ShopReply]:
    return lambda shop, token: Shop.refusal(
        shop, token, status if bool(token) == has_token else 401
    )


def basket_liars() -> Iterator[Variant]:
    for has_token, who in ((False, "no token"), (True, "a wrong token")):
        for status in (200, 403, 404):
            yield variant(
                "token", f"answers {status} to {who}", refusal=mistreats(has_token, status)
            )
    for value in ("public, max-age=60", "no-cache", 'no-cache="private"', ""):
        yield variant("private", f"marks the basket {value or 'not at all'}", basket_caching=value)


def with_extras(shop: Shop, number: int) -> Json:
    page = Shop.page(shop, number)
    return {**page, "items": [{**item, "vat": 20} for item in page["items"]], "currency": "EUR"}


def ties_by_falling_id(shop: Shop) -> list[Json]:
    return sorted(shop.products.values(), key=lambda product: (product["price"], -product["id"]))


twin = partial(variant, None)
LIARS = [*catalog_liars(), *caching_liars(), *etag_liars(), *basket_liars()]
TWINS = [
    twin(
        "has other products, and more of them",
        stock=[(100 + n, f"tea no. {n}", 700 * (n * 5 % 13) + 95) for n in range(13)],
    ),
    twin(
        "has products of the same price",
        stock=[(id, name, max(price, 450)) for id, name, price in STOCK],
        listing=ties_by_falling_id,
    ),
    twin("has longer pages, at other paths", page_size=6, page_path="/products?cursor=c{}"),
    twin("adds fields to its pages and products", page=with_extras),
    twin("sends max-age=1", caching=always("public, max-age=1")),
    twin(
        "sends Max-Age=300,Public,no-transform", caching=always("Max-Age=300,Public,no-transform")
    ),
    twin('sends weak ETags, as in W/"1a2b"', etag=lambda *at: f"W/{Shop.etag(*at)}"),
    twin(
        "has one ETag for all its pages, in a form of its own",
        etag=lambda shop, _: f'"Rev.{int(digest(shop.products), 16)}"',
    ),
    twin("marks the basket no-store, private", basket_caching="no-store, private"),
]
