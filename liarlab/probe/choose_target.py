"""The server and the two callers that an audit's arguments name."""

import os
from collections.abc import Mapping

from liarlab.errors import LabError
from liarlab.probe import inputs
from liarlab.probe.launched import Launched
from liarlab.probe.targets import Remote
from liarlab.text import scrubber
from liarlab.transports.command import Command, argv_of
from liarlab.transports.url import is_url, secrets_of_server


def choose_target(
    command: Command | None,
    url: str | None,
    headers: Mapping[str, str],
    other_headers: Mapping[str, str],
    other_env: Mapping[str, str],
    timeout: float,
) -> Launched | Remote:
    if url is None and is_url(command):
        command, url = None, str(command).strip()
    if (url is None) == (command is None):
        raise LabError(f"Name one server: its command, or {inputs.forms()['url']}.")
    others = [(f"other {name}", value) for name, value in {**other_headers, **other_env}.items()]
    # A variable that tells two callers apart is as private for the first as for the second.
    inherited = [(name, os.environ[name]) for name in other_env if name in os.environ]
    in_its_name = secrets_of_server(argv_of(command) if command else url or "")
    scrub = scrubber([*others, *inherited, *headers.items(), *in_its_name])
    on_stdio, over_http = inputs.name("other_env"), inputs.name("other_headers")
    if command is not None:
        if headers or other_headers:
            raise LabError(f"Headers are for a URL. With a command, use {on_stdio}.")
        must_differ(other_env, os.environ, on_stdio)
        return Launched(argv_of(command), other_env, timeout, scrub)
    if other_env:
        raise LabError(f"{on_stdio} is for a command. With a URL, use {over_http}.")
    must_differ(folded(other_headers), folded(headers), over_http)
    return Remote(str(url), headers, other_headers, timeout, scrub)


def folded(headers: Mapping[str, str]) -> dict[str, str]:
    return {name.lower(): value for name, value in headers.items()}


def must_differ(other: Mapping[str, str], first: Mapping[str, str], option: str) -> None:
    """One caller asking twice would pass public-is-shared on no evidence."""
    if other and all(first.get(name) == value for name, value in other.items()):
        raise LabError(f"{option} repeats the first caller's values. Give one that differs.")
