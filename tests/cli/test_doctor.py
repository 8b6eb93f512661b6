"""`doctor` and a lesson's first cell name the cause and the fix."""

import json
import os
import select
import socket
import subprocess
import sys
import sysconfig

import pytest

from liarlab.cli.commands import doctor
from tests.helpers import code_cells, lessons, liarlab, posix_only, run
from tests.kernel import kernel

pytestmark = pytest.mark.slow

FIRST_CELL = code_cells(lessons("notebooks")["01-read-the-wire.ipynb"])[0].source


def problem(**env):
    done = liarlab("doctor", env=env)
    assert done.returncode == 1
    assert done.stdout.count("PROBLEM") == done.stdout.count("fix: ") == 1, done.stdout
    return done.stdout


@pytest.fixture
def old_mcp(tmp_path):
    """A path on which mcp is 1.x, as far as package metadata can tell."""
    (tmp_path / "mcp-1.30.0.dist-info").mkdir()
    (tmp_path / "mcp-1.30.0.dist-info" / "METADATA").write_text("Name: mcp\nVersion: 1.30.0\n")
    return str(tmp_path)


@pytest.fixture
def other_python(tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "other"], check=True)
    return tmp_path / "other" / "bin" / "python"


def test_a_sound_install():
    done = liarlab("doctor")
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "Ready for the course.")


@pytest.fixture
def behind_a_proxy(monkeypatch):
    """A proxy of ours that nothing may connect to."""
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        monkeypatch.setenv("HTTP_PROXY", f"http://me:hunter2@127.0.0.1:{proxy.getsockname()[1]}")
        yield
        assert select.select([proxy], [], [], 0)[0] == []


def test_a_proxy_is_noticed_and_the_lessons_go_round_it(behind_a_proxy, monkeypatch):
    check = doctor.proxy()
    assert "The lessons go round it" in check.finding and "NO_PROXY" in check.finding
    assert not check.fix and "hunter2" not in str(check)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    assert doctor.proxy().finding.startswith("No proxy")


def test_a_client_that_would_use_the_proxy_is_a_problem(behind_a_proxy, monkeypatch):
    monkeypatch.setattr("liarlab.transports.http.LOOPBACK", ())
    assert "NO_PROXY" in doctor.proxy().fix


def test_mcp_1(old_mcp):
    said = problem(PYTHONPATH=old_mcp)
    assert "mcp 1.30.0 is installed" in said
    assert 'pip install "mcp<3,>=2.4"' in said


def test_a_missing_widget_extension(tmp_path, monkeypatch):
    monkeypatch.setattr("jupyter_core.paths.jupyter_path", lambda *_: [str(tmp_path)])
    check = doctor.widgets()
    assert "jupyterlab-manager is missing" in check.finding
    assert check.fix.endswith("jupyterlab_widgets")


def test_a_disabled_widget_extension(tmp_path):
    (tmp_path / "labconfig").mkdir()
    disabled = {"disabledExtensions": {"@jupyter-widgets/jupyterlab-manager": True}}
    (tmp_path / "labconfig" / "page_config.json").write_text(json.dumps(disabled))
    assert "labextension enable" in problem(JUPYTER_CONFIG_PATH=str(tmp_path))


@posix_only
def test_a_kernel_from_another_environment(other_python, tmp_path, monkeypatch):
    folder = tmp_path / "kernels" / "python3"
    folder.mkdir(parents=True)
    argv = [str(other_python), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    env = {"PYTHONPATH": sysconfig.get_path("purelib")}  # so that it starts
    (folder / "kernel.json").write_text(json.dumps({"argv": argv, "env": env}))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    check = doctor.kernel()
    assert f"from another environment: {tmp_path / 'other'}" in check.finding
    assert f"remove {folder}" in check.fix


def test_a_kernel_that_cannot_start(tmp_path):
    (tmp_path / "ipykernel_launcher.py").write_text("raise ImportError('a broken install')")
    assert "cannot start a kernel: ImportError: a broken install" in problem(
        PYTHONPATH=str(tmp_path)
    )


def test_a_folder_in_which_jupyter_cannot_keep_its_kernels_files(tmp_path, monkeypatch):
    (tmp_path / "a-file").touch()
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(tmp_path / "a-file" / "runtime"))
    assert "JUPYTER_RUNTIME_DIR" in doctor.kernel().fix


@posix_only
def test_the_first_cell_on_a_kernel_without_liarlab(other_python, tmp_path):
    (tmp_path / "cell.py").write_text(FIRST_CELL)  # a traceback quotes the line, comment and all
    done = run(other_python, "cell.py", cwd=tmp_path)
    assert "Wrong kernel: reopen with `liarlab start`" in done.stderr


def test_the_first_cell_on_a_kernel_with_mcp_1(old_mcp):
    with kernel(old_mcp, env={**os.environ, "PYTHONPATH": old_mcp}) as lesson:
        said = lesson.run(FIRST_CELL)
    assert said.startswith("PROBLEM  mcp 1.30.0") and "fix: " in said and "liarlab start" in said
