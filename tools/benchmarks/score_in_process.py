"""`liarlab score -- pytest` against a whole run for each lie, and at ten times the size."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from subprocess import DEVNULL

import psutil

from tools.benchmarks import LIARLAB, seconds

PYTEST = [sys.executable, "-m", "pytest", "-q"]
SUITE = """
import pytest
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route
from starlette.testclient import TestClient

SHELVES = [f"/shelf-{{chr(97 + n // 26)}}{{chr(97 + n % 26)}}" for n in range({routes})]

def book(request):
    if request.path_params["id"] > 100:
        return JSONResponse({{"error": "no such book"}}, 404)
    return JSONResponse({{"id": request.path_params["id"], "title": "Dune", "price": 12}})

client = TestClient(Starlette(routes=[Route(x + "/{{id:int}}", book) for x in SHELVES]))

@pytest.mark.parametrize("shelf", SHELVES)
def test_book(shelf):
    reply = client.get(f"{{shelf}}/1")
    assert reply.status_code == 200 and reply.json()["title"] == "Dune"

@pytest.mark.parametrize("shelf", SHELVES)
def test_no_such_book(shelf):
    assert client.get(f"{{shelf}}/101").status_code == 404
"""


def measured(folder: Path, routes: int, env: dict[str, str]) -> tuple[float, int, int]:
    """The seconds, the number of lies, and the peak memory of `score`'s own process."""
    (folder / "test_shop.py").write_text(SUITE.format(routes=routes), encoding="utf-8")
    start, peak = time.perf_counter(), 0
    with (folder / "score.json").open("wb") as output:
        command = [*LIARLAB, "score", "--json", "--", *PYTEST]
        process = psutil.Popen(command, cwd=folder, env=env, stdout=output, stderr=DEVNULL)
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.05)
    lies = (folder / "score.json").read_text(encoding="utf-8").count('"outcome"')
    return time.perf_counter() - start, lies, peak


def ratio(folder: Path, env: dict[str, str]) -> str:
    score, lies, _ = measured(folder, 20, env)
    whole = seconds(lambda: subprocess.check_call(PYTEST, cwd=folder, env=env, stdout=DEVNULL), 3)
    return (
        f"{score:.0f} s for {lies} lies, against {whole:.2f} s for a whole run: "
        f"{score / lies / whole:.3f} of a run for each lie (target: 0.03)"
    )


def run() -> Iterator[str]:
    lean = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    with tempfile.TemporaryDirectory() as name:
        yield f"score of 40 tests, one job: {ratio(Path(name), dict(os.environ))}"
        yield f"the same where pytest loads no plugin: {ratio(Path(name), lean)}"
        small, large = (measured(Path(name), routes, lean) for routes in (4, 40))
    yield (
        f"from {small[1]} lies to {large[1]}, with ten times the tests and routes: "
        f"{large[0] / small[0]:.1f} times the time, {large[2] / small[2]:.1f} times the memory"
    )
