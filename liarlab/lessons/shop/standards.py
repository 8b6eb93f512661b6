"""The standards for a learner's contract. Each is judged, and reported, by itself."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from liarlab.contracts.shop.contract import ShopContract
from liarlab.contracts.shop.promises import PROMISES, SENTENCES
from liarlab.contracts.shop.variants import LIARS, TWINS, Variant
from liarlab.core.matrix import Row
from liarlab.errors import LabError
from liarlab.lessons.checking.checker import Grade, Rejected
from liarlab.own.contract import Contract
from liarlab.text import count, listed

Rows = dict[Variant, Row]
STAGES = {
    "catalog": ("once", "order"),
    "caching": ("public", "max-age"),
    "etags": ("conditional", "new-etag"),
    "baskets": ("token", "private"),
}
SMALLER_LIE = (
    "If it leaves that check nothing to look at, have the check return None. Otherwise tell a "
    "smaller lie, or add an edit that keeps the other promise true."
)


@dataclass(frozen=True)
class Fault:
    what: str
    shops: tuple[Variant, ...] = ()  # the unseen shops whose replies are the next hint


@dataclass(frozen=True)
class Standard:
    name: str
    state: Grade  # of an answer that falls short of it
    faults: list[Fault]


def liars_about(stage: str) -> list[Variant]:
    """Those of one stage of the lesson, or with "", all of them."""
    if stage and stage not in STAGES:
        raise LabError(f"There is no stage {stage!r}. The stages are: {', '.join(STAGES)}.")
    return [liar for liar in LIARS if not stage or liar.breaks in STAGES[stage]]


def sentence_of(liar: Variant) -> str:
    return SENTENCES[str(liar.breaks)]


def pass_on_the_real_shop(contract: Contract) -> None:
    """A check that fails here fails on every liar too, and would seem to catch them all."""
    if not contract.clauses:
        raise Rejected("not yet", "Write your first check, and run its cell again.")
    row = contract.run([], contract.clauses)
    for id, verdict in row.verdicts.items():
        if verdict.state == "crashed":
            sentence = f"{id} crashes on the real shop, and a crash is no catch."
            raise Rejected("crashed", sentence, verdict.evidence)
        if verdict.state == "fail":
            sentence = f"{id} says False of the real shop, which keeps every promise."
            raise Rejected("false alarm", sentence, "Return True when the clause holds.")
        if not verdict:
            sentence = f"{id} proves nothing of the real shop, where it should return True."
            raise Rejected(
                "wrong" if row.seen[id].requests else "missed", sentence, verdict.evidence
            )


def on_unseen_shops(contract: Contract, shops: Sequence[Variant]) -> list[Standard]:
    unseen = ShopContract(contract.clauses)
    liars, twins = ({x: unseen.run([x], contract.clauses) for x in each} for each in (shops, TWINS))
    accused = [
        Fault(f"False from {listed(row.broken)}, on an honest shop that {twin.sentence}.")
        for twin, row in twins.items()
        if row.broken
    ]
    ors = [fault for id in contract.clauses for fault in hidden_or(id, liars)]
    return [
        Standard("No check crashes: a crash is no catch", "crashed", crashes(liars | twins)),
        Standard(f"None of {len(twins)} twins is accused", "false alarm", accused),
        Standard(f"All {len(liars)} liars are caught", "missed", [*misses(liars)]),
        Standard("No check fails for two unrelated lies", "wrong", ors),
    ]


def crashes(rows: Rows) -> list[Fault]:
    first: dict[str, Fault] = {}
    for shop, row in rows.items():
        where = "a liar" if shop.breaks else f"a twin that {shop.sentence}"
        for id in row.having("crashed"):
            what = f"{id} crashes on {where}: {row.verdicts[id].evidence}"
            first.setdefault(id, Fault(what, (shop,)))
    return list(first.values())


def misses(liars: Rows) -> Iterator[Fault]:
    missed: dict[str, list[Variant]] = {}
    for liar, row in liars.items():
        if not row.broken:
            missed.setdefault(sentence_of(liar), []).append(liar)
    for sentence, shops in missed.items():
        yield Fault(f"You miss {count(len(shops), 'lie')} about: “{sentence}”", (shops[0],))


def hidden_or(id: str, liars: Rows) -> Iterator[Fault]:
    caught = [liar for liar, row in liars.items() if id in row.broken]
    pairs = (pair for pair in combinations(caught, 2) if not pair[0].related_to(pair[1]))
    if pair := next(pairs, None):
        one, other = map(sentence_of, pair)
        why = (
            f"two different lies about: “{one}” That sentence makes two promises."
            if one == other
            else f"a lie about “{one}” and for one about “{other}” "
            "Split it, or return None where the lie is another clause's to catch. If there "
            "is nothing to split, it may assume too much, such as which product is where."
        )
        yield Fault(f"{id} hides an OR. It fails for {why}", pair)


def on_own_mutants(contract: Contract) -> list[Standard]:
    """The contract's own matrix. A twin must also keep the promises that it has no check for."""
    crashed, untested, mutants, twins = (list[Fault]() for _ in range(4))
    for problem in contract.matrix().problems:
        fault = Fault(
            f"{problem.sentence} {SMALLER_LIE if problem.kind == 'blunt' else ''}".strip()
        )
        if problem.kind == "crashed":
            crashed.append(fault)
        elif problem.row not in contract.mutants:
            untested.append(fault)
        else:
            (mutants if contract.mutants[problem.row].breaks else twins).append(fault)
    standards = [
        Standard("Nothing crashes behind your own mutants", "crashed", crashed),
        Standard("Each check has a mutant", "wrong", untested),
        Standard("Each mutant breaks its own check, and no other", "wrong", mutants),
    ]
    if honest := [each for each in contract.mutants.values() if not each.breaks]:
        for twin in honest:
            row = PROMISES.run([twin], PROMISES.clauses)
            for id in [*row.broken, *row.having("crashed")][:1]:
                twins.append(Fault(f"{twin.id} is no twin. It breaks: “{SENTENCES[id]}”"))
        standards.append(Standard("Your twin differs, and breaks nothing", "wrong", twins))
    return standards
