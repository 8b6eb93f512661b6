"""Check an installation. Each problem comes with its cause and one fix."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from liarlab.errors import LabError

PYTHON = f'"{sys.executable}"' if " " in sys.executable else sys.executable
WIDGETS = "@jupyter-widgets/jupyterlab-manager"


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
            why = " mcp 1.x has another API, and no stamps." if need.name == "mcp" else ""
            why = why if version.startswith("1.") else ""
            yield Check(f"{need.name} {version} is installed; the course needs {need}.{why}", fix)


def kernel() -> Check:
    from jupyter_client.kernelspec import KernelSpecManager, NoSuchKernel

    install = f"{PYTHON} -m ipykernel install --sys-prefix"
    try:
        spec = KernelSpecManager().get_kernel_spec("python3")
    except NoSuchKernel:
        return Check("Jupyter has no python3 kernel.", install)
    program = spec.argv[0]
    # Jupyter reads these names as "the Python that runs me".
    if program not in ("python", "python3", f"python3.{sys.version_info.minor}"):
        asked = [program, "-c", "import os, sys; sys.stdout.buffer.write(os.fsencode(sys.prefix))"]
        prefix = (
            shutil.which(program) and subprocess.run(asked, capture_output=True).stdout.decode()
        )
        if not prefix or Path(prefix).resolve() != Path(sys.prefix).resolve():
            ours = Path(spec.resource_dir).resolve().is_relative_to(Path(sys.prefix).resolve())
            return Check(
                f"The python3 kernel is from another environment: it runs {program}.",
                install if ours else f"rename or remove {spec.resource_dir}, which hides ours",
            )
    return Check("The python3 kernel is this environment's.")


def widgets() -> Check:
    from jupyter_core.paths import jupyter_path
    from jupyterlab_server.config import get_page_config

    config = get_page_config(jupyter_path("labextensions"))
    if WIDGETS not in [extension["name"] for extension in config["federated_extensions"]]:
        return Check(
            "JupyterLab's widget extension is missing, so boards would have no switches.",
            f"{PYTHON} -m pip install --force-reinstall jupyterlab_widgets",
        )
    if WIDGETS in config.get("disabledExtensions", ()):
        return Check(
            "JupyterLab's widget extension is disabled, so boards would have no switches.",
            f"{PYTHON} -m jupyter labextension enable {WIDGETS}",
        )
    return Check("JupyterLab has its widget extension.")


def servers() -> Check:
    from liarlab.commands import smoke

    try:
        problems = smoke.run(None, None).problems
    except LabError as error:
        problems = [str(error)]
    if problems:
        return Check(f"The bundled servers are not well: {problems[0]}", "install the course anew")
    return Check("The good server and the lying server start and answer.")


def examine() -> Iterator[Check]:
    yield Check(f"Python {sys.version.split()[0]}, at {sys.executable}")  # pip refused any too old
    problems = list(packages())
    yield from problems or [Check(f"The packages fit, with mcp {metadata.version('mcp')}.")]
    # A server that fails for want of a package would only repeat the problem above.
    for check in (kernel, widgets) if problems else (kernel, widgets, servers):
        try:
            yield check()
        except ModuleNotFoundError as error:
            yield Check(f"{error.name} is not installed.", f"{PYTHON} -m pip install jupyterlab")


def ready() -> None:
    """A lesson's first call: check this kernel, and switch on the `%%source` cell magic."""
    from IPython.core.getipython import get_ipython

    if problems := list(packages()):
        raise LabError(
            "\n".join(map(str, problems))
            + f"\nThis kernel runs {sys.executable}. If that is not the course's environment, "
            "close JupyterLab and open it with `liarlab start`."
        )
    if shell := get_ipython():

        def source(name: str, text: str) -> None:
            """Keep the rest of the cell, as text, in the variable `name`."""
            shell.user_ns[name.strip()] = text

        shell.register_magic_function(source, "cell")
    print("Ready.")
