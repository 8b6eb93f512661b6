"""A learner's progress, in a folder beside the notebooks. It never holds their code.

An empty file named for an exercise says that it is solved, so there is nothing to parse and
nothing to damage. `ID.tries` has a line for each check that failed: the outcome's name.
`ID.answers` has a line for each answer to a prediction: the choice's text.
"""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from liarlab.lessons.notebook_folder import KERNEL_STARTED_IN, enclosing_folders, notebook_folder

FOLDER = ".liarlab-progress"
TRIES, ANSWERS = ".tries", ".answers"


class Record:
    def __init__(self, folder: Path | None, others: Sequence[Path] = ()) -> None:
        """With no folder, nothing outlasts this kernel. The ticks in `others` count too."""
        self.folder = folder
        self.on_append: Callable[[str, str], object] = lambda name, text: None
        self.trouble = ""
        self._others = others
        self._solved: set[str] = set()
        self._answers: dict[str, str] = {}

    def add(self, id: str) -> None:
        self._solved.add(id)
        self._append(id, "")

    def add_try(self, id: str, outcome: str) -> None:
        self._append(f"{id}{TRIES}", f"{outcome}\n")

    def add_answer(self, question: str, choice: str) -> None:
        self._answers[question] = choice
        self._append(f"{question}{ANSWERS}", f"{choice}\n")

    def solved(self) -> set[str]:
        solved = set(self._solved)
        for folder in filter(None, [self.folder, *self._others]):
            with suppress(OSError):
                solved |= solved_in(folder)
        return solved

    def answer(self, question: str) -> str | None:
        """The learner's latest choice, if they have made one."""
        with suppress(OSError, IndexError):
            if self.folder and question not in self._answers:
                return lines_of(self.folder / f"{question}{ANSWERS}")[-1]
        return self._answers.get(question)

    def _append(self, name: str, text: str) -> None:
        """Appending loses nothing when two kernels write at once."""
        if not self.folder:
            return
        try:
            self.folder.mkdir(exist_ok=True)
            with (self.folder / name).open("a", encoding="utf-8") as file:
                file.write(text)
        except OSError as error:
            self.trouble = (
                f"Could not save your progress in {self.folder.name} ({error.strerror}), "
                "so a restart will forget it. Your notebook is not affected."
            )
        else:
            self.trouble = ""
            self.on_append(name, text)


def solved_in(folder: Path) -> set[str]:
    return {file.name for file in folder.iterdir() if not file.suffix}


def lines_of(file: Path) -> list[str]:
    # An instructor reads this as root, and a learner could point a link at any file.
    if file.is_symlink() or not file.is_file():
        return []
    return file.read_text(encoding="utf-8-sig", errors="replace").splitlines()


def this_notebooks_record() -> Record:
    name = os.environ.get("LIARLAB_PROGRESS", FOLDER)
    if not name:  # for runs whose output must not depend on earlier runs
        return Record(None)
    home = notebook_folder()
    # A kernel that an editor started in one of these may have left ticks there.
    others = [KERNEL_STARTED_IN, *enclosing_folders(home)]
    return Record(home / name, [folder / name for folder in others])


RECORD = this_notebooks_record()
