"""Where the course's files are, in a checkout and in an installed wheel."""

import os
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
COURSE = PACKAGE / "course" if (PACKAGE / "course").is_dir() else PACKAGE.parent
# Lesson 9 points a pytest process at an edited copy.
SERVERS = Path(os.environ.get("LIARLAB_SERVERS") or COURSE / "servers")
