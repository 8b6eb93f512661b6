"""A learner's progress as one small file, which they may give to an instructor."""

import json
import re
from pathlib import Path

from liarlab.display.view import View
from liarlab.errors import LabError
from liarlab.lessons.checking.record import ANSWERS, RECORD, TRIES, lines_of
from liarlab.lessons.download import download
from liarlab.text import count

Entries = dict[str, list[str]]  # the lines of each file of a progress folder, by its name
KEY = "liarlab-progress"
PREFIX = "liarlab-"
LARGEST = 1_000_000  # bytes. A whole course's is a few thousand.


def entries_in(folder: Path) -> Entries:
    files = (each for each in sorted(folder.iterdir()) if each.suffix in ("", TRIES, ANSWERS))
    return {each.name: lines_of(each) if each.suffix else [] for each in files}


def hand_in(name: str) -> View:
    """Offer your ticks, tries and answers as a download. It sends nothing, and holds no code."""
    if not (name := re.sub(r"\W+", "-", str(name)).strip("-")[:40]):
        return View("○ Not yet. Put a name or a nickname between the quotes, and run it again.")
    entries: Entries = {id: [] for id in sorted(RECORD.solved())}
    if RECORD.folder and RECORD.folder.is_dir():
        entries |= entries_in(RECORD.folder)
    name, text = f"{PREFIX}{name}.json", json.dumps({KEY: entries}, ensure_ascii=False)
    answers = count(sum(file.endswith(ANSWERS) for file in entries), "answer")
    said = (
        f"This file has {count(len(RECORD.solved()), 'tick')} and {answers}, your tries, and none "
        f"of your code. If you do more, run this cell again before you download. {RECORD.trouble}"
    )
    return View(f"{name}:\n{text}", download(said, name, text))


def read_handed_in(file: Path) -> Entries:
    """Anyone may have written it. Its reader must take from it only words that it knows."""
    with file.open("rb") as stream:
        content = stream.read(LARGEST)
    try:
        entries: Entries = json.loads(content)[KEY]
        if all(type(x) is list and all(type(y) is str for y in x) for x in entries.values()):
            return entries
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        pass
    raise LabError("it is not a file that lab.hand_in made")
