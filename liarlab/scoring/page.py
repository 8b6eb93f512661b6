"""The HTML page: each reply as it was sent, with each part marked as checked or unchecked."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from string import ascii_uppercase
from typing import Any

from liarlab.display.view import templates
from liarlab.scoring.derived import Derived, JsonPath
from liarlab.scoring.findings import LieResult
from liarlab.scoring.plan import Sample
from liarlab.text import as_json, quoted

ITEMS_SHOWN, FIELDS_SHOWN = 2, 50  # and any other that a lie is about


@dataclass(frozen=True)
class ShownLine:
    depth: int
    text: str
    trials: list[LieResult] = field(default_factory=list)

    @property
    def state(self) -> str:
        states = {"accepted" if x.accepted is not None else x.outcome for x in self.trials}
        order = "error", "missed", "accepted", "caught", "not-told"
        return next((state for state in order if state in states), "")

    @property
    def caught_by(self) -> list[str]:
        return list({test: None for x in self.trials for test in x.asserts | x.exceptions})


@dataclass(frozen=True)
class ShownReply:
    name: str
    test: str
    lines: list[ShownLine]


def shown(sample: Sample, trials: dict[Derived, LieResult]) -> ShownReply:
    marks: dict[JsonPath, list[LieResult]] = defaultdict(list)
    for lie, path in sample.lies.items():
        marks[path] += [trials[lie]] if lie in trials else []
    needed = {path[:length] for path in marks for length in range(len(path) + 1)}

    def line(path: JsonPath, text: str) -> ShownLine:
        return ShownLine(len(path) - 1, quoted(text, sample.scrub, 300), marks.get(path, []))

    def walk(path: JsonPath, label: str, value: Any) -> Iterator[ShownLine]:
        if not (value and isinstance(value, dict | list)):
            yield line(path, label + as_json(value))
            return
        is_dict = isinstance(value, dict)
        yield line(path, label + ("{" if is_dict else "["))
        keys = list(value if is_dict else range(len(value)))
        most = FIELDS_SHOWN if is_dict else ITEMS_SHOWN
        kept = [key for place, key in enumerate(keys) if place < most or (*path, key) in needed]
        for key in kept:
            yield from walk((*path, key), f"{as_json(key)}: " if is_dict else "", value[key])
        if len(kept) < len(keys):
            yield ShownLine(len(path), f"… {len(keys) - len(kept):,} more")
        yield ShownLine(len(path) - 1, "}" if is_dict else "]")

    data, lines = sample.reply.data, []
    if "status" in data:
        lines.append(line(("status",), f"HTTP {data['status']}"))
        lines += [
            replace(line(("headers", x), f"{x}: {y}"), depth=0) for x, y in data["headers"].items()
        ]
    if data["body"] is not None:
        lines += walk(("body",), "", data["body"])
    return ShownReply(
        quoted(sample.reply.name, sample.scrub), quoted(sample.test, sample.scrub), lines
    )


def html_page(score: Any, base: str = "") -> str:
    groups: dict[str, list[ShownReply]] = defaultdict(list)
    for reply in sorted(score.replies, key=lambda reply: reply.name.lstrip(ascii_uppercase)):
        groups[reply.name].append(reply)
    tally: dict[str, list[bool]] = defaultdict(list)
    for (name, _), checked in score.parts.items():
        tally[name].append(checked)
    return (
        templates()
        .get_template("score_page.html")
        .render(score=score, groups=groups, tally=tally, base=base)
    )
