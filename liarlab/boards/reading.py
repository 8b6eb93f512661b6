"""What a board says of one row: how each check did, and the verdict of the test that joins them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import Enum

from liarlab.core.verdict import Verdict
from liarlab.text import clip, count, listed


class Signal(Enum):
    """How one check did. The look is a colour in look.css, and so is a wire that is lit."""

    CATCHES = ("● catches the lie", "lie", "lie", "lie")
    PASSES = ("✓ passes", "pass")
    UNTESTED = ("◌ untested", "untested")
    ACCIDENT = ("⚠ trips by accident", "untested", "lie", "lie")
    MISSES = ("✗ misses the lie", "fail", "lie")
    FALSE_ALARM = ("✗ false alarm", "fail", "fail", "fail")
    FAILS = ("✗ fails", "fail", "fail", "fail")
    CRASHED = ("⚠ crashed", "fail")
    CANNOT_TELL = ("? can't tell", "unknown")
    UNWRITTEN = ("○ not written yet", "unknown")

    def __init__(self, mark: str, look: str, wire_in: str = "", wire_out: str = "") -> None:
        self.mark, self.look = mark, look
        self.wire_in, self.wire_out = wire_in, wire_out


@dataclass(frozen=True)
class CheckResult:
    clause: str
    outcome: Signal
    evidence: str
    whose: str = "built-in"  # or "stand-in", or "" for a function of the notebook


@dataclass(frozen=True)
class Conclusion:
    mark: str
    look: str
    why: str
    name: str = "Verdict"
    gate: str = ""  # how it joins the checks, on a board that compares ways of joining them
    open: bool = False  # the gate lets the lie's wire through
    warning: str = ""  # follows the mark, where a pass is not to be trusted

    @property
    def headline(self) -> str:
        return f"{self.mark}, {self.warning}" if self.warning else self.mark


@dataclass(frozen=True)
class Reading:
    title: str
    checks: Sequence[CheckResult]
    tests: Sequence[Conclusion]

    def tag(self, check: CheckResult) -> str:
        return check.whose if any(each.whose != "built-in" for each in self.checks) else ""


def signal_of(verdict: Verdict, *, lying: bool, aimed_at: bool, faulty: bool) -> Signal:
    """`aimed_at`: a lie about this clause is being told. `faulty`: it fails with no lie, too."""
    if verdict.state == "crashed":
        return Signal.CRASHED
    if verdict.state == "fail":
        return Signal.FAILS if faulty else Signal.CATCHES if lying else Signal.FALSE_ALARM
    if aimed_at:
        return Signal.MISSES
    return Signal.PASSES if verdict else Signal.CANNOT_TELL


def having(checks: Sequence[CheckResult], *signals: Signal) -> list[str]:
    return [check.clause for check in checks if check.outcome in signals]


def evidence_of(checks: Sequence[CheckResult], clauses: Collection[str]) -> str:
    """The first in full, and the others by name."""
    first, *others = (check for check in checks if check.clause in clauses)
    also = f" Also {listed((check.clause for check in others), 4)}." if others else ""
    return f"{first.clause}: {clip(first.evidence, 160)}{also}"


WORST_FIRST = (
    (Signal.CRASHED, "⚠ Crashed", "fail"),
    (Signal.FALSE_ALARM, "✗ False alarm", "fail"),
    (Signal.ACCIDENT, "✗ False alarm", "fail"),
    (Signal.MISSES, "✗ Missed", "fail"),
    (Signal.FAILS, "✗ Fails", "fail"),
    (Signal.CATCHES, "✓ Caught", "pass"),
    (Signal.UNWRITTEN, "○ Not yet", "unknown"),
)


def conclusion_of(checks: Sequence[CheckResult], unnoticed: Sequence[str]) -> Conclusion:
    """`unnoticed` has the lies that are on, and that trip no check."""
    for signal, mark, look in WORST_FIRST:
        if (clauses := having(checks, signal)) and not (unnoticed and look == "pass"):
            return Conclusion(mark, look, evidence_of(checks, clauses))
    if unnoticed:
        return Conclusion("◌ Not caught", "untested", f"No check trips on {listed(unnoticed)}.")
    if clauses := having(checks, Signal.CANNOT_TELL):
        return Conclusion("? No failure seen", "unknown", f"It can't tell {listed(clauses, 4)}.")
    if clauses := having(checks, Signal.UNTESTED):
        why = f"No check fails, but no mutant shows that {listed(clauses, 4)} can."
        return Conclusion("◌ Untested", "untested", why)
    return Conclusion("✓ Passes", "pass", f"It keeps {count(len(checks), 'clause')}.")
