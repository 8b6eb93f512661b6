"""Keep a learner's progress in the browser's own store, which scripts/python.js opens."""

from contextlib import suppress
from importlib import import_module
from pathlib import Path

from liarlab.lessons.checking.record import FOLDER, RECORD, solved_in

# Where a site that is served over HTTPS once kept it.
AMONG_THE_FILES = Path("/drive/notebooks", FOLDER)
# Over plain HTTP a kernel cannot tell which notebook it runs, so a solved one has to say.
EARN_NO_TICKS = """\
from liarlab.lessons.checking.record import RECORD

RECORD.folder = None  # these answers are ours, so they earn you no ticks

"""


def keep_progress_in_the_browser() -> None:
    store = import_module("browser_progress")
    RECORD.folder, RECORD.on_append = Path(store.folder), store.append
    with suppress(OSError):
        for id in solved_in(AMONG_THE_FILES) - solved_in(RECORD.folder):
            RECORD.add(id)
