"""What a JupyterLab needs in order to teach the course, on a laptop or under a Hub."""

import os
import sys
from pathlib import Path

from liarlab.paths import PACKAGE

SETTINGS = PACKAGE / "jupyter"
SETTINGS_FLAG = f"--LabApp.app_settings_dir={SETTINGS}"
# Each kernel runs it, so a NameError is explained even before a lesson's first cell has run.
STARTUP = SETTINGS / "startup.py"
# Our own extension of JupyterLab, which keeps two saves of a file from overlapping.
SAVES_EXTENSION = SETTINGS / "labextensions" / "liarlab-saves"
# What draws a board, and the package that installs it.
WIDGET_EXTENSIONS = {
    "@jupyter-widgets/jupyterlab-manager": "jupyterlab_widgets",
    "anywidget": "anywidget",
}


def prepare_environment() -> None:
    """For the JupyterLab that this process is about to start."""
    # So that `liarlab` and `python` work in JupyterLab's terminals with no venv activated.
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    os.environ["PYTHONSTARTUP"] = str(STARTUP)
    # So that it finds SAVES_EXTENSION.
    data_folders = [str(SETTINGS), os.environ.get("JUPYTER_PATH")]
    os.environ["JUPYTER_PATH"] = os.pathsep.join(filter(None, data_folders))
