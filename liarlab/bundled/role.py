"""Which server a warm process is to play: some mutants and twins, in front of the good server."""

import sys
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from liarlab.contracts.server.clause import Advertised
from liarlab.liar.choice import own_lie
from liarlab.liar.library import Library, load
from liarlab.liar.mutant import Lie
from liarlab.paths import SERVERS, new_path

UNSEEN = Path(__file__).with_name("unseen.py")
IdOrLie = str | Callable[..., Any]  # an id, or the learner's own function


@cache
def library() -> Library:
    """The bundled lies, and those that only the exercise checks use."""
    return load().with_file(UNSEEN)


def script_command(script: str, *flags: str, folder: Path = SERVERS) -> list[str]:
    return [sys.executable, str(folder / script), *flags]


@dataclass(frozen=True)
class Role:
    """One server for a warm process to play. The process keeps its memory under `name`."""

    ids: tuple[str, ...] = ()
    own: tuple[Lie, ...] = ()
    launch: int = 0
    caller: str = "guest"
    change_file: Path = field(default_factory=new_path)
    name: str = field(default_factory=lambda: uuid.uuid4().hex)

    @staticmethod
    def of(choices: Sequence[IdOrLie]) -> "Role":
        ids, own = [], []
        for choice in choices:
            if isinstance(choice, str):
                if choice not in library().lies:
                    load().resolve([choice])  # the error lists only the ids that are no secret
                ids.append(choice)
            else:
                own.append(lie := own_lie(choice))
                ids += [lie.base] if lie.base else []
        return Role(tuple(ids), tuple(own))

    @property
    def process(self) -> int:
        """Which warm process plays it. Restarts take turns in two, and never get the first."""
        return self.launch and 2 - self.launch % 2

    @property
    def label(self) -> str:
        return " + ".join([*self.ids, *(lie.id for lie in self.own)]) or "good"

    @property
    def lies(self) -> list[Lie]:
        return [*library().resolve(self.ids), *self.own]

    @property
    def contract(self) -> Advertised:
        return library().contract(self.lies)
