"""Check an installation. Each problem comes with its cause and one fix."""

import os
import socket
import sys
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from unittest.mock import patch
from urllib.request import getproxies, proxy_bypass

import click

from liarlab.cli.parsing import LabCommand
from liarlab.errors import LabError
from liarlab.hosting.jupyter_setup import WIDGET_EXTENSIONS
from liarlab.lessons.ready import PYTHON, Check, packages

REINSTALL = f"{PYTHON} -m pip install --force-reinstall"
NO_PROXY = "add 127.0.0.1,localhost to the variable NO_PROXY"


def kernel() -> Check:
    from jupyter_client.kernelspec import KernelSpecManager, NoSuchKernel

    from liarlab.hosting.trial_kernel import kernel_prefix

    prefix = Path(sys.prefix).resolve()
    install = f"{PYTHON} -m ipykernel install --sys-prefix"
    try:
        spec = KernelSpecManager().get_kernel_spec("python3")
    except NoSuchKernel:
        return Check("Jupyter has no python3 kernel.", install)
    is_ours = Path(spec.resource_dir).resolve().is_relative_to(prefix)
    remove = f"rename or remove {spec.resource_dir}, which hides ours"
    try:
        runs_in = kernel_prefix().resolve()
    except (LabError, OSError) as error:
        # The program of a kernel may be gone. Any other OSError is about its connection file.
        if isinstance(error, OSError) and error.filename != spec.argv[0]:
            fix = "set the variable JUPYTER_RUNTIME_DIR to a folder that only you can write to"
        else:
            fix = f"{REINSTALL} ipykernel pyzmq" if is_ours else remove
        return Check(f"Jupyter cannot start a kernel: {error}", fix)
    if runs_in != prefix:
        finding = f"The python3 kernel is from another environment: {runs_in}"
        return Check(finding, install if is_ours else remove)
    return Check("Jupyter starts a kernel, and it is this environment's.")


def widgets() -> Check:
    from jupyter_core.paths import jupyter_path
    from jupyterlab_server.config import get_page_config

    config = get_page_config(jupyter_path("labextensions"))
    installed = [extension["name"] for extension in config["federated_extensions"]]
    for name, package in WIDGET_EXTENSIONS.items():
        if name not in installed:
            return Check(
                f"JupyterLab's extension {name} is missing, so boards would have no switches.",
                f"{REINSTALL} {package}",
            )
        if name in config.get("disabledExtensions", ()):
            return Check(
                f"JupyterLab's extension {name} is disabled, so boards would have no switches.",
                f"{PYTHON} -m jupyter labextension enable {name}",
            )
    return Check("JupyterLab has its widget extensions.")


def servers() -> Check:
    from liarlab.bundled import smoke

    try:
        problems = smoke.run(None, None).problems
    except LabError as error:
        problems = [str(error)]
    if problems:
        return Check(f"The bundled servers are not well: {problems[0]}", "install the course anew")
    return Check("The good server and the lying server start and answer.")


def proxy() -> Check:
    """Where a proxy would take loopback requests, show that the lessons' clients go round it."""
    if not getproxies().keys() & {"http", "all"} or proxy_bypass("127.0.0.1"):
        return Check("No proxy takes requests to this machine.")
    from liarlab.bundled.servers import launch
    from liarlab.lessons.sdk.client import sdk_client

    # The real proxy may hold a password and is sent nothing: a dead port of ours stands in for it.
    with socket.socket() as dead:
        dead.bind(("127.0.0.1", 0))
        with patch.dict(os.environ, http_proxy=f"http://127.0.0.1:{dead.getsockname()[1]}"):
            try:
                server = launch("good", http=True)
                server.list_tools()
                sdk_client(server).names()
            except LabError:
                return Check("The lessons' requests to this machine go to a proxy.", NO_PROXY)
    return Check(
        "A proxy would take requests to this machine. The lessons go round it; "
        f"for clients of your own, {NO_PROXY}."
    )


def diagnose() -> Iterator[Check]:
    yield Check(f"Python {sys.version.split()[0]}, at {sys.executable}")  # pip refused any too old
    problems = list(packages())
    yield from problems or [Check(f"The packages fit, with mcp {metadata.version('mcp')}.")]
    # A server that fails for want of a package would only repeat the problem above.
    for check in (kernel, widgets) if problems else (kernel, widgets, servers, proxy):
        try:
            yield check()
        except ModuleNotFoundError as error:
            yield Check(f"{error.name} is not installed.", f"{PYTHON} -m pip install jupyterlab")


@click.command(cls=LabCommand)
def command() -> int:
    """Check this installation."""
    healthy = True
    for check in diagnose():
        print(check, flush=True)
        healthy &= not check.fix
    print("Ready for the course." if healthy else "Not ready: apply each fix, then run this again.")
    return 0 if healthy else 1
