"""Lessons 3 to 5: one predicate per clause, the matrix, and values that are present but wrong."""

import inspect
from collections.abc import Iterator
from functools import partial

from liarlab.clauses import CLAUSES
from liarlab.exercises.cases import FOUR, WORSE, broken, on_results, sent, verdicts
from liarlab.exercises.checker import (
    Case,
    Function,
    Outcome,
    answers,
    attempt,
    exercise,
    predicate,
    reader,
    shown,
    written,
)
from liarlab.liar.library import load
from liarlab.liar.lies import Lie, Wire
from liarlab.live import ask
from liarlab.observation import Observation, Walk
from liarlab.pool import Role
from liarlab.text import as_json
from liarlab.wire.frames import Json, dig

HONEST = "good", "short-ttl", "extra-fields"


def keeps(clause: str, result: Json) -> bool:
    seen = Observation((Walk("list 1", (result,)),))
    return CLAUSES[clause].judge(seen, load().advertised).verdict != "fail"


def checks(*clauses: str) -> dict[str, Function]:
    return {clause: partial(keeps, clause) for clause in clauses}


@exercise(3, extra=True)
def ttl_present(answer: object) -> Outcome:
    return predicate(
        answer, on_results("ttl-present", *HONEST, "no-scope", "ttl-zero", "no-ttl", "worse")
    )


@exercise(3, extra=True)
def scope_present(answer: object) -> Outcome:
    servers = *HONEST, "no-ttl", "scope-private", "no-scope", "worse"
    return predicate(answer, on_results("scope-present", *servers))


@exercise(3)
def catalog_names(answer: object) -> Outcome:
    servers = *HONEST, "reversed", "no-ttl", "missing-tool", "extra-tool", "renamed-tool"
    return predicate(answer, on_results("catalog-names", *servers))


@exercise(3)
def catalog_order(answer: object) -> Outcome:
    kept = *HONEST, "missing-tool", "missing-first", "extra-tool"
    return predicate(answer, on_results("catalog-order", *kept, "reversed", "swap-two", "worse"))


@exercise(3)
def contrast_test(answer: object) -> Outcome:
    mended = [[lie for lie in WORSE if lie != gone] for gone in WORSE]
    pairs = [("good", WORSE, FOUR), *(("good", lies, FOUR) for lies in mended)]
    pairs += [("swap-two", WORSE, FOUR), ("good", WORSE[:2], FOUR[:2]), ("good", WORSE[2:], FOUR)]

    def cases() -> Iterator[Case]:
        for good, lies, clauses in pairs:
            liar = " + ".join(lies)
            told = broken(liar, clauses)
            wrong = broken(good, clauses) + [clause for clause in clauses if clause not in told]
            label = f"{good} against {liar}, with {len(clauses)} checks"
            yield Case(label, (checks(*clauses), ask(good), ask(*lies)), (clauses, wrong), "")

    for case, line in answers(answer, cases()):
        clauses, wrong = case.want
        got = f"{case.server}\ngot {shown(line)}"
        if not isinstance(line, str):
            raise Outcome("wrong", 'Return a line of text that starts with "OK" or "FAILED".', got)
        ok = line.strip().upper().startswith("OK")
        if ok and wrong:
            raise Outcome("missed", f"It says OK, though {wrong[0]} is in trouble.", got)
        if not (ok or wrong):
            raise Outcome("false alarm", "Nothing is wrong here, so it must start with OK.", got)
        if [clause for clause in FOUR if clause in line] != (wrong or clauses):
            raise Outcome("wrong", f"The line must name just: {', '.join(wrong or clauses)}.", got)
    return Outcome("caught", "It names each lie that dies, and a good server that goes bad.")


def matrix_of(servers: list[str], clauses: list[str]) -> dict[str, dict[str, bool]]:
    rows = {server: verdicts(server, clauses) for server in servers}
    return {s: {c: row[c] != "fail" for c in clauses} for s, row in rows.items()}


