"""Make a server's text safe to print: inert, short, and free of the caller's secrets."""

import base64
import html
import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import unquote, unquote_plus

Scrub = Callable[[str], str]
SECRET_NAME = re.compile(
    r"KEY|TOKEN|SECRET|PASS|.PWD|AUTH(?!OR(?!IZ))|CRED|COOKIE|SIGNATURE|(?<![A-Z])(PAT|PW|SIG)\b",
    re.IGNORECASE,
)
PLAIN_HEADER = re.compile(r"(?i)(other )?(accept.*|content-.*|host|user-agent|mcp-protocol-.*)")
# Masking one of these would hide nothing, and garble the report's own words.
PLAIN_VALUE = re.compile(
    r"(?is).{0,2}|true|false|none|public|private|localhost|\d+(\.\d+){3}(:\d+)?"
)
RANDOM = re.compile(r"(?i)(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{16}|[a-f\d]{8}(-[a-f\d]{4}){3}")
DISTINCTIVE = 8  # a shorter value turns up inside other words by chance
PIECE = 10  # this much of a secret is masked too, since pytest and servers cut their own text


def printable(text: str) -> str:
    """Spell out control characters, so that none reaches a terminal."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def one_line(text: str) -> str:
    """As `printable`, line breaks included, so that the text cannot pass for a line of ours."""
    return printable(text).replace("\n", "\\n")


def clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[:limit] + "…"


def quoted(text: str, scrub: Scrub, limit: int = 400) -> str:
    """Another program's text, for a place inside one of our lines: masked, and only then cut."""
    return one_line(clip(scrub(text), limit))


def quoted_end(output: str, scrub: Scrub, lines: int = 15) -> str:
    """The last lines of another program's output, each indented so that none passes for ours."""
    last = scrub(output).strip()[-2000:].splitlines()[-lines:]
    return "\n".join(f"  {one_line(line)}" for line in last)


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def listed(items: Iterable[str], limit: int = 8) -> str:
    names = list(items)
    more = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return ", ".join(names[:limit]) + more if names else "none"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def scrubber(given: Iterable[tuple[str, str]]) -> Scrub:
    """Replace each secret by its <NAME>, in every form in which a server may echo it.

    A given value counts as secret unless it is plainly none. An inherited variable counts only
    if its name says so, or if its value holds a password or looks random.
    """
    values = [(name, value, bool(SECRET_NAME.search(name))) for name, value in os.environ.items()]
    values += [(name, value, not PLAIN_HEADER.fullmatch(name)) for name, value in given]
    names = {
        form: name
        for name, value, is_secret in values
        for secret in secrets_in(value.strip(), is_secret)
        for form in (secret, unquote(secret), unquote_plus(secret))
        if not PLAIN_VALUE.fullmatch(form)
    }
    patterns = {re.compile(echo_pattern(secret)): name for secret, name in names.items()}
    pieces = {
        piece: name
        for secret, name in names.items()
        for _, piece in pieces_of(secret)
        if re.search(r"\d|[a-z][A-Z]", piece)  # a piece that is plain words may be anyone's
    }

    def scrub(text: str) -> str:
        spans = [
            (*at.span(), name) for each, name in patterns.items() for at in each.finditer(text)
        ]
        if pieces:
            spans += [
                (at, at + PIECE, pieces[each]) for at, each in pieces_of(text) if each in pieces
            ]
        parts, done = [], 0
        for start, end, name in sorted(spans, key=lambda span: (span[0], -span[1])):
            if start >= done:
                parts += [text[done:start], f"<{name}>"]
            done = max(done, end)
        return "".join(parts) + text[done:]

    return scrub


def secrets_in(value: str, is_secret: bool) -> Iterator[str]:
    """The parts of a value that are secret. Of an address, or a path, that is never the whole."""
    if os.path.isabs(value) and any(map(os.path.exists, value.split(os.pathsep))):  # noqa: PTH117
        return
    for user, password in re.findall(r"://([^/:@\s]*):?([^/\s]*)@", value):
        yield password or user
        yield base64.b64encode(os.fsencode(unquote(f"{user}:{password}"))).decode()
    for name, part in re.findall(r"""([\w-]+)"?(?:=|:\s*")([^;&#\s"]+)""", value):
        if SECRET_NAME.search(name) or (is_secret and len(part) >= DISTINCTIVE):
            yield part
    yield from filter(RANDOM.search, re.findall(r"[\w+-]+", value))
    if found := re.fullmatch(r"(?i)(bearer|basic|token)\s+(\S+)", value):
        yield found[2]
        if found[1].lower() == "basic":
            with suppress(ValueError):
                login = base64.b64decode(found[2]).decode()
                yield login.partition(":")[2] or login.removesuffix(":")
    elif is_secret and not re.match(r"[\w+]+://", value):
        yield value
        yield from (line for line in value.splitlines() if len(line) >= DISTINCTIVE)


def echo_pattern(secret: str) -> str:
    """Matches the secret as it is, escaped for JSON, Python, a URL or HTML, or inside base64."""
    if len(secret) < DISTINCTIVE:
        return rf"(?<![^\W_]){''.join(map(escapes_of, secret))}(?![^\W_])"
    forms = ["".join(map(escapes_of, secret))]
    for before in range(3):  # base64 works in threes, so the bytes in front change how it reads
        data = bytes(before) + os.fsencode(secret)
        whole = base64.b64encode(data).decode()[(0, 2, 3)[before] : len(data) * 4 // 3]
        forms.append(whole.replace("+", "[+-]").replace("/", "[/_]") + r"(?:[\w+/-]={1,2})?")
    return "|".join(forms)


def escapes_of(character: str) -> str:
    if character.isascii() and character.isalnum():
        return character
    if character == "\\":  # doubled by each quoting; an open count would be slow on a run of them
        return r"(?:\\{8}|\\{4}|\\{2}|\\|%(?:25)?5[cC])"
    data, code = os.fsencode(character), ord(character)
    forms = {
        character,
        "+" if character == " " else character,
        f"\\{character}" if character in "/'" else character,
        html.escape(character),
        f"&#{code};",
        f"&#x{code:x};",
        rf"\u{code:04x}",
        json.dumps(character)[1:-1],
        ascii(character)[1:-1],
        "".join(rf"\x{byte:02x}" for byte in data),
        "".join(f"%{byte:02x}" for byte in data),
        "".join(f"%25{byte:02x}" for byte in data),
    }
    # Each time that JSON is quoted in JSON, there are more backslashes.
    spelled = [re.escape(form).replace(r"\\", r"\\{1,8}") for form in sorted(forms, key=len)[::-1]]
    return f"(?i:{'|'.join(spelled)})"


def pieces_of(text: str) -> Iterator[tuple[int, str]]:
    """Each run of PIECE characters inside a word, with its place."""
    for word in re.finditer(rf"[\w+/-]{{{PIECE},}}", text):
        for start in range(word.start(), word.end() - PIECE + 1):
            yield start, text[start : start + PIECE]
