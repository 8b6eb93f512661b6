"""Server processes live as long as their kernel, and no longer."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psutil
import pytest

import liarlab as lab
from liarlab.bundled.source import source
from tests.helpers import alive, all_end, code_cells, lessons, posix_only, standalone
from tests.kernel import kernel

EVERY_KIND = """
import liarlab as lab
lab.launch("good"), lab.launch("paged").restart(), lab.launch("worse", http=True)
lab.board(["no-ttl", "restart-order"], on=["no-ttl"])
"""


def pids(processes):
    return {process.pid for process in processes}


@pytest.mark.slow
@pytest.mark.parametrize("end", ["shut down", "restarted", "killed"])
def test_no_server_outlives_its_kernel(end, tmp_path):
    with kernel(tmp_path) as lesson:
        assert "Broken: ttl-present" in lesson.run(EVERY_KIND)
        children = lesson.children
        assert any("--http" in child.cmdline() for child in children)
        {
            "shut down": lesson.manager.shutdown_kernel,
            "restarted": lesson.manager.restart_kernel,
            "killed": lesson.process.kill,
        }[end]()
        assert all_end(pids(children))


@pytest.mark.slow
def test_ten_runs_leave_the_processes_of_one(tmp_path):
    with kernel(tmp_path) as lesson:
        first = lesson.run(EVERY_KIND), pids(lesson.children)
        for _ in range(9):
            last = lesson.run(EVERY_KIND)
        assert (last, pids(lesson.children)) == first


@pytest.mark.slow
def test_an_interrupted_cell_costs_one_line(tmp_path, diary):
    with kernel(tmp_path) as lesson:
        lesson.run("import liarlab as lab, threading, time; lab.ask('good')")
        for slow in (f"lab.audit({standalone('mute')})", "lab.ask(lambda result: time.sleep(3))"):
            cell = f"threading.Timer(1, print, ['now'], {{'flush': True}}).start()\n{slow}"
            said = lesson.run(cell, on_output=lesson.manager.interrupt_kernel)
            assert said.splitlines()[-1].startswith("Interrupted. Nothing is lost")
            assert set(said.splitlines()[:-1]) <= {"now", ""}
            assert lesson.run("lab.ask('short-ttl')['ttlMs']") == "2000"
        assert all_end(diary("pid"))


@pytest.mark.slow
@posix_only
@pytest.mark.parametrize("http", [False, True])
def test_stop_ends_a_looping_mutant_and_no_other_server(http, tmp_path, stop_button):
    learner = os.getpid()

    def loops(result):
        (tmp_path / "pid").write_text(str(os.getpid()))
        os.kill(learner, signal.SIGINT)
        while True:
            pass

    bystander = lab.launch("rotates", http=not http)
    before = bystander.list_tools()
    with pytest.raises(KeyboardInterrupt):
        lab.launch(loops, http=http).list_tools()
    assert not alive(int((tmp_path / "pid").read_text()))
    assert "ttlMs" in lab.launch("no-scope", http=http).list_tools()
    assert bystander.list_tools() != before  # it remembers its first list


@pytest.mark.slow
@pytest.mark.parametrize("victim", ["the relay", "the server behind it"])
def test_a_server_killed_under_the_board_costs_one_message(victim):
    board = lab.board(["no-ttl"])
    relay = psutil.Process(source()._links["stdio-0"].process.popen.pid)
    behind = [child for child in relay.children() if child.cmdline()[-1].endswith("good.py")]
    (relay if victim == "the relay" else behind[0]).kill()
    board.move({"no-ttl": True})
    assert "The next try starts a new server." in board.text
    assert "Broken" not in board.text and "Traceback" not in board.text
    board.move({}, again=True)
    assert "Broken: ttl-present" in board.text
    assert all_end(pids(behind))


@pytest.mark.slow
@pytest.mark.crowd
def test_ten_learners_share_nothing(tmp_path):
    solved = lessons("solutions")["08-public-means-everyone.ipynb"]
    env = {**os.environ, "LIARLAB_PROGRESS": ".liarlab-progress"}

    def learn(lesson):
        said = [lesson.run(cell.source) for cell in code_cells(solved)]
        assert said[-1].startswith("Solved: 2 of 2 required.")
        assert any(text.startswith("✗ LEAK") for text in said)
        private = lesson.run(
            "import liarlab.paths; print(server.url, liarlab.paths.temporary_folder())"
        )
        return [*private.split(" ", 1), *pids(lesson.children)]

    with ExitStack() as stack, ThreadPoolExecutor(10) as room:
        folders = [tmp_path / str(seat) for seat in range(10)]
        for folder in folders:
            folder.mkdir()
        kernels = [stack.enter_context(kernel(folder, env=env)) for folder in folders]
        owned = [thing for things in room.map(learn, kernels) for thing in things]
    assert len(owned) == len(set(owned)) > 30
    assert all(len(list(folder.glob(".liarlab-progress/*"))) == 2 for folder in folders)
