"""Run the test functions of a notebook's cells with pytest."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from textwrap import dedent
from types import ModuleType
from typing import Any

from pytest import fixture

from liarlab.core.learner_code import is_blank
from liarlab.core.pytest_run import TestRun, run_pytest
from liarlab.errors import LabError

NOTEBOOKS_NAMES = (
    "globals().update((name, value) for name, value in "
    "vars(__import__('sys').modules[{!r}]).items() if not name.startswith('__'))\n"
)


def fixtures_plugin(values: Mapping[str, object]) -> ModuleType:
    def fixture_of(name: str) -> object:
        return fixture(name=name)(lambda: values[name])

    module = ModuleType("notebook_fixtures")
    vars(module).update({f"fixture_{name}": fixture_of(name) for name in values})
    return module


def source_of(function: object) -> str:
    if not (inspect.isfunction(function) and function.__name__.isidentifier()):
        raise LabError(f"Give the name of a function made with `def`, and no (), not {function!r}.")
    return dedent(inspect.getsource(function))


def run_tests(
    tests: Sequence[Callable[..., Any]], fixtures: Mapping[str, object], *options: str
) -> TestRun:
    """pytest explains an `assert` only in a file that it imports, so the tests are put in one."""
    if not tests:
        raise LabError("Name the tests to run, as in lab.pytest(test_echo).")
    sources = [source_of(test) for test in tests]
    for test in tests:
        if not test.__name__.startswith("test"):
            raise LabError(f"pytest would not run {test.__name__}: a test's name starts with test.")
    text = "\n".join([NOTEBOOKS_NAMES.format(tests[0].__module__), *sources])
    ids = [f"test_lesson.py::{test.__name__}" for test in tests]
    return run_pytest("test_lesson.py", text, *ids, *options, plugins=[fixtures_plugin(fixtures)])


def pytest(*tests: Callable[..., Any], **fixtures: object) -> None:
    """Run these test functions with pytest, and print its report. Each keyword is a fixture."""
    # A mutant that is still a stub turns a test red too, and that red would prove nothing.
    stubs = [f.__name__ for f in fixtures.values() if inspect.isfunction(f) and is_blank(f)]
    if stubs := [name for name in stubs if name != "<lambda>"]:
        print(f"○ Not yet. Write {' and '.join(stubs)}, then run this cell again.")
    else:
        print(run_tests(tests, fixtures).coloured_report)
