"""The real shop keeps HTTP's rules and its README, and each unseen shop is what its label says."""

import pytest

from liarlab.contracts.shop.client import SERVICE, client
from liarlab.contracts.shop.promises import PROMISES, broken
from liarlab.contracts.shop.unseen import LIARS, REAL, TWINS, VARIANTS
from liarlab.contracts.shop.visit import STAFF, lines, visit
from liarlab.errors import LabError
from tests.shop.solved import NOTEBOOK


@pytest.mark.slow
def test_each_unseen_shop_differs_and_breaks_just_what_it_says():
    assert len(LIARS) >= 15 and len(TWINS) >= 6
    assert {liar.breaks for liar in LIARS} == set(PROMISES)
    pictures = set()
    for shop in VARIANTS:
        seen = visit(client(shop))
        assert set(broken(seen)) - set(shop.touches) == {shop.breaks} - {None}, shop.story
        pictures.add(tuple(lines(seen)))
    assert len(pictures) == len(VARIANTS)


def test_the_hints_quote_the_readme():
    readme = next(cell.source for cell in NOTEBOOK.cells if "> **Catalog.**" in cell.source)
    for promise in PROMISES.values():
        assert promise.sentence in readme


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
        ("/products/99", '{"price": 1}', STAFF, 404),
        *(("/products/2", bad, STAFF, 400) for bad in ("", "[]", "{}", '{"price": true}')),
    ],
)
def test_a_bad_price_change_is_refused_and_changes_nothing(path, content, headers, status):
    api = client()
    before = api.get("/products").json()
    assert api.patch(path, content=content, headers=headers).status_code == status
    assert api.get("/products").json() == before


def test_each_client_has_a_shop_of_its_own_whatever_the_proxy(monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", SERVICE.url)  # the shop answers a proxy's request with 404
    one, other = client(), client()
    one.patch("/products/2", json={"price": 1}, headers=STAFF)
    assert [api.get("/products").json()["items"][0]["price"] for api in (one, other)] == [1, 250]


def test_a_client_may_be_held_to_a_number_of_requests():
    api = client(REAL, limit=1)
    api.get("/products")
    with pytest.raises(LabError, match="loop"):
        api.get("/products")


@pytest.mark.slow
def test_a_shop_that_has_stopped_is_started_again():
    old = client()
    old.get("/products")
    SERVICE.close()
    with pytest.raises(LabError, match="The shop stopped"):
        old.get("/products")
    assert client().get("/products").status_code == 200
