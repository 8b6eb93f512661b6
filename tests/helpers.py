import os
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import nbformat
import psutil
import pytest

from liarlab.liar.launch import url_of
from liarlab.transports.process import Process
from liarlab.transports.stdio import StdioLink

ROOT = Path(__file__).resolve().parent.parent
LIARLAB = [sys.executable, "-m", "liarlab"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals or paths")


def run(*argv, cwd=ROOT, env=None, timeout=600, **options):
    env = {**os.environ, "PYTHONIOENCODING": "utf-8", **(env or {})}
    argv = [str(word) for word in argv]
    return subprocess.run(
        argv, cwd=cwd, env=env, capture_output=True, encoding="utf-8", timeout=timeout, **options
    )


def succeed(*argv, **options):
    done = run(*argv, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def liarlab(*words, **options):
    done = run(*LIARLAB, *words, **options)
    assert "Traceback" not in done.stderr, done.stderr
    return done


def standalone(quirks=""):
    return [sys.executable, "-S", str(ROOT / "tests" / "standalone.py"), *quirks.split()]


@contextmanager
def standalone_url(quirks=""):
    with closing(Process(standalone(f"http {quirks}"))) as server:
        yield server.stdout.readline().decode().strip()


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (value := condition()) and time.monotonic() < deadline:
        time.sleep(0.05)
    return value


def alive(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False


def all_end(pids):
    assert pids
    return eventually(lambda: not any(map(alive, pids)), 10)


def lessons(folder):
    paths = sorted((ROOT / folder).glob("[0-9]*.ipynb"))
    return {path.name: nbformat.read(path, as_version=4) for path in paths}


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


@contextmanager
def lying(server, *flags):
    """The URL and the process of `liarlab lie` with these flags, in front of a URL or a command."""
    rest = ["--url", server] if isinstance(server, str) else ["--", *server]
    with closing(StdioLink([*LIARLAB, "lie", "--http", "0", *map(str, flags), *rest])) as front:
        yield url_of(front), front.process
