"""Run the programs that fetch and build the site's parts."""

import shutil
import subprocess
import tarfile
import tempfile
from collections.abc import Iterable
from pathlib import Path

from liarlab.errors import LabError


def run(purpose: str, program: str, *arguments: str | Path, cwd: Path) -> None:
    found = shutil.which(program)  # on Windows, npm is npm.cmd
    if found is None:
        raise LabError(f"Could not {purpose}: {program} is not on the PATH. Install it.")
    done = subprocess.run(
        [found, *arguments],
        cwd=cwd,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        tail = "\n".join(f"  {line}" for line in done.stdout.strip().splitlines()[-12:])
        raise LabError(f"Could not {purpose}. The output ends:\n{tail}")


def from_npm(package: str, version: str, names: Iterable[str]) -> dict[str, bytes]:
    """The files of an npm package that have these names."""
    with tempfile.TemporaryDirectory() as work:
        run(f"fetch {package}", "npm", "pack", f"{package}@{version}", cwd=Path(work))
        with tarfile.open(Path(work, f"{package}-{version}.tgz")) as archive:
            files = {name: archive.extractfile(f"package/{name}") for name in names}
            return {name: file.read() for name, file in files.items() if file}
