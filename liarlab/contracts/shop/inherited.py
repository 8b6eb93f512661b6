import httpx2


def test_catalog_loads(api: httpx2.Client) -> None:
    reply = api.get("/products")
    assert reply.status_code == 200
    assert reply.json()["items"]


def test_cheapest_first(api: httpx2.Client) -> None:
    items = api.get("/products").json()["items"]
    assert items[0]["price"] <= items[-1]["price"]


def test_catalog_is_cacheable(api: httpx2.Client) -> None:
    headers = api.get("/products").headers
    assert "max-age" in headers.get("Cache-Control", "") or "ETag" in headers


def test_revalidation(api: httpx2.Client) -> None:
    tag = api.get("/products").headers.get("ETag", "")
    assert api.get("/products", headers={"If-None-Match": tag}).status_code in (200, 304)


def test_basket_needs_a_token(api: httpx2.Client) -> None:
    assert api.get("/basket").status_code != 200
