"""The lying server: good.py behind a relay that edits its replies. For teaching only.

    python servers/lying.py                   # worse: four lies at once
    python servers/lying.py --mutant no-ttl   # one lie, from mutants.py
    python servers/lying.py --twin paged      # no lie, only a difference, from twins.py

It has no catalog of its own, so it cannot fall behind when the good server grows.
"""

import json
from pathlib import Path
from typing import Any

from liarlab import Wire, serve_lies, twin


@twin(on="called")
def labelled(result: dict[str, Any], wire: Wire) -> None:
    """Owns up in `health`, so that nobody takes it for a real server."""
    if wire.params.get("name") == "health" and "structuredContent" in result:
        report = result["structuredContent"]
        report.update(tier="LYING-DEMO", warning="This server lies on purpose. Do not deploy it.")
        result["content"] = [{"type": "text", "text": json.dumps(report)}]


if __name__ == "__main__":
    raise SystemExit(serve_lies(Path(__file__).parent, always=labelled))
