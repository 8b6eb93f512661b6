"""The judges of lesson 2: the OR checker."""

from itertools import combinations

from liarlab.lessons.checking.cases import clauses_broken_by, keeps, on_replies, sent
from liarlab.lessons.checking.checker import (
    Case,
    Outcome,
    Rejected,
    answers,
    not_yet,
    predicate,
    said_by,
    shown,
)
from liarlab.lessons.checking.family import FOUR, WORSE, first_reply


def or_checker(answer: object) -> Outcome:
    clauses = *FOUR, "names-unique"  # a list with a repeat is not exactly the advertised one
    cases = on_replies(lambda result: all(keeps(clause, result) for clause in clauses))
    return predicate(answer, cases, accuses=True)


def quietest_liar(answer: object) -> Outcome:
    if answer is ...:
        raise not_yet()
    lies = [answer] if isinstance(answer, str) else answer
    if not (isinstance(lies, list | tuple | set) and all(isinstance(lie, str) for lie in lies)):
        raise Rejected("wrong", f"Give a list of ids in quotes, not {shown(answer)}.")
    if strangers := [lie for lie in lies if lie not in WORSE]:
        raise Rejected("wrong", f"{strangers[0]!r} is not one of worse's: {', '.join(WORSE)}.")
    lies = sorted(lies)
    still = clauses_broken_by(" + ".join(lies or ["good"]))
    if not still:
        raise Rejected("wrong", "That server is honest, and the checker does not call it a liar.")
    for fewer in combinations(lies, len(lies) - 1):
        if clauses_broken_by(" + ".join(fewer or ["good"])):
            raise Rejected("wrong", "Quieter is possible. Does `is_lying` need all of those lies?")
    evidence = sent(first_reply(lies[0]))
    return Outcome("right", "One lie is enough, and any of the four will do.", evidence)


def laziest_checker(answer: object) -> Outcome:
    cases = (Case(id, (first_reply(id),), None, "") for id in ("good", "worse", *WORSE))
    accused = [case.server for case, said in answers(answer, cases) if said_by(said)]
    if "good" in accused:
        raise Rejected(
            "false alarm", "It calls the good server a liar, so the contrast test fails."
        )
    if "worse" not in accused:
        raise Rejected("missed", "It lets worse through, so the contrast test fails.")
    if len(accused) > 2:
        raise Rejected("wrong", f"Too diligent: it still catches {', '.join(accused[1:])}.")
    missed = ", ".join(lie for lie in WORSE if lie not in accused)
    return Outcome("right", f"The contrast test is green, and these would ship: {missed}.")
