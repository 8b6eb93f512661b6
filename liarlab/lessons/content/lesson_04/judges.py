"""The judges of lesson 4: a mutant and a check of the learner's own, and the matrix."""

import copy
from collections.abc import Iterator
from itertools import combinations, product

from liarlab.bundled.servers import advertised, ask
from liarlab.core.diff import reply_diff
from liarlab.core.learner_code import Function
from liarlab.lessons.checking.cases import checks, on_replies
from liarlab.lessons.checking.checker import (
    Case,
    Outcome,
    Rejected,
    answers,
    attempt,
    predicate,
    shown,
)
from liarlab.lessons.checking.family import FOUR, WORSE, first_reply, replies
from liarlab.lessons.checking.own_lies import function_of, same, served
from liarlab.liar.library import load
from liarlab.text import count, listed
from liarlab.transports.frames import Json

Grid = dict[str, dict[str, bool]]


def undescribed(result: Json) -> list[str]:
    return [tool["name"] for tool in result["tools"] if not tool.get("description")]


def smaller_lie(answer: object) -> Outcome:
    honest, told = first_reply("good"), served(answer, "good")
    evidence = "\n".join(reply_diff(honest, told))
    # The take-home file calls the mutant itself, and ignores what it returns.
    edited = copy.deepcopy(honest)
    returned = attempt(function_of(answer), "good", edited, copying=False)
    if same(edited, honest):
        raise Rejected("wrong", "Your mutant changes nothing in `result`. Edit it in place.")
    if not same(edited, told):
        replaces = "What your mutant returns replaces the reply. Return nothing."
        varies = "Your mutant told two different lies in two runs. Make it tell the same one."
        raise Rejected("wrong", replaces if isinstance(returned, dict) else varies)
    if not same(without_descriptions(edited), without_descriptions(honest)):
        sentence = "Your mutant also changes something that is no description. Make it smaller."
        raise Rejected("wrong", sentence, evidence)
    spoiled = undescribed(edited)
    if not spoiled:
        sentence = "Every tool still has a description. Delete one, or make it empty."
        raise Rejected("wrong", sentence, evidence)
    if (changed := sum(a != b for a, b in zip(honest["tools"], edited["tools"], strict=True))) > 1:
        raise Rejected("wrong", f"Your mutant changes {changed} tools. One is enough.", evidence)
    if spoiled == advertised()[-1:]:
        sentence = "That is a small lie, but looks_described catches this one. Try another tool."
        raise Rejected("wrong", sentence, evidence)
    sentence = f"{spoiled[0]} has no description, and looks_described says that all is well."
    return Outcome("right", sentence, evidence)


def without_descriptions(result: Json) -> Json:
    result = copy.deepcopy(result)
    tools = result.get("tools")
    for tool in tools if isinstance(tools, list) else ():
        if isinstance(tool, dict):
            tool.pop("description", None)
    return result


def described_as(place: int, description: object) -> Function:
    """A mutant that gives one tool this description. With `...`, it has none."""

    def describe(result: Json) -> None:
        if place == len(result["tools"]):
            result["tools"].append({**result["tools"][0], "name": "fourth"})
        result["tools"][place]["description"] = description
        if description is ...:
            del result["tools"][place]["description"]
            result["tools"][place]["inputSchema"]["description"] = "Not the tool's own."

    return describe


def mend_check(answer: object) -> Outcome:
    def decided(result: Json) -> bool:
        """The lesson gives no rule for an empty list, or for a description that is no text."""
        texts = [tool.get("description") for tool in result["tools"]]
        return bool(texts) and all(isinstance(text, str | None) for text in texts)

    def cases() -> Iterator[Case]:
        library = list(on_replies(lambda result: not undescribed(result), decided))
        yield from library[: len(["good", *WORSE])]
        tools = enumerate([*advertised(), "a fourth tool"])
        for text, (place, name) in product((..., "", None, "x"), tools):
            result = ask(described_as(place, text))
            has = "no description" if text is ... else f"the description {text!r}"
            yield Case(f"[{name} has {has}]", (result,), not undescribed(result), "")
        yield from library[len(["good", *WORSE]) :]

    return predicate(answer, cases())


def matrix_of(servers: list[str], held: dict[str, Function]) -> Grid:
    return {id: {name: holds(first_reply(id)) for name, holds in held.items()} for id in servers}


def build_matrix(answer: object) -> Outcome:
    pasted = checks(*FOUR) | {"scope-present": checks(*FOUR)["ttl-present"]}
    library = [server for server, _ in replies() if server in load().lies]
    grids = [
        (["short-ttl", *WORSE], checks(*FOUR)),
        (["good", "worse", "no-scope"], pasted),
        (["swap-two"], checks("catalog-order")),
        (library, checks("ttl-positive", "names-unique")),
    ]

    def cases() -> Iterator[Case]:
        for servers, held in grids:
            label = f"{count(len(servers), 'server')} and {count(len(held), 'check')}"
            yield Case(label, (held, servers), matrix_of(servers, held), "")

    for case, matrix in answers(answer, cases()):
        if not (isinstance(matrix, dict) and matrix.keys() == case.want.keys()):
            sentence = f"Return a dict with one key for each server: {listed(case.want)}."
            raise Rejected("wrong", sentence, f"got {shown(matrix)}")
        for server, row in case.want.items():
            if matrix[server] != row:
                evidence = f"wanted {row}\ngot    {shown(matrix[server])}"
                raise Rejected("wrong", f"The row for {server} differs.", evidence)
    return Outcome("right", f"Every cell agrees with a live server, on all {len(grids)} grids.")


def matrices() -> Iterator[Grid]:
    pairs = [" + ".join(pair) for pair in combinations(WORSE, 2)]
    for servers in (
        ["worse", "short-ttl", *WORSE],
        ["worse", "swap-two", "no-ttl"],
        [*WORSE[::-1], "worse", "good"],
        ["good", *pairs],
        [*pairs, "extra-tool", "swap-two", *WORSE],
        [],
    ):
        yield matrix_of(servers, checks(*FOUR))
    yield matrix_of(["good", "worse"], checks("ttl-present"))
    yield matrix_of(["ttl-zero", "worse", "duplicate-tool"], checks("names-unique", "ttl-positive"))


def find_evidence(answer: object) -> Outcome:
    def cases() -> Iterator[Case]:
        for matrix in matrices():
            broken = {id: [name for name in row if not row[name]] for id, row in matrix.items()}
            rows = "\n".join(f"{id} breaks {listed(names)}" for id, names in broken.items())
            for clause in next(iter(matrix.values()), FOUR):
                alone = [id for id in matrix if broken[id] == [clause]]
                yield Case(clause, (matrix, clause), alone or [None], rows or "(no rows)")

    for case, found in answers(answer, cases()):
        if found not in case.want:
            wanted = " or ".join(map(repr, case.want))
            evidence = f"wanted {wanted}\ngot    {shown(found)}\n{case.evidence}"
            raise Rejected("wrong", f"For {case.server}, in this matrix:", evidence)
    return Outcome("right", "It finds a server that breaks the clause alone, or says None.")
