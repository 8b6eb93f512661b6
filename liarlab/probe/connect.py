"""Open a connection to anyone's server."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager

from liarlab.errors import LabError, interruptible
from liarlab.probe import arguments
from liarlab.probe.connection import Connection
from liarlab.probe.targets import Remote, closing
from liarlab.text import printable, scrubber
from liarlab.transports.command import Command, argv_of, secrets_of_command
from liarlab.transports.frames import Json
from liarlab.transports.greeting import open_and_greet
from liarlab.transports.link import Link
from liarlab.transports.relay_notes import front_stderr, relay_notes
from liarlab.transports.stdio import StdioLink
from liarlab.transports.url import is_url, not_a_url, secrets_of_url


@contextmanager
def connect(
    command: Command | None = None,
    *,
    url: str | None = None,
    headers: Mapping[str, str] | None = None,
    timeout: float = 30,
) -> Iterator[Connection]:
    """Talk to the server that `command` starts, or the one at `url`, for a `with` block."""
    server = command if url is None else url if command is None else None
    if server is None:
        raise LabError("Name one server: a command, or url=URL.")
    if url is not None and not is_url(url):
        raise not_a_url()
    with greeted(server, headers, timeout) as (link, _):
        yield Connection(link)


@contextmanager
def opened(
    server: Command, headers: Mapping[str, str] | None = None, timeout: float = 30
) -> Iterator[Link]:
    """A connection on which nothing has been said yet."""
    headers = arguments.headers(headers, "headers")
    if is_url(server):
        scrub = scrubber([*headers.items(), *secrets_of_url(str(server))])
        try:
            with Remote(str(server), headers, timeout=timeout, scrub=scrub).open(0) as link:
                yield link
        finally:
            repeat_remarks(front_stderr(str(server)))
        return
    if headers:
        raise LabError("Headers are for a URL. A command's server has only its environment.")
    argv = argv_of(server)
    started = StdioLink(argv, timeout=timeout, scrub=scrubber(secrets_of_command(argv)))
    try:
        with closing(started):
            yield started
    finally:
        repeat_remarks(started.scrub(started.process.stderr))


def repeat_remarks(stderr: str) -> None:
    """Or a lie that was never told would look like one that the caller's checks missed."""
    for remark in relay_notes(stderr).remarks:
        print(printable(remark), file=sys.stderr)


@contextmanager
def greeted(
    server: Command, headers: Mapping[str, str] | None = None, timeout: float = 30
) -> Iterator[tuple[Link, Json]]:
    """A connection in the server's own era, and the result of its greeting."""
    connection = open_and_greet(lambda: opened(server, headers, timeout), not is_url(server))
    with ExitStack() as stack:
        link, greeting = interruptible(stack.enter_context)(connection)
        yield link, greeting.result
