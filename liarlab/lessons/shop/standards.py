"""The standards for a learner's checks, each judged by itself on shops that they never see."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

from liarlab.contracts.shop.promises import PROMISES
from liarlab.contracts.shop.unseen import LIARS, REAL, TWINS, Variant
from liarlab.lessons.checking.checker import Rejected, State
from liarlab.lessons.shop.runs import Crash, Functions, Row, Watched, answer, failing, row
from liarlab.text import count, listed

Rows = list[tuple[Variant, Row]]


@dataclass(frozen=True)
class Fault:
    what: str
    shops: tuple[Variant, ...] = ()  # the unseen shops whose replies are the next hint


@dataclass(frozen=True)
class Standard:
    name: str
    state: State  # of an answer that falls short of it
    faults: list[Fault]


def sentence_of(liar: Variant) -> str:
    return PROMISES[str(liar.breaks)].sentence


def on_unseen_shops(checks: Functions) -> list[Standard]:
    liars, twins = ([(shop, row(checks, shop)) for shop in shops] for shops in (LIARS, TWINS))
    return [
        Standard("No check crashes: a crash is no catch", "crashed", [*crashes(liars + twins)]),
        Standard(f"None of {len(twins)} twins is accused", "false alarm", [*accusations(twins)]),
        Standard(f"All {len(liars)} liars are caught", "missed", [*misses(liars)]),
        Standard("No check fails for two unrelated lies", "wrong", [*hidden_ors(checks, liars)]),
    ]


def on_real_shop(checks: Functions) -> None:
    """A check that fails here fails on every liar too, and would seem to catch them all."""
    for name, check in checks.items():
        witness = Watched(lambda reply, body: None)
        said = answer(check, REAL, [witness])
        if isinstance(said, Crash):
            sentence = f"{name} crashes on the real shop, and a crash is no catch."
            raise Rejected("crashed", sentence, said.what)
        if said is None:
            sentence = f"{name} gives None on the real shop, where it should return True."
            raise Rejected("wrong", sentence, "Is a `return` missing?")
        if not said:
            sentence = f"{name} says False of the real shop, which keeps every promise."
            raise Rejected("false alarm", sentence, "Return True when the clause holds.")
        if not witness.called:
            sentence = f"{name} makes no request with the client that it is given."
            raise Rejected("missed", sentence, "Only that client reaches the judge's shops.")


def crashes(rows: Rows) -> Iterator[Fault]:
    first: dict[str, Fault] = {}
    for shop, answers in rows:
        for name, said in answers.items():
            if isinstance(said, Crash):
                where = "a liar" if shop.breaks else f"a twin that {shop.story}"
                first.setdefault(name, Fault(f"{name} crashes on {where}: {said.what}", (shop,)))
    yield from first.values()


def accusations(twins: Rows) -> Iterator[Fault]:
    for twin, answers in twins:
        if accusers := failing(answers):
            yield Fault(f"False from {listed(accusers)}, on an honest shop that {twin.story}.")


def misses(liars: Rows) -> Iterator[Fault]:
    missed: dict[str, list[Variant]] = {}
    for liar, answers in liars:
        if not failing(answers):
            missed.setdefault(sentence_of(liar), []).append(liar)
    for sentence, shops in missed.items():
        yield Fault(f"You miss {count(len(shops), 'lie')} about: “{sentence}”", (shops[0],))


def hidden_ors(checks: Functions, liars: Rows) -> Iterator[Fault]:
    for name in checks:
        caught = [liar for liar, answers in liars if answers[name] is False]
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
            yield Fault(f"{name} hides an OR. It fails for {why}", pair)
