"""What JupyterHub starts for a learner: their own copy of the course, and then their server.

It runs as that learner, in their home folder, so the copy is theirs and the Hub needs no hook.
"""

import os
import sys
from pathlib import Path

from liarlab.errors import LabError
from liarlab.hosting.jupyter_setup import SETTINGS, prepare_environment
from liarlab.lessons.content import VARIABLE, use_lessons
from liarlab.lessons.course_copy import copy_course, keep_own_lessons, lessons

FOLDER = "my-lab"
# As on a laptop, but it saves less often: a busy Hub takes seconds to save.
HUB_SETTINGS = SETTINGS / "hub"


def main() -> None:
    try:
        use_lessons([], Path(FOLDER))
        copy_course(Path(FOLDER))
        keep_own_lessons(Path(FOLDER))
        os.environ["JUPYTERHUB_DEFAULT_URL"] = f"/lab/tree/{FOLDER}/notebooks/{lessons()[0].name}"
    except LabError as error:  # with a full disk, a learner needs their server to make room
        print(f"liarlab: {error}", file=sys.stderr, flush=True)
        os.environ.pop(VARIABLE, None)
    prepare_environment()
    server = [sys.executable, "-P", "-m", "jupyterhub.singleuser"]
    os.execv(sys.executable, [*server, f"--LabApp.app_settings_dir={HUB_SETTINGS}", *sys.argv[1:]])


if __name__ == "__main__":
    main()
