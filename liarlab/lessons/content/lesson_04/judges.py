"""The judges of lesson 4: the matrix."""

from collections.abc import Iterator
from itertools import combinations

from liarlab.lessons.checking.cases import checks
from liarlab.lessons.checking.checker import Case, Function, Outcome, Rejected, answers, shown
from liarlab.lessons.checking.family import FOUR, WORSE, first_reply, replies
from liarlab.liar.library import load
from liarlab.text import count, listed

Matrix = dict[str, dict[str, bool]]


def matrix_of(servers: list[str], held: dict[str, Function]) -> Matrix:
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


def matrices() -> Iterator[Matrix]:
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
