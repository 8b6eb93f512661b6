"""The lists that `stronger-suite` decides: the stock server's own, edited on its way to a suite."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice

from liarlab.bundled.neighbours import steps
from liarlab.bundled.neighbours.one_reply import restamp, taking
from liarlab.bundled.scratch import MAIN, Scratch
from liarlab.core.mutant import Mutant
from liarlab.lessons.notes.stock import SERVER_FILE, TOOLS, stock_source
from liarlab.liar.choice import UNNAMED
from liarlab.liar.library import load
from liarlab.probe.connect import connect
from liarlab.probe.connection import Connection
from liarlab.transports.frames import Json

ListEdit = Callable[[Json], object]
NAMED_LIES = "missing-tool", "reversed", "duplicate-tool", "no-scope", "ttl-string"
# One process serves every case. A suite may add a note, so the next case must start with none.
FORGET = """
@server.prompt()
def forget() -> str:
    notes.clear()
    return ""
"""


def variants() -> Iterator[Mutant[ListEdit]]:
    """The most familiar come first."""
    yield Mutant("the server as it is", "", None, lambda _: None)
    for lie in map(load().find, ["extra-fields", *NAMED_LIES, "extra-tool"]):
        yield Mutant(lie.id, f"{lie.id}: {lie.sentence}", lie.breaks, lie)
    yield Mutant("a twin that adds other fields", "", None, add_other_fields)
    renamed = islice(steps.renamings("lengthens", "{}_v2".format), len(TOOLS))
    picked = (steps.picked(*places) for places in ((1,), (0,), (0, 0, 1), (0, 1, 1)))
    for step in (*picked, *renamed):
        yield Mutant(f"a server that {step.words}", "", UNNAMED, taking(step))
    for ttl in ("60000", ""):
        stamp = partial(restamp, "ttlMs", ttl)
        yield Mutant(f'a list stamped ttlMs: "{ttl}"', "", "ttl-valid", stamp)
    # A suite that counts its calls, and not what it is sent, is out of step by now.
    yield Mutant("the server as it is, once more", "", None, lambda _: None)


def add_other_fields(result: Json) -> None:
    result.update(region="north", shard=2)
    for tool in result["tools"]:
        tool["annotations"] = {"openWorldHint": False}


class Edited(Connection):
    """A connection to the live server, with no notes in it, whose every list is edited."""

    def __init__(self, server: Connection, edit: ListEdit) -> None:
        super().__init__()
        self._link, self._edit = server._link, edit  # type: ignore[method-assign]
        server.request("prompts/get", {"name": "forget"})

    def request(self, method: str, params: Json | None = None) -> Json:
        result = super().request(method, params)
        if method == "tools/list":
            self._edit(result)
        return result


@contextmanager
def stock_server() -> Iterator[Connection]:
    source = stock_source().replace(MAIN, FORGET + MAIN)
    with connect([sys.executable, Scratch().write(SERVER_FILE, source)]) as server:
        yield server