@exercise(4)
def build_matrix(answer: object) -> Outcome:
    grids = [(["short-ttl", *WORSE], FOUR), (["swap-two", "worse"], FOUR[2:])]

    def cases() -> Iterator[Case]:
        for servers, clauses in grids:
            label = f"{len(servers)} servers and {len(clauses)} checks"
            yield Case(label, (checks(*clauses), servers), matrix_of(servers, clauses), "")

    for case, matrix in answers(answer, cases()):
        if not (isinstance(matrix, dict) and matrix.keys() == case.want.keys()):
            sentence = f"Return a dict with one key for each server: {', '.join(case.want)}."
            raise Outcome("wrong", sentence, f"got {shown(matrix)}")
        for server, row in case.want.items():
            if matrix[server] != row:
                evidence = f"wanted {row}\ngot    {shown(matrix[server])}"
                raise Outcome("wrong", f"The row for {server} differs.", evidence)
    return Outcome("right", "Every cell agrees with a live server, on both grids.")


@exercise(4, extra=True)
def find_evidence(answer: object) -> Outcome:
    def cases() -> Iterator[Case]:
        for servers in (["worse", "short-ttl", *WORSE], ["worse", "swap-two", "no-ttl"]):
            matrix = matrix_of(servers, FOUR)
            for clause in FOUR:
                alone = [
                    s for s, row in matrix.items() if [c for c in row if not row[c]] == [clause]
                ]
                label = f"{clause}, in the matrix of {', '.join(servers)}"
                yield Case(label, (matrix, clause), next(iter(alone), None), "")

    return reader(answer, cases())


def rewrites(honest: Json, told: Json) -> bool:
    """Some part of a definition is changed or gone. A field that is only added harms nobody."""
    pairs = zip(honest["tools"], Walk("", (told,)).tools, strict=False)
    return any(dig(new, key) != old[key] for old, new in pairs for key in old)


@exercise(5)
def own_lie(answer: object) -> Outcome:
    edit = written(answer.edit if isinstance(answer, Lie) else answer)
    role = Role.of([answer if isinstance(answer, Lie) else edit])
    honest = ask("good")
    # Here first, where a crash can be traced to their line.
    attempt(edit, "good", *(honest, Wire())[: max(1, len(inspect.signature(edit).parameters))])
    told = ask(role.own[0])
    breaks = broken(role, list(CLAUSES))
    if caught := [clause for clause in FOUR if clause in breaks]:
        raise Outcome("wrong", f"{caught[0]} catches that one. Be subtler.", sent(told))
    if not breaks and as_json(told) == as_json(honest):
        raise Outcome("wrong", "The reply is the good server's. Change something in `result`.")
    if not breaks and rewrites(honest, told):
        sentence = "All four let it through, and so does every clause of ours: a new one is due."
        return Outcome("right", sentence, "No clause compares a definition with a contract.")
    if not breaks:
        sentence = "That is a twin, not a liar: it differs, and breaks no clause."
        raise Outcome("wrong", sentence, sent(told))
    rules = ", ".join(f"{clause} ({CLAUSES[clause].rule})" for clause in breaks)
    return Outcome("right", f"All four checks let it through, yet it breaks {rules}.", sent(told))


@exercise(5)
def ttl_valid(answer: object) -> Outcome:
    lies = "ttl-negative", "ttl-string", "ttl-bool", "ttl-fraction", "ttl-null"
    return predicate(answer, on_results("ttl-valid", *HONEST, "ttl-zero", *lies, "no-ttl"))


@exercise(5)
def scope_valid(answer: object) -> Outcome:
    lies = "scope-capitalised", "scope-empty", "scope-shared"
    return predicate(answer, on_results("scope-valid", *HONEST, "scope-private", *lies, "no-scope"))


@exercise(5)
def ttl_positive(answer: object) -> Outcome:
    servers = *HONEST, "one-ms-ttl", "ttl-zero", "no-ttl", "ttl-string", "ttl-negative"
    return predicate(answer, on_results("ttl-positive", *servers))


@exercise(5, extra=True)
def names_unique(answer: object) -> Outcome:
    servers = (
        *HONEST,
        "missing-tool",
        "extra-tool",
        "duplicate-tool",
        "missing-tool + duplicate-tool",
    )
    return predicate(answer, on_results("names-unique", *servers))
