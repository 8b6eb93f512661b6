"""The file of accepted misses. Each line has one part's ids, and perhaps `# a reason`.

GET /books/{id} 200 /created changed,dropped  # a clock, and no promise
"""

import re
from collections.abc import Collection
from pathlib import Path

from liarlab.errors import LabError
from liarlab.scoring.derived import CHANGES

DEFAULT_FILE = "liarlab-accepted.txt"
OPENING = [
    "# Lies that the tests may miss. `liarlab score` fails on any other miss.",
    "# Give the reason after the #. To make a part a promise, delete its line.",
]


def lines_of(file: Path) -> list[str]:
    try:
        return file.read_text(encoding="utf-8-sig").splitlines()
    except FileNotFoundError:
        return OPENING
    except UnicodeDecodeError:
        raise LabError(f"{file} is not UTF-8. Save it as UTF-8.") from None


def ids_on(line: str) -> list[str]:
    *part, changes = re.sub(r"\s*,\s*(?=[\w, -]*$)", ",", line.partition("#")[0]).split() or [""]
    return [" ".join([*part, change]) for change in changes.split(",") if change]


def line_for(ids: list[str], reason: str) -> str:
    changes = [id.rpartition(" ")[2] for id in ids[1:]]
    return f"{','.join([ids[0], *changes])}  #{reason}"


def read(file: Path) -> dict[str, str]:
    """Each id, with its reason."""
    return {id: line.partition("#")[2].strip() for line in lines_of(file) for id in ids_on(line)}


def refuse_stray_text(file: Path, own_ids: Collection[str]) -> None:
    """A reason with no # would be read as an outdated id, and the next --accept would delete it."""
    for number, line in enumerate(lines_of(file), 1):
        for id in ids_on(line):
            if " " in id and id.rpartition(" ")[2] not in CHANGES and id not in own_ids:
                problem = f"an id ends with one of {', '.join(CHANGES)}. Put # before a reason."
                raise LabError(f"{file}, line {number}: {problem}")


def write(file: Path, missed: list[str], outdated: Collection[str]) -> None:
    """Add the new misses, and take out the outdated ones. Reasons and comments stay."""
    lines, known, new = [], read(file), dict[str, list[str]]()
    for line in lines_of(file):
        if (kept := [id for id in ids_on(line) if id not in outdated]) == ids_on(line):
            lines.append(line)
        elif kept:
            lines.append(line_for(kept, line.partition("#")[2]))
    for id in missed:
        if id not in known:
            new.setdefault(id.rpartition(" ")[0] or id, []).append(id)
    lines += [line_for(ids, "") for ids in new.values()]
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("\n".join([*lines, ""]), encoding="utf-8")
