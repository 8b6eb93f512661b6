"""Find the folder of the open notebook. Some editors start its kernel in another one."""

import sys
from pathlib import Path

LESSON_FILES = "[0-9][0-9]-*.ipynb"
# Where the notebooks are, from a home folder inwards. Never solutions/, whose ticks are ours.
PLACES = ("my-lab/notebooks", "my-lab", "notebooks", ".")
# The variables in which VS Code and Jupyter tell a kernel its notebook's path.
NOTEBOOK_PATHS = ("__vsc_ipynb_file__", "__session__")
KERNEL_STARTED_IN = Path.cwd()


def notebook_folder() -> Path:
    """As the editor tells it. If it does not, the lessons in or under the kernel's first folder."""
    names = vars(sys.modules["__main__"])
    for notebook in (Path(names.get(name) or "") for name in NOTEBOOK_PATHS):
        if notebook.is_absolute() and notebook.is_file():
            return notebook.parent
    # JupyterLite moves to the notebook's folder only after the kernel has started.
    folders = (Path.cwd(), *(KERNEL_STARTED_IN / place for place in (".", *PLACES)))
    return next((each for each in folders if any(each.glob(LESSON_FILES))), KERNEL_STARTED_IN)


def enclosing_folders(notebooks: Path) -> list[Path]:
    """The folders that an editor may have opened as the project: my-lab, and the one above it."""
    return [each for each in notebooks.parents if notebooks in (each / place for place in PLACES)]
