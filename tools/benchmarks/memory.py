"""The memory that one learner needs."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

import nbformat
import psutil
from nbclient import NotebookClient

from liarlab.transports.process import Process
from tools.benchmarks import LIARLAB, ROOT


def run() -> Iterator[str]:
    """JupyterLab's server, then each lesson's kernel with all that it starts, at its peak."""
    with tempfile.TemporaryDirectory() as folder:
        flags = ["--no-browser", "--ip=127.0.0.1", "--port=0"]
        with closing(Process([*LIARLAB, "start", folder, "--", *flags])) as jupyter:
            while jupyter.running and "token=" not in jupyter.stderr:
                time.sleep(0.5)
            yield f"JupyterLab: {megabytes([psutil.Process(jupyter.popen.pid)]):.0f} MB"
    for path in sorted((ROOT / "solutions").glob("*.ipynb")):
        script = f"import tools.benchmarks.memory as b; b.execute({str(path)!r})"
        runner = psutil.Popen([sys.executable, "-c", script], cwd=ROOT, stderr=subprocess.DEVNULL)
        peak = 0.0
        while runner.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, megabytes(runner.children(recursive=True)))
            time.sleep(0.05)
        yield f"{path.stem}: {peak:.0f} MB" if runner.returncode == 0 else f"{path.stem} FAILED"


def megabytes(processes: list[psutil.Process]) -> float:
    """Linux's PSS, which splits a shared page among those that map it."""
    return sum(process.memory_full_info().pss for process in processes) / 1e6


def execute(path: str) -> None:
    os.environ["LIARLAB_PROGRESS"] = ""  # or the lessons would leave files in solutions/
    NotebookClient(nbformat.read(path, as_version=4)).execute(cwd=str(Path(path).parent))
