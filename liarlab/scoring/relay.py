"""The relay that `score` puts before an MCP server: python -m liarlab.scoring.relay ORDER_FILE

The command is the same on every run, so a test cannot tell from it whether a lie is on.
"""

import json
import sys
from collections.abc import Collection
from pathlib import Path

from liarlab.errors import LabError
from liarlab.liar.choice import UNNAMED
from liarlab.liar.mutant import Lie, Wire
from liarlab.liar.serve import serve_foreign
from liarlab.scoring.derived import Derived, told_in
from liarlab.scoring.replies import Sighting
from liarlab.transports.frames import Json

DERIVED = "derived"


def for_the_relay(lies: Collection[Derived]) -> Lie:
    def edit(result: Json, wire: Wire) -> Json | None:
        request = {"method": wire.method, "params": wire.params, "client": ""}
        told = told_in(Sighting("", request, {"result": result}), lies, ())
        return told and told["result"]

    return Lie(DERIVED, "Derived from the replies.", UNNAMED, {"called": edit, "page": edit})


if __name__ == "__main__":
    order = json.loads(Path(sys.argv[1]).read_bytes())
    files, journal = list(map(Path, order["files"])), Path(order["journal"])
    try:
        sys.exit(serve_foreign(order["server"], [order["id"]], files, None, order["port"], journal))
    except LabError as error:
        sys.exit(f"liarlab: {error}")
