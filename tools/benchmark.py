"""Measure each speed target as a ratio in one run: python tools/benchmark.py [NAME ...]"""

import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

import nbformat
import psutil
from nbclient import NotebookClient

import liarlab as lab
from liarlab.pool import bundled, url_of
from liarlab.wire.process import Process
from liarlab.wire.stdio import StdioLink

ROOT = Path(__file__).resolve().parent.parent
LIARLAB = [sys.executable, "-m", "liarlab"]


def seconds(work: Callable[[], object], times: int = 5) -> float:
    def once() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return statistics.median(once() for _ in range(times))


def output(*argv: str) -> bytes:
    return subprocess.run(argv, check=True, capture_output=True).stdout


def launch_seconds() -> float:
    """From starting good.py to its first list. Stopping it is not counted."""

    def once() -> float:
        start = time.perf_counter()
        with lab.connect(bundled("good.py")) as server:
            server.list_tools()
            return time.perf_counter() - start

    return statistics.median(once() for _ in range(5))


def flip() -> Iterator[str]:
    launch = launch_seconds()
    boards = {
        "4 one-list mutants": ["no-ttl", "no-scope", "missing-tool", "reversed"],
        "7 mutants that need more looks": [
            *("rotates", "restart-order", "restart-schema", "needs-discover"),
            *("unlocks-after-call", "cursor-loop", "scope-flips"),
        ],
        "3 mutants of later reuse": ["changes-early", "changes-next-call", "public-but-personal"],
    }
    for name, mutants in boards.items():
        worst = 0.0
        for switch in lab.board(mutants).widget.children[0].children[: len(mutants)]:
            times = []
            for _ in range(9):
                times.append(seconds(partial(setattr, switch, "value", True), 1))
                switch.value = False
            worst = max(worst, statistics.median(times))
        yield (
            f"slowest flip of {name}: {worst * 1000:.0f} ms against a launch of {launch:.2f} s, "
            f"{launch / worst:.0f}× faster (target: 10×)"
        )


def matrix() -> Iterator[str]:
    verdicts = set[bytes]()
    warm = seconds(lambda: verdicts.add(output(*LIARLAB, "matrix", "--json")), 1)
    fresh = seconds(lambda: verdicts.add(output(*LIARLAB, "matrix", "--json", "--fresh")), 1)
    yield (
        f"matrix: {warm:.1f} s against {fresh:.1f} s with --fresh, {warm / fresh:.2f} of it "
        f"(target: 0.2); {'the same' if len(verdicts) == 1 else 'DIFFERENT'} verdicts"
    )


def http() -> Iterator[str]:
    launch = launch_seconds()
    with closing(StdioLink(bundled("good.py", "--http", "0"))) as server:
        options = ["--tools", ",".join(lab.advertised()), "--cacheable", "--call", "health"]
        audit = seconds(partial(output, *LIARLAB, "audit", *options, "--url", url_of(server)))
    yield (
        f"the audit command over HTTP: {audit:.2f} s against a launch of {launch:.2f} s, "
        f"{audit / launch:.1f}× (target: 2× at most)"
    )


def size() -> Iterator[str]:
    """Our own CPU time, since the clock would mostly show an audit's fixed waits."""
    costs = []
    for tools in (500, 5000):
        server = [sys.executable, str(ROOT / "tests" / "standalone.py"), f"{tools}-tools"]
        start = time.process_time()
        lab.audit(server)
        cpu = time.process_time() - start
        tracemalloc.start()
        lab.audit(server)
        costs.append((cpu, tracemalloc.get_traced_memory()[1] / 1e6))
        tracemalloc.stop()
    (cpu, memory), (more_cpu, more_memory) = costs
    yield (
        f"500 to 5,000 tools: CPU {cpu:.2f} to {more_cpu:.2f} s, {more_cpu / cpu:.1f}×; "
        f"heap {memory:.0f} to {more_memory:.0f} MB, {more_memory / memory:.1f}× (linear: 10×)"
    )


def memory() -> Iterator[str]:
    """JupyterLab's server, then each lesson's kernel with all that it starts, at its peak."""
    with tempfile.TemporaryDirectory() as folder:
        flags = ["--no-browser", "--ip=127.0.0.1", "--port=0"]
        with closing(Process([*LIARLAB, "start", folder, "--", *flags])) as jupyter:
            while jupyter.running and "token=" not in jupyter.stderr:
                time.sleep(0.5)
            yield f"JupyterLab: {megabytes([psutil.Process(jupyter.popen.pid)]):.0f} MB"
    for path in sorted((ROOT / "solutions").glob("*.ipynb")):
        script = f"import tools.benchmark as b; b.execute({str(path)!r})"
        runner = psutil.Popen([sys.executable, "-c", script], cwd=ROOT, stderr=subprocess.DEVNULL)
        peak = 0.0
        while runner.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, megabytes(runner.children(recursive=True)))
            time.sleep(0.05)
        yield f"{path.stem}: {peak:.0f} MB" if runner.returncode == 0 else f"{path.stem} FAILED"


def megabytes(processes: list[psutil.Process]) -> float:
    """Linux's PSS, which splits a shared page among those that map it."""
    return sum(process.memory_full_info().pss for process in processes) / 1e6


def execute(path: str) -> None:
    NotebookClient(nbformat.read(path, as_version=4)).execute(cwd=str(Path(path).parent))


if __name__ == "__main__":
    everything = {each.__name__: each for each in (flip, http, size, matrix, memory)}
    for name in sys.argv[1:] or everything:
        for line in everything[name]():
            print(line, flush=True)
