"""What a clause can say of an observation: its verdict, with the evidence."""

from dataclasses import dataclass
from typing import Any, Literal

State = Literal["pass", "fail", "unproven", "crashed"]
Frame = tuple[str, Any]  # where it was seen, and the part of it that matters


@dataclass(frozen=True)
class Verdict:
    state: State
    evidence: str
    frames: tuple[Frame, ...] = ()  # those that convict
    # What a pass leaves open, or what would prove an unproven clause. It may name an input that
    # the user can give, as `{change}`: a report spells that as a flag or as a Python argument.
    not_proved: str = ""

    def __bool__(self) -> bool:
        return self.state == "pass"

    @property
    def holds(self) -> bool | None:
        """What a check should say of the same subject. None is "can't tell"."""
        return {"pass": True, "fail": False}.get(self.state)


class Unproven(Exception):
    """Raised with what is missing, and what would prove the clause."""


def kept(evidence: str) -> Verdict:
    return Verdict("pass", evidence)


def broken(evidence: str, *frames: Frame) -> Verdict:
    return Verdict("fail", evidence, frames)
