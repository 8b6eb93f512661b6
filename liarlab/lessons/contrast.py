"""What a learner's checks say of one liar, and what the two kinds of contrast test conclude."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from liarlab.boards.reading import CheckResult, Conclusion, Reading, Signal, evidence_of, having
from liarlab.core.guard import Crash, guarded, read_answer
from liarlab.core.learner_code import blank_helpers, returns_nothing
from liarlab.core.output import capped_output
from liarlab.core.verdict import Verdict
from liarlab.lessons.yours import is_stand_in
from liarlab.text import count, listed
from liarlab.transports.frames import Json

ListCheck = Callable[[Json], Any]
SAYS = {True: "says True", False: "says False", None: "says None (can't tell)"}


class NoAnswer(Exception):
    """Raised with a Signal, and with why, in words that can follow "It"."""


def answer_of(check: ListCheck, result: Json | None) -> bool | None:
    if result is None:
        raise NoAnswer(Signal.CANNOT_TELL, "got no result to check")
    if returns_nothing(check):  # a stub may come with a few lines already in it
        raise NoAnswer(Signal.UNWRITTEN, "is not written yet")
    if stubs := blank_helpers(check):
        raise NoAnswer(Signal.UNWRITTEN, f"calls {stubs[0]}, which is not written yet")
    try:
        with capped_output():
            return read_answer(guarded(check, copy.deepcopy(result)))
    except Crash as crash:
        raise NoAnswer(Signal.CRASHED, f"crashed: {crash}") from None


def judged(
    check: ListCheck,
    ours: CheckResult,
    good: tuple[Json | None, Verdict],
    liar: tuple[Json | None, Verdict],
    *,
    lying: bool,
) -> CheckResult:
    """A learner's check in place of ours. Each server comes with its reply and our verdict."""
    whose, who = ("stand-in", "The stand-in") if is_stand_in(check) else ("", "The check")

    def result(signal: Signal, words: str) -> CheckResult:
        return CheckResult(ours.clause, signal, f"{who} {words}. {ours.evidence}", whose)

    try:
        on_liar, on_good = answer_of(check, liar[0]), answer_of(check, good[0])
    except NoAnswer as gap:
        return CheckResult(ours.clause, gap.args[0], f"{who} {gap.args[1]}.", whose)
    if good[1] and not on_good:
        signal = Signal.CANNOT_TELL if on_good is None else Signal.FALSE_ALARM
        return CheckResult(ours.clause, signal, f"{who} {SAYS[on_good]} of the good server.", whose)
    if on_liar is liar[1].holds:
        return result(ours.outcome, SAYS[on_liar])
    if liar[1].state == "fail":
        return result(Signal.MISSES, SAYS[on_liar])
    if liar[1].state == "unproven":
        signal = Signal.FAILS if on_liar else Signal.FALSE_ALARM
        return result(signal, f"{SAYS[on_liar]}, on no evidence")
    if on_liar is None:
        return result(Signal.CANNOT_TELL, SAYS[on_liar])
    if not lying:
        return result(Signal.FALSE_ALARM, "says False of an honest twin, so it is too strict")
    return result(Signal.ACCIDENT, "says False, but this clause holds: something else tripped it")


def with_stand_ins(test: Conclusion, checks: Sequence[CheckResult]) -> Conclusion:
    """A pass that rests on a stand-in is not the learner's own."""
    stand_ins = [check.clause for check in checks if check.whose == "stand-in"]
    if not (stand_ins and test.look == "pass"):
        return test
    why = f"{test.why} You have not written {listed(stand_ins)}."
    return replace(test, mark=f"○ {test.mark[2:]}, with a stand-in", look="unknown", why=why)


def or_test(
    is_lying: ListCheck, good: Json | None, liar: Json | None, broken: Sequence[str], clauses: int
) -> Conclusion:
    test = partial(Conclusion, name="OR test", gate="OR")
    try:
        on_liar, on_good = answer_of(is_lying, liar), answer_of(is_lying, good)
    except NoAnswer as gap:
        return test("? No answer", gap.args[0].look, f"The checker {gap.args[1]}.")
    if on_good is not False:
        return test("✗ Fails", "fail", f"The checker {SAYS[on_good]} of the good server.")
    if not on_liar:
        why = "The liar gets past the checker." if broken else "There is no lie to catch."
        return test("✗ Fails", "fail", why)
    if not broken:
        why = "The checker accuses a reply that breaks none of these clauses."
        return test("⚠ Passes by accident", "untested", why, open=True)
    if idle := clauses - len(broken):
        why = "One catch is enough. An untested check could be broken, and it would still pass."
        return test(
            "✓ Passes", "pass", why, open=True, warning=f"with {count(idle, 'check')} untested"
        )
    why = "But one catch would do as well, so this does not show that each check works."
    return test("✓ Passes", "pass", why, open=True)


def per_clause_test(checks: Sequence[CheckResult]) -> Conclusion:
    test = partial(Conclusion, name="Per-clause test")
    faulty = [check.clause for check in checks if check.outcome.look == "fail"]
    untested = having(checks, Signal.UNTESTED)
    why = [evidence_of(checks, faulty)] if faulty else []
    why += [f"No lie is on to test {listed(untested)}."] if untested else []
    if why:
        return test("✗ Fails", "fail", " ".join(why))
    if silent := having(checks, Signal.UNWRITTEN, Signal.CANNOT_TELL):
        return test("? No answer", "unknown", evidence_of(checks, silent))
    if lucky := having(checks, Signal.ACCIDENT):
        return test("⚠ Passes by accident", "untested", evidence_of(checks, lucky))
    return with_stand_ins(test("✓ Passes", "pass", "Each check catches a lie."), checks)


def contrast(
    is_lying: ListCheck,
    good: Json | None,
    liar: Json | None,
    checks: Sequence[CheckResult],
    broken: Sequence[str],
) -> Reading:
    """Both tests, with this server as the liar. To them, a check that only passes is untested."""

    def seen_by_a_test(check: CheckResult) -> CheckResult:
        if check.outcome is Signal.PASSES or (
            check.outcome is Signal.CANNOT_TELL and check.whose == "built-in"
        ):
            return replace(check, outcome=Signal.UNTESTED)
        return check

    checks = [seen_by_a_test(check) for check in checks]
    either = or_test(is_lying, good, liar, broken, len(checks))
    if is_stand_in(is_lying):
        either = replace(either, name="OR test (stand-in)")
    title = f"The liar breaks {len(broken)} of {count(len(checks), 'clause')}."
    if either.warning:
        title = (
            f"The OR test passes, yet a lie reaches only {len(broken)} of its {len(checks)} checks."
        )
    return Reading(title, checks, [either, per_clause_test(checks)])
