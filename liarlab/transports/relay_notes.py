"""What a lying server says of its lies on stderr, so that whoever probes it can repeat that."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from liarlab.transports.environment import NOTE

PURPOSE = "The mutant {lie} is on, to break {clause}."
# For each URL that `lie()` has given in this process, what its front has written on stderr.
FRONTS: dict[str, Callable[[], str]] = {}


@dataclass(frozen=True)
class RelayNotes:
    breaks: dict[str, str]  # each mutant that is on, and that no remark excuses: its clause
    remarks: list[str]  # whole lines, such as "liarlab lie: reversed cannot apply: …"


def relay_notes(stderr: str) -> RelayNotes:
    """Empty for any server but a lying one."""
    breaks, remarks = {}, []
    for line in stderr.splitlines():
        if found := re.fullmatch(PURPOSE.format(lie=r"(\S+)", clause=r"(\S+)"), line):
            breaks[found[1]] = found[2]
        elif line.startswith(NOTE):
            remarks.append(line)
            breaks.pop(line.removeprefix(NOTE).partition(" ")[0], None)
    return RelayNotes(breaks, remarks)


def front_stderr(url: str) -> str:
    """Empty unless `lie()` gave this URL."""
    return FRONTS[url]() if url in FRONTS else ""
