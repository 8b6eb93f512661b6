"""What a shop sends and which promises it breaks, whatever a learner's mutant has done to it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from liarlab.contracts.shop import inherited
from liarlab.contracts.shop.client import client
from liarlab.contracts.shop.promises import PROMISES, broken
from liarlab.contracts.shop.unseen import REAL, Variant
from liarlab.contracts.shop.visit import lines, visit
from liarlab.errors import ProbeError
from liarlab.lessons.shop.runs import Watched, crash_of
from liarlab.lessons.widgets.replies import diff_lines
from liarlab.text import printable

LEGEND = "  - is what the real shop sent, and + is what this one sent."


@dataclass(frozen=True)
class Tour:
    lines: list[tuple[str, str]] = field(default_factory=list)
    broken: list[str] = field(default_factory=list)
    trouble: str = ""  # why it could not be finished


def tour(variant: Variant = REAL, mutants: Sequence[Watched] = ()) -> Tour:
    try:
        seen = visit(client(variant, mutants))
        return Tour([*lines(seen)], broken(seen))
    except ProbeError:
        raise
    except Exception as error:
        if crash := crash_of(mutants):
            return Tour(trouble=f"It raises {crash.what}")
        why = printable(f"{type(error).__name__}: {error}")
        return Tour(trouble=f"Its replies no longer have the README's shape ({why}).")


def differences(seen: Tour, about: str | None = None) -> list[str]:
    """The lines that differ from the real shop's: all, or those about one promise."""

    def shown(each: Tour) -> list[str]:
        topics = PROMISES[about].topics if about else None
        return [printable(line) for topic, line in each.lines if not topics or topic in topics]

    return [line for line in diff_lines(shown(tour()), shown(seen)) if line[0] != " "]


def inherited_suite(mutants: Sequence[Watched]) -> dict[str, str]:
    """Each of the team's tests, and whether it passed, failed or crashed."""

    def result(name: str) -> str:
        try:
            getattr(inherited, name)(client(mutants=mutants))
        except ProbeError:
            raise
        except Exception as error:
            return "failed" if isinstance(error, AssertionError) else "crashed"
        return "passed"

    return {name: result(name) for name in vars(inherited) if name.startswith("test_")}
