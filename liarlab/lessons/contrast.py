"""What a learner's checks say of one liar, and what the two kinds of contrast test conclude."""

import copy
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from liarlab.core.guard import Crash, guarded, read_answer
from liarlab.core.learner_code import blank_helpers, returns_nothing
from liarlab.core.output import capped_output
from liarlab.core.verdict import Verdict
from liarlab.transports.frames import Json

Check = Callable[[Json], Any]
Answer = bool | None | str  # a predicate's answer, or a few words on why there is none
UNWRITTEN = "not written yet"
RIGHT_ANSWER = {"pass": True, "fail": False, "unproven": None}
FAILS, NO_ANSWER = "✗ FAILS", "? No answer"


@dataclass(frozen=True)
class Conclusion:
    word: str
    why: str


def answer_of(check: Check, result: Json) -> Answer:
    if returns_nothing(check):  # a stub may come with a few lines already in it
        return UNWRITTEN
    if stubs := blank_helpers(check):
        return f"calls {stubs[0]}, which is {UNWRITTEN}"
    try:
        with capped_output():
            return read_answer(guarded(check, copy.deepcopy(result)))
    except Crash as crash:
        return f"crashed: {crash}"


def remark_on(answer: Answer, verdict: Verdict) -> str:
    """The learner's answer as the board shows it, with a warning unless it is the right one."""
    if isinstance(answer, str):
        return answer if answer == UNWRITTEN else f"⚠ {answer}"
    if answer is RIGHT_ANSWER[verdict.state]:
        return f"says {answer}"
    return f"⚠ says {answer}" + (", on no evidence" if verdict.state == "unproven" else "")


def or_conclusion(is_lying: Check, good: Json, liar: Json) -> Conclusion:
    on_good, on_liar = (answer_of(is_lying, result) for result in (good, liar))
    for answer in (on_liar, on_good):
        if isinstance(answer, str):
            return Conclusion(NO_ANSWER, f"The checker {as_verb(answer)}.")
    if on_good:
        return Conclusion(FAILS, "The good server is called a liar.")
    if on_liar:
        return Conclusion("✓ OK", "The liar is caught. It does not say by what.")
    return Conclusion(FAILS, "The liar is not caught.")


def as_verb(trouble: str) -> str:
    """Why there is no answer, in words that can follow a subject."""
    return f"is {trouble}" if trouble == UNWRITTEN else trouble


def fault_of(on_good: Answer, on_liar: Answer, verdict: Verdict) -> str | None:
    """Why a contrast test fails with this predicate, unless it is only that no lie is told."""
    for answer in (on_liar, on_good):
        if isinstance(answer, str):
            return as_verb(answer)
    if on_good is not True:
        return f"says {on_good} of the good server"
    return "misses the lie" if verdict.state == "fail" and on_liar is not False else None


def per_clause_conclusion(
    verdicts: Mapping[str, Verdict], yours: Mapping[str, tuple[Answer, Answer]] | None = None
) -> Conclusion:
    """`yours` has the learner's answers on the good server and the liar. They overrule ours."""
    yours = yours or {}
    faults = {id: fault for id in yours if (fault := fault_of(*yours[id], verdicts[id]))}
    untold = [id for id in verdicts if verdicts[id].state != "fail" and id not in faults]
    by_accident = [id for id in untold if id in yours and yours[id][1] is False]
    dead = [id for id in untold if id not in by_accident]
    why = [f"Your {id} check {fault}." for id, fault in faults.items()]
    why += [f"No lie is left to test {', '.join(dead)}."] if dead else []
    if why:
        only_unwritten = not dead and all(yours[id][1] == UNWRITTEN for id in faults)
        return Conclusion(NO_ANSWER if only_unwritten else FAILS, " ".join(why))
    if by_accident:
        why = [f"Your {id} check says False, but that lie is not told." for id in by_accident]
        return Conclusion("⚠ Passes by accident", " ".join(why))
    return Conclusion("✓ OK", f"The liar still breaks {', '.join(verdicts)}.")
