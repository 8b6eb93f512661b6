"""End a process tree. Run as a script, do that for an owner that was killed and so cannot.

The owner writes lines of JSON to this script's input: PID, -PID, or the name of a folder. However
the owner ends, the pipe closes, every tree that is still listed is ended, and the folders go.
"""

import json
import os
import shutil
import signal
import sys
import time
from collections.abc import Iterable
from contextlib import suppress

import psutil

TERM_S = 0.5


def descendants(root: psutil.Process) -> list[psutil.Process]:
    with suppress(psutil.Error):
        return root.children(recursive=True)
    return []


def lives(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def end_tree(root: psutil.Process, known: Iterable[psutil.Process] = ()) -> None:
    """Ask first, as the spec does: a server may have a lock file to remove."""
    tree = {root, *known, *descendants(root)}
    for process in tree:
        with suppress(psutil.Error):
            process.terminate()
    deadline = time.monotonic() + TERM_S
    with suppress(KeyboardInterrupt):  # a second Ctrl-C only cuts the wait short
        while any(map(lives, tree)) and time.monotonic() < deadline:
            time.sleep(0.01)
    id_reused = psutil.pid_exists(root.pid) and not root.is_running()
    if sys.platform != "win32" and not id_reused:
        with suppress(OSError):
            os.killpg(root.pid, signal.SIGKILL)  # reaches children whose parent is already gone
    for process in tree:
        with suppress(psutil.Error):
            process.kill()


def guard() -> None:
    roots: dict[int, psutil.Process] = {}
    folders = []
    for told in map(json.loads, sys.stdin):
        if isinstance(told, str):
            folders.append(told)
        elif told < 0:
            roots.pop(-told, None)
        else:
            with suppress(psutil.Error):
                roots[told] = psutil.Process(told)
    for root in roots.values():
        end_tree(root)
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    guard()
