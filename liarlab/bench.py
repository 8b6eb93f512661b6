"""Judge one of the bundled servers: the step that the board, the checks and the matrix share."""

from collections.abc import Iterable

from liarlab.clauses import Finding, judge
from liarlab.experiments import Plan, observe
from liarlab.liar.serve import CALLER
from liarlab.observation import Observation
from liarlab.pool import Role, Warm, bundled, library
from liarlab.targets import Launched, Target


def launched(role: Role) -> Launched:
    """The same server, from its own command line, in new processes."""
    flags = [word for id in role.ids for word in ("--mutant", id)]
    lying = bundled("lying.py", *flags, "--change-file", str(role.change_file))
    return Launched(bundled("good.py") if role.ids == ("good",) else lying, {CALLER: "admin"})


def examine(
    role: Role, clauses: Iterable[str], *, fresh: bool = False
) -> tuple[Observation, dict[str, Finding]]:
    clauses = list(clauses)
    target: Target = launched(role) if fresh else Warm(role)
    trigger = role.change_file.touch if any(lie.changes for lie in role.lies) else None
    seen = observe(target, clauses, Plan((library().harmless, {}), trigger))
    return seen, judge(seen, role.contract, clauses)
