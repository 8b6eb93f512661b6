"""`liarlab smoke`: the contrast test."""

import click

from liarlab.bundled import smoke
from liarlab.cli.parsing import LabCommand
from liarlab.cli.terminal import conclude, say
from liarlab.text import as_json, clip, listed


@click.command(cls=LabCommand)
@click.option("--good", metavar='"CMD"', help="The honest server. Default: servers/good.py.")
@click.option(
    "--worse", metavar='"CMD"', help="The server with four lies. Default: servers/lying.py."
)
def command(good: str | None, worse: str | None) -> int:
    """Check that the good server passes and the lying one fails."""
    contrast = smoke.run(good, worse)
    for name, walk in contrast.lists.items():
        page = walk.pages[0] if walk.pages else {}
        stamps = [
            f"{stamp}={as_json(page[stamp]) if stamp in page else '(missing)'}"
            for stamp in ("ttlMs", "cacheScope")
        ]
        say(clip(f"{name:6} names=[{listed(walk.names)}]  {'  '.join(stamps)}", 400))
    live = ", ".join(contrast.live)
    return conclude(
        contrast.problems, f"good passes every one-list clause, and worse breaks {live}."
    )
