"""Every clause against the good server, each twin and each mutant."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from liarlab.bench import examine
from liarlab.clauses import CLAUSES, Verdict
from liarlab.errors import ProbeError
from liarlab.liar.library import load
from liarlab.pool import Role
from liarlab.text import listed


@dataclass(frozen=True)
class Row:
    kind: Literal["good", "twin", "mutant"]
    breaks: str | None
    verdicts: dict[str, Verdict]

    @property
    def failed(self) -> list[str]:
        return [id for id, verdict in self.verdicts.items() if verdict == "fail"]


def server_ids() -> list[str]:
    lies = load().lies
    place = {clause: place for place, clause in enumerate([None, *CLAUSES])}
    return ["good", *sorted(lies, key=lambda id: place.get(lies[id].breaks, len(place)))]


def run(fresh: bool, step: Callable[[str], None] = lambda _: None) -> dict[str, Row]:
    rows = {}
    for id in server_ids():
        step(id)
        try:
            # A warm process has a relay in front. The good server is judged with none.
            _, findings = examine(Role((id,)), CLAUSES, fresh=fresh or id == "good")
        except ProbeError as error:
            raise ProbeError(f"{id} could not be probed. {error}") from None
        verdicts = {clause: finding.verdict for clause, finding in findings.items()}
        breaks = None if id == "good" else load().lies[id].breaks
        rows[id] = Row("good" if id == "good" else "mutant" if breaks else "twin", breaks, verdicts)
    return rows


def problems(rows: dict[str, Row]) -> list[str]:
    found = []
    for id, row in rows.items():
        if row.breaks and row.breaks not in row.failed:
            found.append(f"{id} went uncaught: it does not fail {row.breaks}.")
        if others := [clause for clause in row.failed if clause != row.breaks]:
            who = "also fails" if row.breaks else "is honest, yet fails"
            found.append(f"{id} {who} {listed(others, len(others))}.")
    for clause in CLAUSES:
        if not any(row.breaks == clause for row in rows.values()):
            found.append(f"{clause} has no mutant.")
        if not any(row.verdicts[clause] == "pass" for row in rows.values() if not row.breaks):
            found.append(f"{clause} passes on no honest server.")
    return found
