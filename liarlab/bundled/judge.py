"""Judge one of the bundled servers: the step that the board, the checks and the matrix share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import ClassVar

from liarlab.bundled.role import Role, library
from liarlab.bundled.source import source
from liarlab.contracts.server.observation import Observation
from liarlab.contracts.server.survey import judge_survey
from liarlab.core.matrix import Row
from liarlab.core.verdict import Verdict
from liarlab.probe.experiments import survey
from liarlab.probe.run import Plan
from liarlab.probe.targets import Target
from liarlab.transports.link import Link
from liarlab.transports.listings import TOOLS


@dataclass(frozen=True)
class Warm:
    """A target whose every connection is a warm server with an empty memory."""

    stdio: ClassVar[bool] = True
    has_other: ClassVar[bool] = True
    role: Role

    @contextmanager
    def open(self, launch: int, *, other: bool = False) -> Iterator[Link]:
        role = self.role
        caller = "admin" if other else role.caller
        with source().playing(
            Role(role.ids, role.own, min(launch, 1), caller, role.change_file)
        ) as link:
            yield link


def flip_bundled(role: Role, clauses: Iterable[str], target: Target | None = None) -> Row:
    """Run the experiments that `clauses` need, on a warm server unless a target is given."""
    clauses = list(clauses)
    trigger = role.change_file.touch if any(lie.changes for lie in role.lies) else None
    plan = Plan((library().harmless, {}), trigger, read=(library().readable,))
    seen = survey(target or Warm(role), clauses, plan)
    return Row(tuple(role.lies), judge_survey(seen, role.contract, clauses), seen=seen)


def judge_bundled(
    role: Role, clauses: Iterable[str], target: Target | None = None
) -> tuple[Observation, dict[str, Verdict]]:
    """What was seen of tools/list, and each clause's verdict."""
    flip = flip_bundled(role, clauses, target)
    return flip.seen[TOOLS], flip.verdicts
