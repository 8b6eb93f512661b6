"""The folder that a site goes into. It may be a clone, or hold an earlier build."""

import shutil
import stat
from pathlib import Path

from liarlab.errors import LabError

MARK = ".liarlab-site"


def refuse_to_overwrite(folder: Path) -> None:
    if folder.is_file():
        raise LabError(f"{folder} is a file. Name a new or an empty folder.")
    if any(folder.glob("[!.]*")) and not (folder / MARK).exists():
        raise LabError(
            f"{folder} holds files, and is not a site that this command built. "
            "Name a new or an empty folder."
        )


def publish(built: Path, folder: Path) -> None:
    """Nothing is deleted, so that what the host needs there, such as a CNAME, stays."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / MARK).touch()
        (folder / ".nojekyll").touch()  # or GitHub Pages would turn the .md files into pages
        # Not copytree, which would make the site as read-only as the install that it came from.
        for source in sorted(built.rglob("*")):
            target = folder / source.relative_to(built)
            if target.exists():
                target.chmod(target.stat().st_mode | stat.S_IWUSR)
            if source.is_dir():
                target.mkdir(exist_ok=True)
            else:
                shutil.copyfile(source, target)
    except OSError as error:
        raise LabError(f"Could not write the site to {folder}: {error}") from None
