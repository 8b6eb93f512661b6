"""Test suites whose outcomes are known beforehand, as a user would write them."""

import shutil
import sys
import textwrap
from pathlib import Path

import pytest

HERE = Path(__file__).parent
NODE = ["node", "--test", str(HERE / "node_suite.mjs")]
needs_node = pytest.mark.skipif(not shutil.which("node"), reason="needs Node")


def python_suite(*steps):
    """A suite that starts fast: it runs these lines, and knows `connect` and `names`."""
    return [sys.executable, "-S", str(HERE / "plain_suite.py"), "\n".join(steps)]


PYTEST = [sys.executable, "-m", "pytest", "-q"]
# A service that is one function, `serve(request)`, so that a run takes a few milliseconds.
OPENING = """\
import os, random, httpx2, pytest
from httpx2 import Response
def serve(request):
    return Response(200, json={"title": "Dune", "price": 12})
api = httpx2.Client(transport=httpx2.MockTransport(lambda x: serve(x)), base_url="http://shop")
"""


def project(folder, tests, name="test_it.py"):
    (folder / name).write_text(OPENING + textwrap.dedent(tests), encoding="utf-8")
    return folder


def outcomes(trials):
    return {id: trial.outcome for id, trial in trials.items()}
