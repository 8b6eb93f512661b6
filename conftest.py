import os

import pytest

# Kernels inherit this, so a lesson's output does not depend on what earlier runs solved.
os.environ["LIARLAB_PROGRESS"] = ""


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the tests marked slow")


def pytest_collection_modifyitems(config, items):
    for item in items:
        if item.get_closest_marker("slow") and not config.getoption("--slow"):
            item.add_marker(pytest.mark.skip(reason="slow: run with --slow"))
