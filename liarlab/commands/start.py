"""Copy the course into a learner's folder, never overwriting, and open it."""

import itertools
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import nbformat

from liarlab.errors import LabError
from liarlab.paths import COURSE, PACKAGE

FOLDERS = ("notebooks", "solutions", "servers", "docs")


def lessons() -> list[Path]:
    return sorted((COURSE / "notebooks").glob("[0-9][0-9]-*.ipynb"))


def course_files() -> Iterator[Path]:
    yield Path("README.md")
    for folder in FOLDERS:
        for file in sorted((COURSE / folder).rglob("*")):
            name = file.relative_to(COURSE)
            if file.is_file() and not any(part.startswith((".", "__")) for part in name.parts):
                yield name


def unspoiled(source: Path) -> bytes:
    if source.suffix != ".ipynb":
        return source.read_bytes()
    notebook = nbformat.read(source, as_version=4)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    return f"{nbformat.writes(notebook)}\n".encode()


def create(source: Path, target: Path) -> bool:
    """Copy, unless something is there already."""
    if os.path.lexists(target):
        return False
    content = unspoiled(source)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with target.open("xb") as file:
            file.write(content)
    except OSError as error:
        raise LabError(
            f"Could not write {target}: {error.strerror}. Choose another folder."
        ) from None
    return True


def copy_course(folder: Path) -> tuple[int, int]:
    """How many files were copied, and how many were there already."""
    copied = [create(COURSE / name, folder / name) for name in course_files()]
    return sum(copied), len(copied) - sum(copied)


def fresh_lesson(number: int, folder: Path | None) -> Path:
    """The new copy takes a new name: an open editor would save the old text over the old one."""
    if not 1 <= number <= len(lessons()):
        raise LabError(f"There is no lesson {number}. They run from 1 to {len(lessons())}.")
    source = lessons()[number - 1]
    roots = [folder.expanduser()] if folder else [Path("my-lab"), Path()]
    places = [place for root in roots for place in (root / "notebooks", root)]
    home = next((place for place in places if any(place.glob("[0-9][0-9]-*.ipynb"))), None)
    if home is None:
        raise LabError(f"No lessons in {roots[0]}. Name your copy: liarlab fresh {number} DIR")
    names = (f"{source.stem}-fresh-{n}.ipynb" for n in itertools.count(1))
    targets = (home / name for name in itertools.chain([source.name], names))
    return next(target for target in targets if create(source, target))


def open_jupyterlab(folder: Path, extra: list[str]) -> int:
    argv = [
        *(sys.executable, "-m", "jupyterlab"),
        f"--LabApp.default_url=/lab/tree/notebooks/{lessons()[0].name}",
        f"--LabApp.app_settings_dir={PACKAGE / 'jupyter'}",
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0 and "--allow-root" not in extra:
        argv.append("--allow-root")
    has_display = sys.platform != "linux" or os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"}
    if not has_display and "--no-browser" not in extra:
        argv.append("--no-browser")  # or a text browser would take over the terminal
    # So that `liarlab` and `python` work in JupyterLab's terminals with no venv activated.
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    os.chdir(folder)
    if os.name != "nt":  # on Windows, exec hands the console back while JupyterLab runs on
        os.execv(sys.executable, [*argv, *extra])
    return subprocess.call([*argv, *extra])
