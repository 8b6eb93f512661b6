"""`liarlab start`: copy the course, and open it in JupyterLab."""

import os
import re
import subprocess
import sys
from pathlib import Path

import click

from liarlab.cli.parsing import CommandWithRest, lessons_option
from liarlab.hosting.jupyter_setup import SETTINGS_FLAG, prepare_environment
from liarlab.lessons.content import use_lessons
from liarlab.lessons.course_copy import copy_course, keep_own_lessons, lessons

# Each overrules a folder that the learner's Jupyter config may name, where lesson 1 is not.
FOLDER_FLAGS = [
    "--ServerApp.root_dir=.",
    "--FileContentsManager.root_dir=.",
    "--FileContentsManager.preferred_dir=",
    "--MappingKernelManager.root_dir=.",
]


@click.command(cls=CommandWithRest)
@click.argument("folder", type=Path, default="my-lab", metavar="[DIR] [-- JUPYTER ARGS]")
@click.option("--no-launch", is_flag=True, help="Copy only.")
@lessons_option
def command(folder: Path, no_launch: bool, own: list[Path], rest: list[str]) -> int:
    """Copy the course into DIR, and open lesson 1.

    DIR is my-lab by default. Run this again to go on where you left off: it overwrites no file.
    """
    folder = folder.expanduser()
    use_lessons(own, folder)
    copied, kept = copy_course(folder)
    keep_own_lessons(folder)
    print(
        f"The course is in {folder}: {copied} files copied, {kept} left as they were.", flush=True
    )
    return 0 if no_launch else open_jupyterlab(folder, rest)


def open_jupyterlab(folder: Path, extra: list[str]) -> int:
    os.chdir(folder)
    flags = [f"--LabApp.default_url=/lab/tree/notebooks/{lessons()[0].name}", SETTINGS_FLAG]
    if not any(re.match(r"--\S*(root|notebook|preferred)[-_]dir", word) for word in extra):
        flags += FOLDER_FLAGS
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        print("You are root, so JupyterLab is started with --allow-root.", flush=True)
        flags.append("--allow-root")
    if sys.platform == "linux" and not os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"}:
        flags.append("--no-browser")  # or a text browser would take over the terminal
    # Without -P, a learner's email.py or random.py would stand in for Python's own.
    argv = [sys.executable, "-P", "-m", "jupyterlab", *(f for f in flags if f not in extra), *extra]
    prepare_environment()
    if os.name != "nt":  # on Windows, exec hands the console back while JupyterLab runs on
        os.execv(sys.executable, argv)
    return subprocess.call(argv)
