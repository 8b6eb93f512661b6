"""The contrast test: the good server keeps the one-list clauses, and worse breaks its four."""

import sys
from dataclasses import dataclass

from liarlab.bundled.role import script_command
from liarlab.contracts.server.clauses import CLAUSES, ONE_LIST
from liarlab.contracts.server.observation import Walk
from liarlab.errors import ProbeError
from liarlab.liar.library import load
from liarlab.probe.experiments import observe
from liarlab.probe.launched import Launched
from liarlab.probe.run import Plan
from liarlab.transports.command import argv_of

FAULT = {"fail": "breaks", "unproven": "does not prove"}


@dataclass(frozen=True)
class Contrast:
    lists: dict[str, Walk]
    live: list[str]
    problems: list[str]


def command_for(given: str | None, script: str) -> list[str]:
    if given is None:
        return script_command(script)
    program, *rest = argv_of(given)
    # These servers need the course's packages, whether or not its venv is activated.
    return [sys.executable if program in ("python", "python3") else program, *rest]


def run(good: str | None, worse: str | None) -> Contrast:
    library = load()
    commands = {"good": command_for(good, "good.py"), "worse": command_for(worse, "lying.py")}
    seen = {}
    for name, argv in commands.items():
        try:
            seen[name] = observe(Launched(argv), ONE_LIST, Plan())
        except ProbeError as error:
            raise ProbeError(f"Could not probe {name}. {error}") from None
    lies = [
        clause.id for clause in CLAUSES.select(str(library.find(id).breaks) for id in library.worse)
    ]
    problems = [
        f"the good server {FAULT[f.state]} {id}. {f.evidence}"
        for id, f in CLAUSES.judge(ONE_LIST, seen["good"], library.advertised).items()
        if f.state != "pass"
    ]
    told = CLAUSES.judge(lies, seen["worse"], library.advertised)
    live = [id for id in lies if told[id].state == "fail"]
    problems += [
        f"worse no longer breaks {id}, so nothing shows that its check can fail."
        for id in lies
        if id not in live
    ]
    return Contrast({name: each.first for name, each in seen.items()}, live, problems)
