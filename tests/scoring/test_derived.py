"""Lies that are derived from a reply: each changes its own part, and nothing else."""

import json
import uuid
from datetime import datetime
from types import SimpleNamespace

import pytest

from liarlab.inside.patching import body_of, message
from liarlab.scoring.asserts import assertion
from liarlab.scoring.derived import Derived, another, lies_about, told_in
from liarlab.scoring.replies import Sighting
from liarlab.scoring.routes import route_of
from liarlab.scoring.settings import Settings

BODY = {"items": [{"n": 1, "tags": ["é", "b"]}, {"n": 2, "tags": []}], "a/b": None, "ok": True}


def over_http(text, status=200):
    request = message([], None, client="httpx", method="GET", url="http://shop/books")
    headers = [("Content-Type", "application/json"), ("ETag", '"v"'), ("Date", "today")]
    return Sighting("", request, message(headers, text, status=status))


def from_a_tool(result):
    request = {"client": "", "method": "tools/call", "params": {"name": "add"}}
    return Sighting("", request, {"result": result})


def as_a_test_reads(reply):
    body = json.loads(body_of(reply)) if reply["body"] else BODY
    return SimpleNamespace(
        status_code=reply["status"], headers=dict(reply["headers"]), json=lambda: body
    )


def test_each_suggested_assert_holds_for_the_truth_and_fails_for_its_lie():
    real = over_http(json.dumps(BODY), 404)
    (reply,) = real.replies(())
    lies = dict(reversed(list(lies_about(reply))))
    assert {lie.at for lie in lies} == {
        *("status", "header:content-type", "header:etag", "/items", "/a~1b", "/ok"),
        *("/items/*/n", "/items/*/tags", "/items/*/tags/*"),
    }
    for lie, part in lies.items():
        code = assertion(part.path, part.value, part.after(lie.change), reply)
        exec(code, {"reply": as_a_test_reads(real.reply)})
        with pytest.raises((AssertionError, KeyError)):
            told = told_in(over_http(json.dumps(BODY), 404), [lie], ())
            exec(code, {"reply": as_a_test_reads(told)})


@pytest.mark.parametrize(
    "style", [{}, {"separators": (",", ":"), "ensure_ascii": False}, {"indent": 2}]
)
def test_a_body_keeps_its_style(style):
    text = json.dumps(BODY, **style) + "\n"
    told = told_in(over_http(text), [Derived("GET /books 200", "/ok", "changed")], ())
    assert body_of(told).decode() == text.replace("true", "false")


def test_a_tools_text_follows_its_structured_content_and_is_otherwise_left_alone():
    result = {"content": [{"type": "text", "text": '{"n":1}'}], "structuredContent": {"n": 1}}
    told = told_in(
        from_a_tool(result), [Derived("tools/call add", "/structuredContent/n", "changed")], ()
    )
    assert told["result"]["content"][0]["text"] == '{"n":2}'
    told = told_in(from_a_tool(result), [Derived("tools/call add", "/isError", "changed")], ())
    assert told["result"] == result | {"isError": True}


@pytest.mark.parametrize(
    ("value", "parse"),
    [
        ("2024-02-29T10:00:00Z", datetime.fromisoformat),
        ("12345678-1234-4234-8234-12345678901f", uuid.UUID),
        ("9.99", float),
        ("", str),
        ("日本語", str),
        (1e300, float),
    ],
)
def test_another_value_is_as_valid(value, parse):
    assert type(other := another(value)) is type(value) and parse(other) != parse(value)


@pytest.mark.parametrize("url", ["https://shop.example", "https://shop.example/books/1?page=2"])
def test_another_address_is_on_the_same_host(url):
    assert url != another(url) and another(url).startswith("https://shop.example/")


@pytest.mark.parametrize(
    ("path", "parameters", "route"),
    [
        ("/v1/books/17?page=2", None, "/v1/books/{id}"),
        ("/api/oauth2/users/me", None, "/api/oauth2/users/me"),
        ("/users/ann/posts", None, "/users/{id}/posts"),
        ("/users/users", ["users"], "/users/{id}"),
        ("/files/a/b%20c.txt", ["a/b c.txt"], "/files/{id}"),
        ("/search/ann", [], "/search/ann"),
    ],
)
def test_routes(path, parameters, route):
    assert route_of(f"http://shop{path}", parameters, {"ann"}) == route


def test_a_proxy_on_this_machine_is_not_local(monkeypatch):
    monkeypatch.setenv("https_proxy", "http://localhost:3128")
    settings = Settings([], None, None, None, [], 1)
    assert settings.forbidden("", "127.0.0.1", 3128) == "127.0.0.1"
    assert not settings.forbidden("", "127.0.0.1", 8000) + settings.forbidden("", "::1", 8000)
