"""What a prober tells a lying server by variables, and what that says of its lies on stderr."""

import re
from collections.abc import Callable
from dataclasses import dataclass

LAUNCH = "LIARLAB_LAUNCH"  # counts restarts, from 0
CALLER = "LIARLAB_CALLER"  # who is asking, on stdio
# A lying server starts each of its remarks on stderr with this, so that an audit can repeat them.
NOTE = "liarlab lie: "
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
