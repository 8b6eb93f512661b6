"""The liars and twins that lesson 12 never shows. Run as a module, it serves them all.

Each is the shop with one part replaced, so the rest stays consistent: a liar that reorders a
page still sends the right ETag for what it sends.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from liarlab.contracts.shop.service import STOCK, Json, Reply, Shop, digest, serve


@dataclass(frozen=True)
class Variant:
    """A liar, or a twin if it breaks nothing."""

    story: str
    parts: dict[str, Any]  # the attributes of Shop that it replaces
    breaks: str | None = None
    # Other promises whose checks may fairly fail too: with no ETag, nothing can be revalidated.
    touches: tuple[str, ...] = ()

    def related_to(self, other: "Variant") -> bool:
        return bool({self.breaks, *self.touches} & {other.breaks, *other.touches})

    def open(self) -> Shop:
        shop: Shop = type("Variant", (Shop,), self.parts)()
        return shop


def relisted(edit: Callable[[list[Json]], list[Json]]) -> dict[str, Any]:
    return {"listing": lambda shop: edit(Shop.listing(shop))}


def swapped(at: int) -> dict[str, Any]:
    return relisted(lambda was: [*was[:at], was[at + 1], was[at], *was[at + 2 :]])


def dropped(at: int) -> dict[str, Any]:
    return relisted(lambda was: was[:at] + was[at + 1 :])


def repeated(at: int, *, in_place_of_next: bool = False) -> dict[str, Any]:
    return relisted(lambda was: [*was[: at + 1], was[at], *was[at + 1 + in_place_of_next :]])


def on_pages(
    breaks: str, story: str, part: str, lie: Callable[..., Any], touches: tuple[str, ...] = ()
) -> list[Variant]:
    """The same lie on each page alone, for a check that looks at only some of them."""
    honest = getattr(Shop, part)

    def only_on(page: int) -> Callable[..., Any]:
        return lambda shop, number, *rest: (lie if number == page else honest)(shop, number, *rest)

    return [
        Variant(f"{story}, on page {page}", {part: only_on(page)}, breaks, touches)
        for page in (1, 2, 3)
    ]


def caching(value: str) -> dict[str, Any]:
    return {"caching": lambda *_: value}


def ids_only(shop: Shop, number: int) -> str:
    return f'"{digest([item["id"] for item in shop.page(number)["items"]])}"'


def with_extras(shop: Shop, number: int) -> Json:
    page = Shop.page(shop, number)
    return {**page, "items": [{**item, "vat": 20} for item in page["items"]], "currency": "EUR"}


def ties_by_falling_id(products: list[Json]) -> list[Json]:
    return sorted(products, key=lambda product: (product["price"], -product["id"]))


LIARS = [
    Variant("drops the first product", dropped(0), "once"),
    Variant("drops the last product", dropped(9), "once"),
    Variant("repeats a product across two pages", repeated(3), "once"),
    Variant("repeats a product in place of another", repeated(7, in_place_of_next=True), "once"),
    Variant("swaps the first two products", swapped(0), "order"),
    Variant("swaps two products across pages", swapped(3), "order"),
    Variant("swaps the last two products", swapped(8), "order"),
    *on_pages("public", "leaves out public", "caching", lambda *_: "max-age=60"),
    Variant("says private", caching("private, max-age=60"), "public"),
    Variant("sends no Cache-Control", caching(""), "public", ("max-age",)),
    *on_pages("max-age", "allows 301 s", "caching", lambda *_: "public, max-age=301"),
    Variant("allows 0 s", caching("public, max-age=0"), "max-age"),
    Variant("allows no number", caching("public, max-age=soon"), "max-age"),
    Variant("sends s-maxage only", caching("public, s-maxage=60"), "max-age"),
    *on_pages("etag", "sends no ETag", "etag", lambda *_: "", ("conditional", "new-etag")),
    *on_pages("conditional", "never answers 304", "matches", lambda *_: False),
    Variant("answers 304 to any tag", {"matches": lambda *_: True}, "conditional", ("new-etag",)),
    *on_pages("new-etag", "keeps one ETag", "etag", lambda _, number: f'"page-{number}"'),
    Variant("leaves prices out of the ETag", {"etag": ids_only}, "new-etag"),
    Variant("needs no token", {"admits": lambda _, token: token in ("", "alice-token")}, "token"),
    Variant("takes any token", {"admits": lambda _, token: bool(token)}, "token"),
    Variant("refuses with 403", {"refusal": lambda _: Reply(403, body={"error": "No."})}, "token"),
    Variant("marks the basket public", {"basket_caching": "public, max-age=60"}, "private"),
    Variant("marks the basket no-cache", {"basket_caching": "no-cache"}, "private"),
    Variant("leaves the basket unmarked", {"basket_caching": ""}, "private"),
]
TWINS = [
    Variant(
        "has other products, and more of them",
        {"stock": [(100 + n, f"tea no. {n}", 700 * (n * 5 % 13) + 95) for n in range(13)]},
    ),
    Variant(
        "has products of the same price",
        {
            "stock": [(id, name, max(price, 450)) for id, name, price in STOCK],
            **relisted(ties_by_falling_id),
        },
    ),
    Variant(
        "has longer pages, at other paths", {"page_size": 6, "page_path": "/products?cursor=c{}"}
    ),
    Variant("adds fields to its pages and products", {"page": with_extras}),
    Variant("sends max-age=1", caching("public, max-age=1")),
    Variant("sends `Max-Age=300,Public,no-transform`", caching("Max-Age=300,Public,no-transform")),
    Variant('sends weak ETags, as in W/"1a2b"', {"etag": lambda *at: f"W/{Shop.etag(*at)}"}),
    Variant(
        "gives all its pages the same ETag, and a new one when any price changes",
        {"etag": lambda shop, _: f'"{digest(shop.products)}"'},
    ),
    Variant("marks the basket `no-store, private`", {"basket_caching": "no-store, private"}),
]
REAL = Variant("is the real shop", {})
VARIANTS = [REAL, *TWINS, *LIARS]

if __name__ == "__main__":
    # A sandbox is named by its variant's place in the list, a slash, and anything.
    numbered = {str(place): variant for place, variant in enumerate(VARIANTS)}
    serve(lambda sandbox: numbered.get(sandbox.partition("/")[0], REAL).open())
