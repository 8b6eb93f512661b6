import os
from pathlib import Path

import pytest

from tests.helpers import liarlab
from tools.browser import can_run, chromium, hosted


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """To save the build, name a site of yours in LIARLAB_BUILT_SITE."""
    if not can_run("chromium", "npm"):
        pytest.skip("needs chromium and npm")
    if built := os.environ.get("LIARLAB_BUILT_SITE"):
        return Path(built)
    from fcntl import LOCK_EX, flock

    shared = tmp_path_factory.getbasetemp()  # so that xdist's workers build it once between them
    folder = (shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared) / "built-site"
    with folder.with_suffix(".lock").open("w") as lock:
        flock(lock, LOCK_EX)
        if not (folder / "index.html").exists():
            (folder / ".git").mkdir(parents=True, exist_ok=True)
            done = liarlab("site", folder)
            assert done.returncode == 0, done.stderr
    assert (folder / ".git").is_dir()
    return folder


@pytest.fixture
def host(site):
    with hosted(site) as host:
        yield host


@pytest.fixture
def browser(site):
    with chromium() as browser:
        yield browser
