"""The judges of lesson 3: one predicate per clause."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import combinations

from liarlab.core.learner_code import Function
from liarlab.lessons.checking.cases import checks, clauses_broken_by, keeps, on_replies
from liarlab.lessons.checking.checker import (
    Case,
    Outcome,
    Rejected,
    answers,
    predicate,
    shown,
)
from liarlab.lessons.checking.family import FOUR, WORSE, first_reply
from liarlab.text import count
from liarlab.transports.frames import Json

OTHERS = ["names-unique", "ttl-positive"]  # clauses that the lesson has not named


def one_clause(answer: object, clause: str, decided: Function) -> Outcome:
    return predicate(answer, on_replies(partial(keeps, clause), decided))


def catalog_names(answer: object) -> Outcome:
    def decided(result: Json) -> bool:
        """With the right names and a repeat, a set and a sorted list may fairly disagree."""
        return keeps("names-unique", result) or not keeps("catalog-names", result)

    return one_clause(answer, "catalog-names", decided)


def catalog_order(answer: object) -> Outcome:
    # The lesson does not say where a name belongs that comes twice.
    return one_clause(answer, "catalog-order", decided=partial(keeps, "names-unique"))


def contrasts() -> Iterator[tuple[str, str, list[str]]]:
    """A server that should be good, a liar, and the clauses to check."""
    mixes = [mix for size in range(4, -1, -1) for mix in combinations(WORSE, size)]
    liars = [" + ".join(mix) or "good" for mix in mixes]
    for good in ("good", *WORSE, "worse"):
        yield from ((good, liar, FOUR) for liar in liars)
    for clauses in (FOUR[:1], FOUR[2:], OTHERS):
        yield from (("good", liar, clauses) for liar in (*liars, "ttl-zero + duplicate-tool"))


def contrast_test(answer: object) -> Outcome:
    def cases() -> Iterator[Case]:
        for good, liar, clauses in contrasts():
            spoilt, told = clauses_broken_by(good, clauses), clauses_broken_by(liar, clauses)
            trouble = [clause for clause in clauses if clause in spoilt or clause not in told]
            label = f"good={good}, liar={liar}, with {count(len(clauses), 'check')}"
            args = checks(*clauses), first_reply(good), first_reply(liar)
            yield Case(label, args, (clauses, trouble), "")

    for case, line in answers(answer, cases()):
        clauses, trouble = case.want
        got = f"{case.server}\ngot {shown(line)}"
        if not (isinstance(line, str) and line.startswith(("OK: ", "FAILED: "))):
            raise Rejected("wrong", 'Return text that starts with "OK: " or "FAILED: ".', got)
        ok = line.startswith("OK:")
        if ok and trouble:
            raise Rejected("missed", f"It says OK, though {trouble[0]} is in trouble.", got)
        if not (ok or trouble):
            raise Rejected("false alarm", "Nothing is wrong here, so it must start with OK.", got)
        if set(re.findall(r"[\w-]+", line)) & {*FOUR, *OTHERS} != set(wanted := trouble or clauses):
            raise Rejected("wrong", f"The line must name just: {', '.join(wanted)}.", got)
    return Outcome("caught", "It names each lie that dies, and a good server that goes bad.")
