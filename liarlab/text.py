"""Make a server's text safe to print: inert, short, and free of the caller's secrets."""

import json
import os
import re
from collections.abc import Callable, Iterable
from typing import Any

Scrub = Callable[[str], str]
SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASS|AUTH|CRED", re.IGNORECASE)
EVERYDAY = ("true", "false", "public", "private")
DISTINCTIVE = 8  # a shorter value, such as "1" or "true", turns up in any text by chance


def printable(text: str) -> str:
    """Spell out control characters, so that none reaches a terminal."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[:limit] + "…"


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def listed(items: Iterable[str], limit: int = 8) -> str:
    names = list(items)
    more = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return ", ".join(names[:limit]) + more if names else "none"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def secrets_in(value: str) -> list[str]:
    """The value, and the parts that a server may quote alone: a token, a password, a cookie."""
    parts = re.findall(r"(?i)^(?:bearer|basic|token)\s+(.+)", value)
    parts += re.findall(r"://[^/:@]*:([^/@]+)@", value)
    parts += [part for part in re.findall(r"=([^;&\s]+)", value) if len(part) >= DISTINCTIVE]
    # Masking "1" or "public" would hide nothing, and garble the report's own words.
    return [text for text in (value, *parts) if len(text) > 2 and text not in EVERYDAY]


def scrubber(given: Iterable[tuple[str, str]]) -> Scrub:
    """Replace the given values, and the inherited environment's, by their <NAME>."""
    inherited = [
        (name, value)
        for name, value in os.environ.items()
        # A folder's name is no secret, and a traceback is hard to read without it.
        if SECRET_NAME.search(name) or (len(value) >= DISTINCTIVE and not os.path.isdir(value))  # noqa: PTH112
    ]
    names = {}
    for name, value in [*inherited, *given]:
        for secret in secrets_in(value):
            for form in (secret, json.dumps(secret)[1:-1], as_json(secret)[1:-1]):
                names[form] = f"<{name}>"
    patterns = [
        re.escape(form) if len(form) >= DISTINCTIVE else rf"(?<![^\W_]){re.escape(form)}(?![^\W_])"
        for form in sorted(names, key=len, reverse=True)
    ]
    pattern = re.compile("|".join(patterns) or "(?!)")
    return lambda text: pattern.sub(lambda found: names[found[0]], text)
