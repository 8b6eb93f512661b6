"""Run the test functions of a notebook's cells with pytest."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from contextlib import chdir
from functools import partial, wraps
from pathlib import Path
from textwrap import dedent
from types import ModuleType
from typing import Any

from pytest import Function, fail, fixture

from liarlab.core.guard import guarded
from liarlab.core.learner_code import is_blank
from liarlab.core.output import capped_output
from liarlab.core.pytest_run import TestRun
from liarlab.errors import LabError
from liarlab.lessons.kernel_pytest import run_file

NOTEBOOKS_NAMES = (
    "globals().update((name, value) for name, value in "
    "vars(__import__('sys').modules[{!r}]).items() if not name.startswith('__'))\n"
)


class Stopped(fail.Exception):  # type: ignore[name-defined,misc]
    """A test looped, or its server did not answer. pytest prints just the message."""


class GuardPlugin:
    """Runs each test in the notebook's folder, and keeps one that loops from hanging the kernel."""

    def __init__(self) -> None:
        self._notebook_folder = Path.cwd()

    def pytest_runtest_call(self, item: Function) -> None:
        test = item.obj

        @wraps(test)
        def within_limits(**arguments: object) -> Any:
            try:
                with chdir(self._notebook_folder), capped_output():
                    return guarded(partial(test, **arguments), allow=(BaseException,))
            except LabError as error:
                message = str(error)
            raise Stopped(message, pytrace=False)

        item.obj = within_limits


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
) -> tuple[TestRun, str]:
    """pytest explains an `assert` only in a file that it imports, so the tests are put in one."""
    if not tests:
        raise LabError("Name the tests to run, as in lab.pytest(test_echo).")
    sources = [source_of(test) for test in tests]
    for test in tests:
        if not test.__name__.startswith("test"):
            raise LabError(f"pytest would not run {test.__name__}: a test's name starts with test.")
    text = "\n".join([NOTEBOOKS_NAMES.format(tests[0].__module__), *sources])
    ids = [f"test_lesson.py::{test.__name__}" for test in tests]
    return run_file(
        "test_lesson.py", text, [*ids, *options], GuardPlugin(), fixtures_plugin(fixtures)
    )


def pytest(*tests: Callable[..., Any], **fixtures: object) -> None:
    """Run these test functions with pytest, and print its report. Each keyword is a fixture."""
    # A mutant that is still a stub turns a test red too, and that red would prove nothing.
    stubs = [f.__name__ for f in fixtures.values() if inspect.isfunction(f) and is_blank(f)]
    if stubs := [name for name in stubs if name != "<lambda>"]:
        print(f"○ Not yet. Write {' and '.join(stubs)}, then run this cell again.")
    else:
        print(run_tests(tests, fixtures)[1])
