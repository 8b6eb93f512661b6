"""Write docs/clauses.md from the code: python tools/build_reference.py"""

from pathlib import Path

from liarlab.contracts.server.clause import STAMPED, ServerClause
from liarlab.contracts.server.clauses import CLAUSES
from liarlab.liar.library import load
from liarlab.liar.mutant import Lie
from liarlab.report.findings import WHOSE
from liarlab.transports.listings import LISTS, Listing

PAGE = Path(__file__).resolve().parent.parent / "docs" / "clauses.md"
TEXT = """\
<!-- Written by tools/build_reference.py. Edit that, the clauses or the mutants. -->
# Clauses, mutants and twins

The protocol is MCP 2026-07-28. Each clause has one of three verdicts.

| verdict | in the lessons | meaning |
|---|---|---|
| `pass` | keeps, `True` | An observation that could have failed did not. |
| `fail` | breaks, `False` | It did. |
| `unproven` | can't tell, `None` | There was no such observation. The reason is given. |

A probe that crashes or times out is an error, never a verdict. A clause is unproven when one that
it rests on does not pass, which is why each mutant fails one clause alone.

{rules}

The spec allows `ttlMs: 0`, any fixed order, and a change inside a TTL. It allows `private` too,
unless another page of the same list says `public`: that breaks a MUST.

## Clauses

A bare id is about `tools/list`. Where a clause covers another method, its id there is
`CLAUSE@METHOD`, as in `ttl-present@prompts/list`. The four *lists* are those of tools, prompts,
resources and templates; *all six* adds `resources/read` and `server/discover`. A client has
[clauses of its own](clients.md#clauses).

{clauses}

`ttl-kept` and `change-announced` pass only when a change was seen and was handled honestly. A
change counts as early only if the reply that shows it came before the earlier request was *sent*
plus its TTL. A notification is allowed one second. On `resources/read`, the promise is the
capability `resources.subscribe`, and the notification must name the resource or a part of it.

## Mutants

They are in [servers/mutants.py](../servers/mutants.py), and combine in this order. *Worse* is
{worse}. `no-ttl@resources/read` tells the same lie of another method.

{mutants}

## Twins

They are in [servers/twins.py](../servers/twins.py), and break nothing that they advertise.

{twins}
"""


def table(*rows: list[str]) -> str:
    lines = [rows[0], ["---"] * len(rows[0]), *rows[1:]]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def code(*ids: str | None) -> str:
    return ", ".join(f"`{id}`" for id in ids if id)


def about(lie: Lie) -> list[str]:
    return [code(lie.id), lie.sentence, code(lie.base)]


def methods(covered: tuple[Listing, ...]) -> str:
    if covered == STAMPED:
        return "all six"
    if set(LISTS) <= set(covered):
        return ", ".join(["lists", *(code(each.method) for each in covered if each not in LISTS)])
    return code(*(each.method for each in covered))


def rules(clause: ServerClause) -> str:
    others = [f"{each['rule']} on `{method}`" for method, each in clause.on_method.items()]
    return "; ".join([clause.rule, *others])


def page() -> str:
    lies = load().lies.values()
    clauses = [
        [
            code(id),
            rules(clause),
            clause.claim,
            methods(clause.methods),
            code(*(ground.id for ground in clause.rests_on)),
            clause.limit,
        ]
        for id, clause in CLAUSES.items()
    ]
    return TEXT.format(
        rules=table(["rule", "whose it is"], *map(list, WHOSE.items())),
        clauses=table(
            ["clause", "rule", "claim", "methods", "rests on", "a pass does not prove"], *clauses
        ),
        worse=code(*load().worse),
        mutants=table(
            ["mutant", "its lie", "starts from", "breaks"],
            *([*about(lie), code(lie.breaks)] for lie in lies if lie.breaks),
        ),
        twins=table(
            ["twin", "its difference", "starts from"],
            *(about(lie) for lie in lies if not lie.breaks),
        ),
    )


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
