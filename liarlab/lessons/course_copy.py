"""Copy the course into a learner's folder, never overwriting."""

import itertools
import json
import os
import uuid
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from liarlab.errors import LabError
from liarlab.lessons.notebook_folder import LESSON_FILES
from liarlab.paths import COURSE

FOLDERS = ("notebooks", "solutions", "servers", "docs")
# Under `jupyter lab notebooks`, a lesson's ../docs is notebooks/docs, so a link stands there.
LINKS = ("notebooks/docs", "notebooks/solutions")


def lessons() -> list[Path]:
    return sorted((COURSE / "notebooks").glob(LESSON_FILES))


def course_files() -> Iterator[Path]:
    yield Path("README.md")
    for folder in FOLDERS:
        for file in sorted((COURSE / folder).rglob("*")):
            name = file.relative_to(COURSE)
            is_hidden = any(part.startswith((".", "__")) for part in name.parts)
            if file.is_file() and not is_hidden and not any(map(name.is_relative_to, LINKS)):
                yield name


def without_outputs(source: Path) -> bytes:
    if source.suffix != ".ipynb":
        return source.read_bytes()
    notebook = json.loads(source.read_bytes())
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    return f"{json.dumps(notebook, indent=1, ensure_ascii=False)}\n".encode()


def create(source: Path, target: Path) -> bool:
    """Copy, unless something is there already. The file appears whole or not at all."""
    if os.path.lexists(target):
        return False
    content = without_outputs(source)
    unfinished = target.with_name(f".{uuid.uuid4().hex}.unfinished")  # no other copier's name
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        unfinished.write_bytes(content)
        unfinished.rename(target)
    except OSError as error:
        with suppress(OSError):
            unfinished.unlink()
        if os.path.lexists(target):  # another copier was first, and Windows refuses the rename
            return False
        raise LabError(
            f"Could not write {target}: {error.strerror}. Choose another folder."
        ) from None
    return True


def copy_course(folder: Path) -> tuple[int, int]:
    """How many files were copied, and how many were there already."""
    copied = [create(COURSE / name, folder / name) for name in course_files()]
    return sum(copied), len(copied) - sum(copied)


def is_original(lessons_folder: Path) -> bool:
    """Whether it is part of the installed course, or of any checkout of it."""
    root = lessons_folder.resolve().parent
    return root == COURSE or (root / "liarlab" / "paths.py").is_file()


def fresh_lesson(number: int, folder: Path | None) -> Path:
    """The new copy takes a new name: an open editor would save the old text over the old one."""
    if not 1 <= number <= len(lessons()):
        raise LabError(f"There is no lesson {number}. They run from 1 to {len(lessons())}.")
    source = lessons()[number - 1]
    roots = [folder.expanduser()] if folder else [Path("my-lab"), Path()]
    places = [place for root in roots for place in (root / "notebooks", root)]
    home = next((place for place in places if any(place.glob(LESSON_FILES))), None)
    if home is None:
        raise LabError(f"No lessons in {roots[0]}. Name your copy: liarlab fresh {number} DIR")
    if is_original(home):
        raise LabError(
            f"{home.resolve()} holds the course's own lessons, which fresh copies are made from. "
            f"Get a copy with `liarlab start`, or name yours: liarlab fresh {number} DIR\n"
            f"To undo your edits to this one: git restore {home / source.name}"
        )
    # A file browser cuts a long name short, so the difference comes first.
    names = (source.name.replace("-", f"-fresh-{n}-", 1) for n in itertools.count(1))
    targets = (home / name for name in itertools.chain([source.name], names))
    return next(target for target in targets if create(source, target))
