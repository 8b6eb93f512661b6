"""Lesson 12: a contract that is not MCP. These judges go by behaviour, never by a name."""

from functools import partial

from liarlab.contracts.shop.promises import PROMISES, SENTENCES
from liarlab.contracts.shop.variants import ONE_KIND_OF_TAG
from liarlab.lessons.checking.checker import Outcome, Rejected, written
from liarlab.lessons.checking.judge import behind_own_mutant
from liarlab.lessons.shop.answers import contract_of
from liarlab.lessons.shop.standards import (
    Fault,
    Standard,
    liars_about,
    on_own_mutants,
    on_unseen_shops,
    pass_on_the_real_shop,
)
from liarlab.lessons.shop.tools import LEGEND, inherited_suite
from liarlab.text import listed

EXAMPLE = "etag"  # the promise that the lesson's own mutant breaks


def shop_unnoticed(answer: object) -> Outcome:
    row = behind_own_mutant(PROMISES, edit := written(answer))
    sent = "\n".join([LEGEND, *PROMISES.difference(row)])
    if not row.broken:
        raise Rejected("wrong", "Behind your mutant, the judge found every promise kept.", sent)
    if noticed := [test for test, end in inherited_suite(edit).items() if end != "passed"]:
        raise Rejected("wrong", f"The suite goes red, in {listed(noticed)}.", sent)
    if not (others := [id for id in row.broken if id != EXAMPLE]):
        raise Rejected("wrong", "That is the promise that no_etag breaks. Choose another.", sent)
    sentence = f"The suite stays green, and this is false: “{SENTENCES[others[0]]}”"
    return Outcome("right", sentence, sent)


def one_stage(stage: str, answer: object) -> Outcome:
    pass_on_the_real_shop(contract := contract_of(answer))
    return outcome([*on_unseen_shops(contract, liars_about(stage)), *on_own_mutants(contract)])


shop_catalog = partial(one_stage, "catalog")
shop_caching = partial(one_stage, "caching")
shop_etags = partial(one_stage, "etags")
shop_baskets = partial(one_stage, "baskets")


def shop_checks(checks: object) -> Outcome:
    return outcome(of_all_checks(checks))


def shop_mutants(checks: object, mutants: object = None, twins: object = None) -> Outcome:
    contract = contract_of(checks, mutants, twins)
    kinds = {bool(each.breaks) for each in contract.mutants.values()}
    if True not in kinds:
        raise Rejected("not yet", "Write your first mutant, and run its cell again.")
    standards = [*of_all_checks(checks), *on_own_mutants(contract)]
    if False not in kinds:
        standards.append(Standard("You have a twin", "wrong", [Fault("There is none yet.")]))
    return outcome(standards)


def of_all_checks(answer: object) -> list[Standard]:
    pass_on_the_real_shop(contract := contract_of(answer))
    liars = liars_about("")
    if isinstance(answer, dict):  # from a saved notebook, whose text asks for no two kinds of tag
        liars = [liar for liar in liars if ONE_KIND_OF_TAG not in liar.id]
    return on_unseen_shops(contract, liars)


def outcome(standards: list[Standard]) -> Outcome:
    lines = []
    for standard in standards:
        lines.append(f"✗ Not met: {standard.name}" if standard.faults else f"✓ {standard.name}")
        lines += [f"    {fault.what}" for fault in standard.faults]
    unmet = [standard for standard in standards if standard.faults]
    sentence = f"You meet {len(standards) - len(unmet)} of {len(standards)} standards."
    return Outcome(unmet[0].state if unmet else "right", sentence, "\n".join(lines))
