"""Lesson 12: a contract that is not MCP. These judges go by behaviour, never by a name."""

from liarlab.contracts.shop.promises import PROMISES
from liarlab.lessons.checking.checker import Outcome, Rejected, written
from liarlab.lessons.shop.own_shops import NO_CHANGE, on_own_shops
from liarlab.lessons.shop.runs import Functions, Watched, named_functions
from liarlab.lessons.shop.standards import Standard, on_real_shop, on_unseen_shops
from liarlab.lessons.shop.tours import LEGEND, differences, inherited_suite, tour
from liarlab.text import listed

EXAMPLE = "etag"  # the promise that the lesson's own mutant breaks


def shop_unnoticed(answer: object) -> Outcome:
    mutant = Watched(written(answer))
    seen = tour(mutants=[mutant])
    if mutant.crash:
        tip = "Your mutant raised an error. It gets every reply, so pick yours with an `if`."
        raise Rejected("crashed", tip, mutant.crash.what)
    if seen.trouble:
        raise Rejected("wrong", "Tell a smaller lie.", seen.trouble)
    if not mutant.changed:
        raise Rejected("wrong", f"Your mutant {NO_CHANGE}")
    sent = "\n".join([LEGEND, *differences(seen)[:12]])
    if not seen.broken:
        raise Rejected("wrong", "One tour of this shop found every promise kept.", sent)
    if noticed := [test for test, end in inherited_suite([mutant]).items() if end != "passed"]:
        raise Rejected("wrong", f"The suite goes red, in {listed(noticed)}.", sent)
    if not (others := [id for id in seen.broken if id != EXAMPLE]):
        raise Rejected("wrong", "That is the promise that no_etag breaks. Choose another.", sent)
    sentence = f"The suite stays green, and this is false: “{PROMISES[others[0]].sentence}”"
    return Outcome("right", sentence, "\n".join([LEGEND, *differences(seen, others[0])]))


def shop_checks(checks: object) -> Outcome:
    return verdict(on_unseen_shops(ready(checks)))


def shop_mutants(checks: object, mutants: object, twins: object) -> Outcome:
    lies, honest = named_functions(mutants, "mutants"), named_functions(twins, "twins")
    if not lies:
        raise Rejected("not yet", "Put your first mutant in `mutants`, and run the cell again.")
    clauses = ready(checks)
    return verdict([*on_unseen_shops(clauses), *on_own_shops(clauses, lies, honest)])


def ready(answer: object) -> Functions:
    if not (checks := named_functions(answer, "checks")):
        raise Rejected("not yet", "Put your first check in `checks`, and run its cell again.")
    on_real_shop(checks)
    return checks


def verdict(standards: list[Standard]) -> Outcome:
    lines = []
    for standard in standards:
        lines.append(f"✗ Not met: {standard.name}" if standard.faults else f"✓ {standard.name}")
        lines += [f"    {fault.what}" for fault in standard.faults]
    unmet = [standard for standard in standards if standard.faults]
    sentence = f"You meet {len(standards) - len(unmet)} of {len(standards)} standards."
    return Outcome(unmet[0].state if unmet else "right", sentence, "\n".join(lines))
