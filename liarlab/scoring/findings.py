"""Group the outcomes into findings, with what matters most first."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from liarlab.scoring.derived import Derived
from liarlab.text import listed

LieOutcome = Literal["caught", "missed", "not-told", "error", "green", "red"]  # the last two: twins
KINDS = {  # the worst first
    "error": "An error can pass for a success",
    "hint": "A tool's annotations can be flipped: {names}",
    "content": "A tool's content can be empty",
    "status": "The status can be wrong",
    "named": "{sentence}",
    "field": "A field can be {how}: {names}",
    "list": "A list can lose, repeat or reorder its items: {names}",
    "header": "A header can be {how}: {names}",
}
HEADINGS: dict[LieOutcome, str] = {
    "red": "⚠ Possible false alarm",
    "caught": "✓ Caught",
    "green": "✓ Green on the twin",
    "not-told": "? Not told",
}


@dataclass(frozen=True)
class LieResult:
    """How the tests did behind one lie or twin. All its text is masked, and safe to print."""

    outcome: LieOutcome
    breaks: str | None  # the clause that would catch it
    evidence: str = ""
    told: bool = False
    diff: tuple[str, ...] = ()  # of the first reply that it changed
    asserts: dict[str, str] = field(default_factory=dict)  # with pytest, red test: its message
    exceptions: dict[str, str] = field(default_factory=dict)  # the same, where no assert failed
    sentence: str = ""
    lie: str = ""  # a derived one in a few words, to stand beside its part
    seen_by: str = ""  # a test
    remedy: str = ""  # an assert
    accepted: str | None = None  # the reason, for a miss in the accepted file
    derived: Derived | None = None
    kind: str = "named"
    shape: object = None  # misses of one kind and shape are one finding
    volatile: bool = False

    @property
    def by_exception(self) -> bool:
        return bool(self.exceptions) and not self.asserts


@dataclass(frozen=True)
class ReportItem:
    title: str
    ids: list[str]
    lines: list[str]
    diff: tuple[str, ...] = ()


def kind_of(lie: Derived) -> str:
    by_change = {"success": "error", "swallowed": "error", "emptied": "content"}
    if lie.change in by_change:
        return by_change[lie.change]
    if lie.at in ("status", "/isError"):
        return "status"
    if lie.at.startswith("header:"):
        return "header"
    if lie.reply.startswith("tools/list "):
        return "hint"
    return "field" if lie.change in ("changed", "dropped") else "list"


def urgency(trial: LieResult) -> tuple[bool, int, bool]:
    """Times and random ids are seldom promises, and a wrong value does more harm than none."""
    dropped = bool(trial.derived and trial.derived.change == "dropped")
    return trial.volatile and trial.kind == "field", list(KINDS).index(trial.kind), dropped


def misses(trials: dict[str, LieResult]) -> Iterator[ReportItem]:
    groups: dict[object, dict[str, LieResult]] = defaultdict(dict)
    for id, trial in sorted(trials.items(), key=lambda each: urgency(each[1])):
        if trial.outcome == "missed" and trial.accepted is None:
            # One assert on the status settles both lies about it.
            twofold = id.removesuffix("changed") + "success" in groups.get(("error", None), ())
            groups["error" if twofold else trial.kind, trial.shape][id] = trial
    for group in sorted(groups.values(), key=lambda x: (urgency(next(iter(x.values()))), -len(x))):
        first, *_ = group.values()
        lies = [trial.derived for trial in group.values() if trial.derived]
        changes = {lie.change for lie in lies}
        title = KINDS[first.kind].format(
            sentence=f"{listed(group, 2)}: {first.sentence}",
            names=listed(dict.fromkeys(lie.name for lie in lies), 4),
            how=" or ".join(
                y for x, y in (("changed", "wrong"), ("dropped", "missing")) if x in changes
            ),
        )
        replies = list(dict.fromkeys(lie.reply for lie in lies))
        more = f", and {len(replies) - 1} more" if len(replies) > 1 else ""
        has_assert = first.remedy.startswith("assert ")
        lines = [
            f"in {replies[0]}{more}" if replies else "",
            first.seen_by and f"seen by {first.seen_by}{', which lacks:' if has_assert else ''}",
            first.remedy,
        ]
        yield ReportItem(f"✗ {title}", list(group), list(filter(None, lines)), first.diff)


def alike(trials: dict[str, LieResult], heading: str) -> Iterator[ReportItem]:
    """Trials that read alike are shown once."""
    groups: dict[str, list[str]] = defaultdict(list)
    for id, trial in trials.items():
        groups[trial.evidence[:40] if trial.derived else trial.evidence].append(id)
    for ids in groups.values():
        first = trials[ids[0]]
        title = f"{heading}: {listed(ids, 1 if first.derived else 4)}"
        yield ReportItem(
            title, ids, first.evidence.splitlines(), first.diff if first.outcome == "red" else ()
        )


def findings_in(trials: dict[str, LieResult]) -> Iterator[ReportItem]:
    errors = {id: x for id, x in trials.items() if x.outcome == "error" and x.accepted is None}
    yield from alike(errors, "✗ Error")
    yield from misses(trials)
    for outcome, heading in HEADINGS.items():
        shown = {id: trial for id, trial in trials.items() if trial.outcome == outcome}
        if outcome == "caught":  # the page shows those that are derived
            shown = {id: trial for id, trial in shown.items() if not trial.derived}
        yield from alike(
            {id: x for id, x in shown.items() if x.breaks or outcome != "not-told"}, heading
        )
