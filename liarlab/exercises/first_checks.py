"""Lessons 1 and 2: reading the wire, and the OR checker."""

from collections.abc import Iterator
from itertools import combinations

from liarlab.exercises.cases import WORSE, about, broken, names, readings, sent
from liarlab.exercises.checker import (
    Case,
    Outcome,
    answers,
    exercise,
    not_yet,
    predicate,
    reader,
    shown,
)
from liarlab.live import ask


@exercise(1)
def read_names(answer: object) -> Outcome:
    return reader(answer, readings(names, "good", "worse", "swap-two", "grown", "duplicate-tool"))


@exercise(1, extra=True)
def read_stamps(answer: object) -> Outcome:
    servers = "good", "worse", "short-ttl", "no-scope", "scope-private", "ttl-zero"
    return reader(answer, readings(lambda r: (r.get("ttlMs"), r.get("cacheScope")), *servers))


@exercise(1, extra=True)
def still_fresh(answer: object) -> Outcome:
    def cases() -> Iterator[Case]:
        for server in ("good", "short-ttl", "ttl-zero", "worse"):
            result = ask(server)
            ttl = result.get("ttlMs", 0)
            for age in sorted({0, max(0, ttl - 1), ttl, ttl + 1}):
                yield Case(f"{server}, at age_ms={age}", (result, age), age < ttl, sent(result))

    return reader(answer, cases(), same=lambda got, want: bool(got) is want)


def lying_or_not(*servers: str) -> Iterator[Case]:
    for server in servers:
        result = ask(server)
        yield Case(server, (result,), not broken(server), about(server) + sent(result))


@exercise(2)
def or_checker(answer: object) -> Outcome:
    servers = "good", "short-ttl", "extra-fields", "worse", *WORSE, "swap-two", "renamed-tool"
    return predicate(answer, lying_or_not(*servers, "ttl-zero"), accuses=True)


@exercise(2)
def quietest_liar(answer: object) -> Outcome:
    if answer is ...:
        raise not_yet()
    lies = [answer] if isinstance(answer, str) else answer
    if not (isinstance(lies, list | tuple | set) and all(isinstance(lie, str) for lie in lies)):
        raise Outcome("wrong", f"Give a list of ids in quotes, not {shown(answer)}.")
    if strangers := [lie for lie in lies if lie not in WORSE]:
        raise Outcome("wrong", f"{strangers[0]!r} is not one of worse's: {', '.join(WORSE)}.")
    lies = sorted(set(lies))
    still = broken(" + ".join(lies or ["good"]))
    if not still:
        raise Outcome("wrong", "That server is honest, and the checker does not call it a liar.")
    for fewer in combinations(lies, len(lies) - 1):
        if broken(" + ".join(fewer or ["good"])):
            raise Outcome("wrong", f"Quieter is possible: {list(fewer)} is still called a liar.")
    evidence = sent(ask(*lies))
    return Outcome("right", "One lie is enough, and any of the four will do.", evidence)


@exercise(2, extra=True)
def laziest_checker(answer: object) -> Outcome:
    accused = [
        case.server for case, said in answers(answer, lying_or_not("good", "worse", *WORSE)) if said
    ]
    if "good" in accused:
        raise Outcome("false alarm", "It calls the good server a liar, so the contrast test fails.")
    if "worse" not in accused:
        raise Outcome("missed", "It lets worse through, so the contrast test fails.")
    if len(accused) > 2:
        raise Outcome("wrong", f"Too diligent: it still catches {', '.join(accused[1:])}.")
    missed = ", ".join(lie for lie in WORSE if lie not in accused)
    return Outcome("right", f"The contrast test is green, and these would ship: {missed}.")
