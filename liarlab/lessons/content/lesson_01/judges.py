"""The judges of lesson 1: reading the wire."""

from collections.abc import Iterator

from liarlab.lessons.checking.cases import on_replies, sent, tool_names
from liarlab.lessons.checking.checker import (
    Case,
    Outcome,
    Rejected,
    attempt,
    reader,
    said_by,
    shown,
    tally,
    written,
)
from liarlab.lessons.checking.family import replies


def read_names(answer: object) -> Outcome:
    return reader(answer, on_replies(tool_names, paged=True))


def stamps_test(answer: object) -> Outcome:
    import pytest  # only this judge needs it

    test, passed = written(answer), []
    failures = AssertionError, KeyError, pytest.fail.Exception  # result["ttlMs"] is red too
    cases = list(on_replies(lambda result: {"ttlMs", "cacheScope"} <= result.keys(), paged=True))
    for case in cases:
        try:
            returned = attempt(test, case.server, *case.args, allow=failures)
        except failures:
            if case.want:
                sentence = f"Your test is red on {case.server}, which sends both stamps."
                tip = "A stamp counts whatever its value."
                raise Rejected("false alarm", f"{sentence} {tip}", case.evidence) from None
            continue
        if returned is not None:
            sentence = f"Your test returns {shown(returned)}, which pytest ignores. Use `assert`."
            raise Rejected("wrong", sentence)
        passed.append(case)
    if missed := next((case for case in passed if not case.want), None):
        sentence = f"Your test is green on {missed.server}, which lacks a stamp."
        if len(passed) == len(cases):
            sentence += " It is green on every server, as a test with no `assert` is."
        raise Rejected("missed", sentence, missed.evidence)
    return Outcome("caught", "Your test is red just when a stamp is missing.", tally(cases))


def read_stamps(answer: object) -> Outcome:
    return reader(answer, on_replies(lambda r: (r.get("ttlMs"), r.get("cacheScope")), paged=True))


def still_fresh(answer: object) -> Outcome:
    def cases() -> Iterator[Case]:
        for server, result in replies():
            ttl = result.get("ttlMs", 0)
            if type(ttl) is not int:  # the lesson gives no rule for these
                continue
            for age in sorted({0, 1, ttl - 1, ttl, ttl + 1, 2 * ttl}):
                if age >= 0:
                    yield Case(f"{server}, at age_ms={age}", (result, age), age < ttl, sent(result))

    return reader(answer, cases(), same=lambda got, want: said_by(got) is want)
