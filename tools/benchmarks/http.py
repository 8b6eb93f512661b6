"""An audit over HTTP, against a server launch."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial

import liarlab as lab
from liarlab.bundled.role import script_command
from liarlab.liar.launch import url_of
from liarlab.transports.stdio import StdioLink
from tools.benchmarks import LIARLAB, launch_seconds, output, seconds


def run() -> Iterator[str]:
    launch = launch_seconds()
    with closing(StdioLink(script_command("good.py", "--http", "0"))) as server:
        options = ["--tools", ",".join(lab.advertised()), "--cacheable", "--call", "health"]
        audit = seconds(partial(output, *LIARLAB, "audit", *options, "--url", url_of(server)))
    yield (
        f"the audit command over HTTP: {audit:.2f} s against a launch of {launch:.2f} s, "
        f"{audit / launch:.1f}× (target: 2× at most)"
    )
