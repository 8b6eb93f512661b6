"""Give a server that is still loading a moment to announce its catalog."""

import time
from collections.abc import Collection

from liarlab.contracts.server.observation import Walk
from liarlab.probe.listener import ChangeListener
from liarlab.probe.steps import walk
from liarlab.transports.listings import TOOLS

LOADING_S = 2


def lacks_some(walked: Walk, advertised: Collection[str]) -> bool:
    return not set(walked.names).issuperset(advertised)


def wait_for_catalog(
    listener: ChangeListener, label: str, advertised: Collection[str]
) -> list[Walk]:
    """List, and list again after each notification, until no advertised tool is missing.

    A server that loads in silence gets no second look: its clients would not take one either.
    """
    link = listener.link
    listener.listen_for([TOOLS])
    deadline = time.monotonic() + min(LOADING_S, link.timeout)
    walks = [walk(link, label)]  # it may have finished just before the listener opened
    while lacks_some(walks[-1], advertised) and time.monotonic() < deadline:
        if listener.wait_for(TOOLS, walks[-1].sent, deadline):
            walks.append(walk(link, label))
    return walks
