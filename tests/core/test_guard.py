"""No way of writing a loop gets a learner's code past the guard."""

import itertools
import signal
import sys
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import pytest

from liarlab.core import endless
from liarlab.core.guard import Crash, StoppedAnswer, guarded, read_answer


@pytest.fixture(autouse=True)
def few_steps(monkeypatch):
    monkeypatch.setattr(endless, "MAX_STEPS", 2000)
    before = sys.gettrace(), signal.getsignal(signal.SIGINT)
    yield
    assert (sys.gettrace(), signal.getsignal(signal.SIGINT)) == before
    assert not tracemalloc.is_tracing()


# fmt: off
def one_line():
    while True: pass  # noqa: E701
# fmt: on


def retries():
    while True:
        try:
            return {}["ttlMs"]
        except:  # noqa: E722
            continue


def retries_a_loop():
    caught = []
    while True:
        try:
            one_line()
        except BaseException as error:
            caught.append(error)


def suppresses():
    while True:
        with suppress(BaseException):
            while True:
                pass


def gives_up():
    try:
        one_line()
    except:  # noqa: E722
        return True


def loops_in_finally():
    try:
        one_line()
    finally:
        retries()


def walks_what_it_grows():
    tools = [1]
    for tool in tools:
        tools.append(tool)


class Cache:
    def get(self):
        return [n for n in itertools.count()]  # noqa: C416


@pytest.mark.parametrize(
    ("function", "line"),
    [
        (one_line, "while True: pass"),
        (partial(one_line), "while True: pass"),
        (retries, "at line"),
        (retries_a_loop, "one_line()\nThat line called one_line"),
        (suppresses, "at line"),
        (gives_up, "That line called one_line"),
        (loops_in_finally, "at line"),
        (walks_what_it_grows, "tool"),
        (Cache().get, "itertools.count()"),
    ],
)
def test_a_loop_is_stopped_and_its_line_is_named(function, line):
    with pytest.raises(Crash, match="still going after 2,000 steps") as crash:
        guarded(function)
    assert line in str(crash.value)


def test_a_loop_that_retries_an_endless_recursion_is_stopped():
    def deeper():
        return 1 + deeper()

    def retries_it():
        for _ in range(50):
            with suppress(Exception):
                deeper()

    with pytest.raises(Crash, match="(?s)RecursionError.*called deeper"):
        guarded(retries_it)


def test_it_holds_in_a_thread_and_inside_another_guard():
    def outer():
        while True:
            with suppress(Crash):
                guarded(retries, patience=0.01)

    with ThreadPoolExecutor() as threads, pytest.raises(Crash, match="2,000 steps"):
        threads.submit(guarded, outer).result()


def test_a_stopped_loop_still_cleans_up():
    closed = []

    def opens():
        try:
            one_line()
        finally:
            closed.append(True)

    with pytest.raises(Crash):
        guarded(opens)
    assert closed


def test_a_list_that_doubles_is_stopped_by_its_size(monkeypatch):
    def doubles():
        tools = [0]
        while len(tools) < 2**25:
            tools += tools

    monkeypatch.setattr(endless, "MAX_MEGABYTES", 10)
    monkeypatch.setattr(endless, "MEASURE_AFTER_CPU_S", 0)
    monkeypatch.setattr(endless, "MEASURE_EVERY_S", 0)
    with pytest.raises(Crash, match="filled 10 MB of memory, at line"):
        guarded(doubles)


@pytest.mark.skipif(sys.platform != "linux", reason="no other system holds a process to a limit")
def test_a_list_that_grows_inside_a_built_in_is_stopped(monkeypatch):
    def repeats():
        tools = [bytes(1_000_000)]
        tools.extend(itertools.islice(map(bytearray, tools), 1000))

    monkeypatch.setattr(endless, "CEILING_MEGABYTES", 50)
    with pytest.raises(Crash, match=r"MemoryError, at line \d+: tools.extend"):
        guarded(repeats)
    assert bytearray(100_000_000)


def test_a_loop_that_waits_is_stopped_by_the_clock(monkeypatch):
    def polls():
        while True:
            time.sleep(0.005)

    monkeypatch.setattr(endless, "MAX_SECONDS", 0.02)
    with pytest.raises(Crash, match=r"after 0\.02 seconds, at line"):
        guarded(polls)


def test_a_librarys_lines_are_not_counted():
    import copy

    assert guarded(lambda: len(copy.deepcopy([[n] for n in "ab"] * 5000))) == 10_000


@pytest.mark.usefixtures("stop_button")
def test_one_press_of_stop_gets_past_a_bare_except():
    presses = []

    def stubborn():
        while True:
            try:
                if not presses:
                    presses.append(1)
                    signal.raise_signal(signal.SIGINT)
            except:  # noqa: E722
                continue

    with pytest.raises(StoppedAnswer, match="at line"):
        guarded(stubborn)


def test_a_debugger_keeps_its_tracer():
    def debugger(frame, event, argument): ...

    before = sys.gettrace()
    sys.settrace(debugger)
    try:
        assert guarded(sys.gettrace) is debugger
    finally:
        sys.settrace(before)


def test_one_rule_reads_an_answer():
    assert [*map(read_answer, (True, 1, False, 0, None))] == [True, True, False, False, None]
    for answer in ("False", [], 2):
        with pytest.raises(Crash, match="not True, False or None"):
            read_answer(answer)
