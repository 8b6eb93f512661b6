"""Five learners at once on a real JupyterHub, with the config that we ship."""

import csv
import io
import secrets
import socket
import sys
from contextlib import ExitStack, closing

import pytest

from liarlab.transports.process import Process
from tests.helpers import ROOT, eventually, liarlab, posix_only, succeed
from tools.browser import Learner, can_run, chromium

pytestmark = [
    pytest.mark.crowd,
    posix_only,
    pytest.mark.slow,
    pytest.mark.skipif(not can_run("chromium", "npm"), reason="needs chromium and npm"),
]
NAMES = [f"learner{number}" for number in range(1, 6)]
PASSWORD = secrets.token_hex()
LESSON = "my-lab/notebooks/01-read-the-wire.ipynb"
AUTOSAVE_SECONDS = """window.jupyterapp.serviceManager.settings
    .fetch("@jupyterlab/docmanager-extension:plugin")
    .then(settings => settings.schema.properties.autosaveInterval.default)"""
# Only what a test cannot have is replaced: Unix accounts, and a fixed port.
CONFIG = """
load_subconfig({shipped!r})
c.JupyterHub.authenticator_class = "dummy"
c.DummyAuthenticator.password = {password!r}
c.Authenticator.allowed_users = {names!r}
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = {homes!r}
c.Spawner.args = ["--allow-root", "--LabApp.expose_app_in_browser=True"]
c.JupyterHub.bind_url = "http://127.0.0.1:{ports[0]}/school/"
c.JupyterHub.hub_bind_url = "http://127.0.0.1:{ports[1]}/school/"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{ports[2]}"
c.ConfigurableHTTPProxy.command = [{proxy!r}]
"""


def free_ports(number):
    with ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(number)]
        return [each.getsockname()[1] for each in held]


@pytest.fixture
def hub(tmp_path):
    succeed("npm", "install", "--no-audit", "--prefix", tmp_path, "configurable-http-proxy@5.3.0")
    ports = free_ports(3)
    config = CONFIG.format(
        shipped=str(ROOT / "hub" / "jupyterhub_config.py"),
        password=PASSWORD,
        names=set(NAMES),
        homes=str(tmp_path / "home" / "{username}"),
        ports=ports,
        proxy=str(tmp_path / "node_modules" / ".bin" / "configurable-http-proxy"),
    )
    (tmp_path / "jupyterhub_config.py").write_text(config, encoding="utf-8")
    with closing(Process([sys.executable, "-m", "jupyterhub"], cwd=tmp_path)) as server:
        eventually(lambda: "now running" in server.stderr or not server.running, 120)
        assert "now running" in server.stderr, server.stderr
        yield f"http://127.0.0.1:{ports[0]}/school/"


def test_five_learners_get_a_copy_flip_a_switch_and_show_in_progress(hub, tmp_path):
    homes = [tmp_path / "home" / name for name in NAMES]
    earlier = homes[0] / "my-lab" / "notebooks" / "02-the-or-that-hides.ipynb"
    earlier.parent.mkdir(parents=True)
    earlier.write_text("my work")
    (homes[0] / "email.py").write_text("raise SystemExit")

    with chromium() as browser:
        room = {name: Learner(browser) for name in NAMES}
        for name, learner in room.items():
            learner.page.goto(hub)
            learner.page.get_by_label("Username").fill(name)
            learner.page.get_by_label("Password").fill(PASSWORD)
            learner.page.locator("#login_submit").click(no_wait_after=True)
        for number, (name, learner) in enumerate(room.items()):
            learner.wait_for_kernel(LESSON)
            assert learner.page.url.startswith(f"{hub}user/{name}/lab")
            answer = "[tool['name'] for tool in r['tools']]" if number < 3 else "['echo']"
            cell = f"""import liarlab as lab
lab.check("read-names", lambda r: {answer})
lab.board(["no-ttl"])"""
            learner.write({learner.code_cells()[0]["id"]: cell})
            learner.scroll_to("lab.board(")
            learner.page.evaluate("void window.jupyterapp.commands.execute('notebook:run-cell')")
        for learner in room.values():
            assert "tells 1 lie" in learner.flip("no-ttl")
            check = learner.page.locator('.liarlab-live [data-clause="ttl-present"]').first
            assert "catches the lie" in check.text_content()
        assert learner.page.evaluate(AUTOSAVE_SECONDS) >= 60, "a busy Hub takes seconds to save"

    assert earlier.read_text() == "my work"
    table = csv.DictReader(io.StringIO(liarlab("progress", *homes, "--csv").stdout))
    standings = ["solved"] * 3 + ["stuck: 1 try, last wrong"] * 2
    assert {row["learner"]: row["read-names"] for row in table} == dict(
        zip(NAMES, standings, strict=True)
    )
