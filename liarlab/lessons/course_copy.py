"""Copy the course into a learner's folder, never overwriting."""

import itertools
import json
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from liarlab.errors import LabError
from liarlab.lessons.content import KEPT, VARIABLE, own_lessons
from liarlab.lessons.notebook_folder import LESSON_FILES
from liarlab.paths import COURSE, new_path

FOLDERS = ("notebooks", "solutions", "servers", "docs")
# Under `jupyter lab notebooks`, a lesson's ../docs is notebooks/docs, so a link stands there.
LINKS = ("notebooks/docs", "notebooks/solutions")
EXAMPLE = COURSE / "example-lesson"


def course_root() -> Path:
    """Where the course's files are, with an instructor's lessons if there are any."""
    own = tuple(each.folder for each in own_lessons())
    return merged_with(own) if own else COURSE


@cache
def merged_with(folders: tuple[Path, ...]) -> Path:
    from liarlab.lessons.authoring.merging import refuse_unchecked, write_course

    files = {name: COURSE / name for name in course_files(COURSE)}
    for lesson in own_lessons():
        refuse_unchecked(lesson)
        replaced = f"{lesson.number:02}-*.ipynb"
        files = {name: file for name, file in files.items() if not name.match(replaced)}
        for name in files_in(lesson.folder, *FOLDERS):
            if not name.match(replaced) or name.name == lesson.notebook("solutions").name:
                files[name] = lesson.folder / name
    write_course(root := new_path(), files)
    return root


def lessons() -> list[Path]:
    return sorted((course_root() / "notebooks").glob(LESSON_FILES))


def course_files(root: Path | None = None) -> list[Path]:
    return [Path("README.md"), Path("CHANGELOG.md"), *files_in(root or course_root(), *FOLDERS)]


def files_in(root: Path, *folders: str) -> Iterator[Path]:
    """Their names under `root`, less the hidden ones."""
    for folder in folders or ["."]:
        for file in sorted((root / folder).rglob("*")):
            name = file.relative_to(root)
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
    copied = [create(course_root() / name, folder / name) for name in course_files()]
    return sum(copied), len(copied) - sum(copied)


def keep_own_lessons(folder: Path) -> None:
    """Give a copy of the course the instructor's latest judges. Its kernels find them there."""
    for lesson in own_lessons():
        kept = folder.resolve() / KEPT / f"lesson_{lesson.number:02}"
        if kept != lesson.folder:
            names = list(files_in(lesson.folder))
            shutil.rmtree(kept, ignore_errors=True)
            for name in names:
                create(lesson.folder / name, kept / name)
    os.environ.pop(VARIABLE, None)


def is_original(lessons_folder: Path) -> bool:
    """Whether it is part of the installed course, or of any checkout of it."""
    root = lessons_folder.resolve().parent
    return root == COURSE or (root / "liarlab" / "paths.py").is_file()


def fresh_lesson(number: int, folder: Path | None) -> Path:
    """The new copy takes a new name: an open editor would save the old text over the old one."""
    sources = {int(path.name[:2]): path for path in lessons()}
    if not (source := sources.get(number)):
        raise LabError(f"There is no lesson {number}. They run from 1 to {max(sources)}.")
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
