"""A lesson's first cell: check that this kernel has the packages that the course needs."""

import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import metadata

from liarlab.errors import LabError
from liarlab.lessons.notebook_folder import notebook_folder
from liarlab.lessons.out_of_order import explain_name_errors

PYTHON = f'"{sys.executable}"' if " " in sys.executable else sys.executable
IN_BROWSER = (
    "A browser has no processes, so here each server lives in this page. The good server repeats "
    "replies recorded from the real one, and the real mutants edit them. Where a lesson says "
    "process, you get a new server with an empty memory."
)


@dataclass(frozen=True)
class Check:
    finding: str
    fix: str = ""

    def __str__(self) -> str:
        return (
            f"PROBLEM  {self.finding}\n    fix: {self.fix}"
            if self.fix
            else f"ok       {self.finding}"
        )


def packages() -> Iterator[Check]:
    """The problems among the packages that the course needs."""
    from packaging.requirements import Requirement

    for need in map(Requirement, metadata.requires("liarlab") or ()):
        if need.marker:
            continue
        fix = f'{PYTHON} -m pip install "{need}"'
        try:
            version = metadata.version(need.name)
        except metadata.PackageNotFoundError:
            yield Check(f"{need.name} is not installed.", fix)
            continue
        if not need.specifier.contains(version, prereleases=True):
            is_old_sdk = need.name == "mcp" and version.startswith("1.")
            why = " mcp 1.x has another API, and no stamps." if is_old_sdk else ""
            yield Check(f"{need.name} {version} is installed; the course needs {need}.{why}", fix)


def prepare_kernel() -> None:
    """Switch on the `%%source` cell magic, and the advice for a cell that is run too early."""
    from IPython.core.getipython import get_ipython

    if shell := get_ipython():

        def source(name: str, text: str) -> None:
            """Keep the rest of the cell, as text, in the variable `name`."""
            shell.user_ns[name.strip()] = text

        shell.register_magic_function(source, "cell")
        explain_name_errors(shell)


def ready() -> None:
    """A lesson's first call: check and prepare this kernel, and say where its servers are."""
    in_browser = sys.platform == "emscripten"
    if not in_browser and (problems := list(packages())):
        raise LabError(
            "\n".join(map(str, problems))
            + f"\nThis kernel runs {sys.executable}. If that is not the course's environment, "
            "close JupyterLab and open it with `liarlab start`."
        )
    prepare_kernel()
    os.chdir(notebook_folder())  # so that a path in a cell means the same in every editor
    print("Ready.", IN_BROWSER if in_browser else "The servers are real processes on this machine.")
