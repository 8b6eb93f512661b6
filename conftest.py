import os
import re

import pytest

# Kernels inherit this, so a lesson's output does not depend on what earlier runs solved.
os.environ["LIARLAB_PROGRESS"] = ""

# Slow tests that repeat a quicker one on more seeds, lessons, learners, browsers or projects.
# They do not fit in CI's time, and `.ci/run --all` adds them.
LONG = [
    r"fails_three_times_in_ten_earns_no_ok\[(?![01]\])",
    r"test_foreign.py::test_(fastmcp|a_server_on_mcp_1)_raises",
    r"firefox",
    r"test_every_page_passes_axe_and_fits_the_screen\[dark",
    r"earns_its_ticks_there\[every",
    r"test_a_lesson_runs_to_its_end_with_every_widget_drawn\[(?![34]\])",
    r"test_no_cell_fails_and_each_exercise_earns_its_tick\[\w+/(0[5-9]|1[01])",
    r"test_fresh_processes_give_the_same_verdicts",
    r"test_ten_learners_share_nothing",
]


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the tests marked slow")
    parser.addoption("--all", action="store_true", help="with --slow, also the longest of them")


def pytest_collection_modifyitems(config, items):
    for item in items:
        if item.get_closest_marker("slow") and not config.getoption("--slow"):
            item.add_marker(pytest.mark.skip(reason="slow: run with --slow"))
        elif re.search("|".join(LONG), item.nodeid) and not config.getoption("--all"):
            item.add_marker(pytest.mark.skip(reason="long: run with --slow --all"))
