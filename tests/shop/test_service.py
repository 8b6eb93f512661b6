"""The real shop keeps HTTP's rules and its README, and each unseen shop is what its label says."""

import httpx2
import pytest

from liarlab import open_shop
from liarlab.contracts.shop.contract import ShopContract
from liarlab.contracts.shop.promises import SENTENCES, STAFF
from liarlab.contracts.shop.variants import LIARS, TWINS
from liarlab.core.matrix import Row
from tests.shop.solved import NOTEBOOK

client = open_shop().client
ALICE = {"Authorization": "Bearer alice-token"}


@pytest.mark.slow
def test_each_unseen_shop_differs_and_breaks_just_what_it_says():
    shop = ShopContract()
    assert len(shop.mutants) == len(LIARS + TWINS)
    assert shop.matrix().problems == []
    assert all(shop.difference(Row((liar,), {})) for liar in LIARS)


def test_the_hints_quote_the_readme():
    readme = next(cell.source for cell in NOTEBOOK.cells if "> **Catalog.**" in cell.source)
    assert all(sentence in readme for sentence in SENTENCES.values())


def test_a_repeated_if_none_match_is_read_whole_at_the_url_too():
    for api in (client(), httpx2.Client(base_url=open_shop().url, trust_env=False)):
        tags = '"a"', api.get("/products").headers["ETag"]
        assert api.get("/products", headers=[("If-None-Match", x) for x in tags]).status_code == 304


@pytest.mark.parametrize(
    ("condition", "status"),
    [("{}", 200), ("*", 200), ('"a", {}', 200), ("W/{}", 412), ('"a"', 412)],
)
def test_if_match_is_read_as_rfc_9110_says(condition, status):
    api = client()
    tag = condition.format(api.get("/products").headers["ETag"])
    assert api.get("/products", headers={"If-Match": tag}).status_code == status


def test_a_basket_varies_with_the_token():
    assert client().get("/basket", headers=ALICE).headers["Vary"] == "Authorization"


@pytest.mark.parametrize(
    ("condition", "status"),
    [("{}", 304), ("W/{}", 304), ('"a", {}', 304), ("*", 304), ('"a"', 200), ('"a", "b"', 200)],
)
def test_if_none_match_is_read_as_rfc_9110_says(condition, status):
    api = client()
    first = api.get("/products").headers
    again = api.get("/products", headers={"If-None-Match": condition.format(first["ETag"])})
    assert (again.status_code, bool(again.content)) == (status, status == 200)
    for header in ("ETag", "Cache-Control"):
        assert again.headers[header] == first[header]


def test_head_is_get_without_the_content():
    api = client()
    head, get = api.head("/products"), api.get("/products")
    assert (head.status_code, head.content, head.headers["ETag"]) == (200, b"", get.headers["ETag"])


def test_a_401_carries_a_challenge():
    assert client().get("/basket").headers["WWW-Authenticate"].startswith("Bearer ")


@pytest.mark.parametrize(
    ("path", "content", "headers", "status"),
    [
        ("/products/2", '{"price": 1}', {}, 401),
        ("/products/2", '{"price": 1}', {**STAFF, "If-Match": '"old"'}, 412),
        ("/products/99", '{"price": 1}', STAFF, 404),
        *(("/products/2", bad, STAFF, 400) for bad in ("", "[]", "{}", '{"price": true}')),
    ],
)
def test_a_bad_price_change_is_refused_and_changes_nothing(path, content, headers, status):
    api = client()
    before = api.get("/products").json()
    assert api.patch(path, content=content, headers=headers).status_code == status
    assert api.get("/products").json() == before


def test_each_client_has_a_shop_of_its_own():
    one, other = client(), client()
    one.patch("/products/2", json={"price": 1}, headers=STAFF)
    assert [api.get("/products").json()["items"][0]["price"] for api in (one, other)] == [1, 250]
