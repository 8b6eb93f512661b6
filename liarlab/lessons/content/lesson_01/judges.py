"""The judges of lesson 1: reading the wire."""

from collections.abc import Iterator

from liarlab.lessons.checking.cases import on_replies, sent, tool_names
from liarlab.lessons.checking.checker import Case, Outcome, reader, said_by
from liarlab.lessons.checking.family import replies


def read_names(answer: object) -> Outcome:
    return reader(answer, on_replies(tool_names, paged=True))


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
