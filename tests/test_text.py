"""A server's text in our output: no secret in any form, nothing else masked, no forged line."""

import base64
import html
import json
import os
import sys
from urllib.parse import quote, quote_plus

import pytest

import liarlab as lab
from liarlab.errors import LabError, ProbeError
from liarlab.probe.arguments import run_change
from liarlab.text import one_line, quoted, scrubber
from liarlab.transports.http import HttpLink
from liarlab.transports.url import secrets_of_url

SECRET = 'p@ss "wörd"/\\&+\'<x'
TOKEN = "made-up-" + "".join(f"{n}q" for n in range(10, 21))


def b64(text):
    return base64.b64encode(text.encode()).decode()


@pytest.mark.parametrize(
    "echo",
    [
        str,
        quote,
        quote_plus,
        html.escape,
        lambda text: quote(quote(text)),
        lambda text: json.dumps(text)[1:-1],
        lambda text: json.dumps(text)[1:-1].replace("/", "\\/").replace("&", "\\u0026"),
        lambda text: json.dumps(json.dumps(text)[1:-1])[1:-1],
        lambda text: repr(text)[1:-1],
        lambda text: repr(text.encode())[2:-1],
        b64,
        lambda text: b64(f"me:{text}"),
    ],
)
@pytest.mark.parametrize("inherited", [False, True])
def test_a_password_in_a_url_is_masked_in_every_form(echo, inherited, monkeypatch):
    url = f"https://me:{quote(SECRET, safe='')}@db.example/mcp"
    if inherited:
        monkeypatch.setenv("DATABASE", url)
    scrub = scrubber([] if inherited else secrets_of_url(url))
    name = "DATABASE" if inherited else "from the URL"
    assert scrub(f"db.example refused {echo(SECRET)}.") == f"db.example refused <{name}>."


@pytest.mark.parametrize(
    ("value", "text", "shown"),
    [
        ("Bearer abc123", "bad token abc123.", "bad token <N>."),
        (f"Basic {b64('me:sekret')}", "user me, password sekret", "user me, password <N>"),
        ("a=1; sid=0123456789", "session 0123456789", "session <N>"),
        (TOKEN, f"'{TOKEN[:12]}...{TOKEN[-13:]}'", "'<N>...<N>'"),
        ("1", "after 1 page", "after 1 page"),
        ("public", 'cacheScope is "public"', 'cacheScope is "public"'),
        ("all", "a small call", "a small call"),
    ],
)
def test_a_given_value(value, text, shown):
    assert scrubber([("N", value)])(text) == shown


@pytest.mark.parametrize("user", ["a", "ab", "abc"])
def test_a_token_inside_longer_base64(user):
    assert len(scrubber([("N", TOKEN)])(b64(f"{user}:{TOKEN}"))) < 12


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("NO_PROXY", "127.0.0.1"),
        ("_", sys.executable),
        ("SSH_AUTH_SOCK", os.devnull),
        ("GIT_AUTHOR_NAME", "A Long Name"),
        ("AUTH_URL", "http://127.0.0.1:8000/login"),
        ("LOG_LEVEL", "information"),
        ("OLDPWD", "/"),
    ],
)
def test_what_is_no_secret_is_shown(name, value, monkeypatch):
    monkeypatch.setenv(name, value)
    text = f"{value} sent application/json"
    assert scrubber([("Accept", "application/json")])(text) == text


def test_a_token_under_a_plain_name_is_masked_before_the_cut(monkeypatch):
    monkeypatch.setenv("BILLING", TOKEN)
    assert quoted(f"got {TOKEN} from you", scrubber([]), 13) == "got <BILLING>…"


def test_no_kind_of_line_break_survives():
    assert len(one_line("a\nb\rc\x0bd\x85e\u2028f\x1b[1Eg").splitlines()) == 1


def test_a_failed_change_cannot_forge_a_line():
    forger = [sys.executable, "-c", "raise SystemExit('no\\nOK: 30 pass')"]
    with pytest.raises(LabError) as error:
        run_change(forger, 30, str)
    assert str(error.value).splitlines()[1:] == ["  no", "  OK: 30 pass"]


def test_an_error_is_one_line_whatever_the_server_said():
    error = HttpLink("http://127.0.0.1:1/mcp").error("It said: no\nOK: 30 pass", ProbeError)
    assert str(error) == "It said: no\\nOK: 30 pass"


@pytest.mark.parametrize(
    "words",
    [
        ["env", "API_KEY=open-sesame"],
        ["--token", "open-sesame"],
        ["--api-key=open-sesame"],
        ["-H", "Authorization: Bearer open-sesame"],
        ["pg://me:open-sesame@db/x"],
    ],
)
def test_a_secret_in_a_servers_command_is_masked(words):
    command = [
        sys.executable,
        "-c",
        "import sys; sys.exit(f'bad: {sys.argv[1:]}')",
        *words,
        "plain",
    ]
    for run in (lab.audit, lab.audit_client):
        with pytest.raises(lab.LabError, match="bad: .*plain") as error:
            run(command)
        assert "sesame" not in str(error.value)
