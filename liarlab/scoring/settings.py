"""What all the runs of one score have in common."""

import ipaddress
import os
import shutil
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import getproxies

from liarlab import inside
from liarlab.paths import new_path, temporary_folder
from liarlab.scoring.choice import Choice
from liarlab.transports.http_api import HttpApi
from liarlab.transports.process import GUARDIAN


@dataclass
class Settings:
    command: list[str]
    folder: Path
    server: list[str] | str | None  # a command's words, a URL, or None for in the tests' Python
    choice: Choice
    allowed_hosts: list[str]
    timeout: float
    # The first run shows these:
    url_is_mcp: bool = False
    is_pytest: bool = False
    forks: bool = False
    imports: list[str] = field(default_factory=list)
    issued: dict[str, None] = field(default_factory=dict)

    @property
    def lies_inside(self) -> bool:
        """In the tests' Python. No relay can run the mutants of a contract for MCP."""
        for_mcp = (not isinstance(lie.contract.target, HttpApi) for lie in self.choice.own)
        return self.server is None or any(for_mcp)

    @property
    def relays_mcp(self) -> bool:
        return not self.lies_inside and (self.url_is_mcp or isinstance(self.server, list))

    def forbidden(self, name: str, host: str, port: int) -> str:
        """The host's name, if the tests may not connect there. `name` was looked up last."""
        if is_local(host):
            proxies = [
                urlsplit(url if "//" in url else f"//{url}") for url in getproxies().values()
            ]
            if not any(
                is_local(x.hostname or "?") and x.netloc.endswith(f":{port}") for x in proxies
            ):
                return ""
            name = ""  # a proxy here passes the request on to anywhere
        name = name if name and not is_local(name) and address_of(host) else host
        return "" if {name.lower(), host.lower()} & {*self.allowed_hosts} else name


def address_of(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    with suppress(ValueError):
        return ipaddress.ip_address(host.removeprefix("::ffff:"))
    return None


def is_local(host: str) -> bool:
    if address := address_of(host):
        return address.is_loopback or address.is_unspecified
    return host.lower().rpartition(".")[2] == "localhost" or not host


@cache
def copy_of_inside() -> Path:
    """A folder for PYTHONPATH, which gives the tests `liarlab.inside` and nothing else of ours."""
    GUARDIAN.tell(str(temporary_folder()))  # the journals must go, even if we are killed
    ours, folder = Path(inside.__file__).parent, new_path()
    (folder / "liarlab_inside").mkdir(parents=True)
    for file in ours.glob("*.py"):
        where = folder if file.stem == "sitecustomize" else folder / "liarlab_inside"
        shutil.copyfile(file, where / file.name)
    return folder


def python_path() -> str:
    return os.pathsep.join(filter(None, [str(copy_of_inside()), os.environ.get("PYTHONPATH")]))
