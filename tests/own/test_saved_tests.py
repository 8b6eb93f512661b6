"""The saved file is for the learner's own server, and runs as the lesson says."""

import shlex
import shutil
import sys

import pytest

import liarlab as lab
from liarlab.own.saved_tests import Secrets, server_source, tools_source
from tests.helpers import ROOT, posix_only, run, standalone, standalone_url
from tests.probe.scripted import Scripted

pytestmark = [pytest.mark.slow, posix_only]


def follow(saved, cwd, **env):
    """Run the command that it printed."""
    command = shlex.split(saved.text.splitlines()[-1])
    return run(*command, cwd=cwd, env={"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", **env})


def test_it_is_green_and_then_red_when_a_tool_is_renamed(tmp_path, monkeypatch):
    home = tmp_path / "my server"
    home.mkdir()
    script = shutil.copy(ROOT / "tests" / "standalone.py", home / "server.py")
    (home / "test_contract.py").write_text("mine")
    (home / "conftest.py").write_text("import what_only_their_python_has")
    (home / "pytest.ini").write_text("[pytest]\naddopts = --their-plugin")
    monkeypatch.chdir(tmp_path)
    saved = lab.save_tests([sys.executable, "-S", "my server/server.py", "one-tool"])
    assert "Left out reversed: Fewer than two tools" in saved.text
    assert (home / "test_contract.py").read_text() == "mine"
    assert "6 passed" in follow(saved, cwd=tmp_path).stdout

    script.write_text(script.read_text("utf-8").replace('["north"]', '["south"]'), "utf-8")
    red = follow(saved, cwd=tmp_path)
    assert red.returncode == 1
    assert all(word in red.stdout for word in ("catalog-names", "north", "south"))


def test_it_is_green_for_an_old_server_at_a_url(tmp_path):
    with standalone_url("legacy") as url:
        saved = lab.save_tests(url, tmp_path / "new")
        assert "Left out no-ttl" in saved.text
        done = follow(saved, cwd=tmp_path)
    assert "4 passed" in done.stdout, done.stdout


class Guarded(Scripted):
    stamps = {"ttlMs": 30_000, "cacheScope": "public"}
    stamps_of = {}

    def handle(self, http, request):
        if http.headers["Authorization"] != "Bearer hunter2":
            return http.start(401)
        return super().handle(http, request)

    def result(self, method, caller):
        return super().result(method, caller) | self.stamps | self.stamps_of.get(method, {})


def test_it_guards_todays_stamps_behind_a_token_that_stays_out_of_it(tmp_path):
    server = Guarded()
    with server.serving() as url:
        secrets = {"MCP_URL": f"{url}?key=hunter2", "MCP_AUTHORIZATION": "Bearer hunter2"}
        headers = {"Authorization": secrets["MCP_AUTHORIZATION"]}
        saved = lab.save_tests(secrets["MCP_URL"], tmp_path, headers=headers)
        assert "hunter2" not in saved.text + (tmp_path / "test_contract.py").read_text()
        assert all(f"Set {name} to" in saved.text for name in secrets)
        assert "7 passed" in follow(saved, tmp_path, **secrets).stdout
        assert "Set MCP_URL to" in follow(saved, tmp_path).stdout
        for fallen in ({"ttlMs": 0}, {"cacheScope": "private"}):
            server.stamps_of = {"server/discover": fallen}
            assert "1 failed" in follow(saved, tmp_path, PYTEST_ADDOPTS="-x", **secrets).stdout
        server.stamps = {"ttlMs": 0, "cacheScope": "private"}
        red = follow(saved, tmp_path, PYTEST_ADDOPTS="-x", **secrets).stdout
    assert "FAILED: ttl-positive, scope-public" in red and "hunter2" not in red


def test_a_token_that_comes_back_in_a_tool_s_name_stays_out_of_it(tmp_path):
    server = Guarded()
    server.names = ["north", "notes-of-hunter2"]
    headers = {"Authorization": "Bearer hunter2", "X-Region": "north"}
    secrets = {"MCP_AUTHORIZATION": "Bearer hunter2", "MCP_X_REGION": "north"}
    with server.serving() as url:
        saved = lab.save_tests(url, tmp_path, headers=headers)
        text = (tmp_path / "test_contract.py").read_text()
        assert "hunter2" not in saved.text + text and "'north'" in text
        assert "7 passed" in follow(saved, tmp_path, MCP_TOOL_2=server.names[1], **secrets).stdout


@pytest.mark.parametrize("echo", ["hunter%2F2", "hunter%2f2", "aHVudGVyLzI"])
def test_a_token_that_comes_back_encoded_stays_out_of_it_too(echo):
    headers = {"Authorization": "Bearer hunter/2"}
    source = tools_source([f"notes-of-{echo}", "notes"], "http://127.0.0.1", headers, Secrets())
    assert source == "[os.environ.get('MCP_TOOL_1'), 'notes']"


def test_a_short_token_stays_out_of_it_also_from_inside_a_word():
    headers = {"Authorization": "Bearer hunter2"}
    source = tools_source(["notesofhunter2"], "http://127.0.0.1", headers, Secrets())
    assert source == "[os.environ.get('MCP_TOOL_1')]"


def test_a_secret_in_a_command_stays_out_of_it(tmp_path):
    secrets = Secrets()
    command = ["serve", "--token", "hunter2", "--api-key=hunter2", "pg://me:hunter2@db", "--quiet"]
    source = server_source([*command, "-H", "Authorization: Bearer hunter2"], tmp_path, secrets)
    assert "hunter2" not in source and "'--quiet'" in source
    assert list(secrets) == ["MCP_WORD_3", "MCP_WORD_4", "MCP_WORD_5", "MCP_WORD_8"]


def test_nothing_is_saved_for_a_server_that_dies(tmp_path):
    with pytest.raises(lab.LabError):
        lab.save_tests(standalone("dies"), tmp_path)
    assert not list(tmp_path.iterdir())
