"""Stop a learner's code that loops or fills the memory, with no thread and no process.

A browser's Python has neither, so the code is traced. It is stopped only on a line of the
learner's, and a library that it calls is never left half way.
"""

import dis
import signal
import sys
import threading
import time
import traceback
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

MAX_STEPS = 1_000_000  # lines are counted, so a busy loop ends at the same point on any machine
MAX_SECONDS = 30
MAX_MEGABYTES = 200
CEILING_MEGABYTES = 1000  # for a single line, such as `tools.extend(map(dict, tools))`
STEPS_TO_CLEAN_UP = 100  # for `finally` and `with`, after the first stop
SPARE_FRAMES = 100
MEASURE_AFTER_CPU_S = 0.1  # measuring memory is slow, and most calls are over by then
MEASURE_EVERY_S = 0.005

_ceiling = threading.Lock()


class Endless(BaseException):
    """No `Exception`, so that a learner's own `except Exception` lets it through."""


def is_learners(module: dict[str, Any]) -> bool:
    """Whether these globals are of a notebook or a user's file, and not of a library."""
    return is_users_file(module.get("__name__"), module.get("__file__"))


@lru_cache(4096)
def is_users_file(module: str | None, file: str | None) -> bool:
    ours = (module or "").startswith(("liarlab.", "liarlab_"))
    libraries = str(Path(dis.__file__).parent), "site-packages", "dist-packages"
    return not (ours or any(folder in (file or "") for folder in libraries))


@lru_cache(256)
def jumps_to_themselves(code: CodeType) -> set[int]:
    """Python 3.11 reports no line for such a jump, which is all there is of `while True: pass`."""
    steps = dis.get_instructions(code)
    return {step.offset for step in steps if "JUMP" in step.opname and step.argval == step.offset}


def is_nearly_too_deep() -> bool:
    try:
        return bool(sys._getframe(sys.getrecursionlimit() - SPARE_FRAMES))
    except ValueError:
        return False


class WhenDropped:
    def __init__(self, action: Callable[[], None]) -> None:
        self._action = action

    def __del__(self) -> None:
        self._action()


@lru_cache(1)
def pages_in_use(_tenth_of_a_second: int) -> int:
    """A judge makes thousands of short calls, and they share a reading."""
    return int(Path("/proc/self/statm").read_bytes().split()[5])


@contextmanager
def memory_ceiling() -> Iterator[None]:
    """A loop inside a built-in runs no line to be stopped at. Linux can make it a MemoryError."""
    if sys.platform != "linux" or not _ceiling.acquire(blocking=False):  # a process has only one
        yield
        return
    import resource

    before = soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    try:
        used = pages_in_use(int(time.monotonic() * 10)) * resource.getpagesize()
        if soft == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (used + CEILING_MEGABYTES * 10**6, hard))
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, before)
        _ceiling.release()


class Limits:
    """Traces one call. Once `stopped` is set, the call is over, whatever the code catches."""

    def __init__(self, patience: float) -> None:
        self.stopped: BaseException | None = None
        self._max_steps, self._max_seconds = int(MAX_STEPS * patience), MAX_SECONDS * patience
        self._steps = self._spared_until = 0
        self._start, self._cpu_start = time.monotonic(), time.process_time()
        self._next_measure = self._start + MEASURE_EVERY_S
        self._least_memory, self._measures_memory = sys.maxsize, False
        self._line_tracer = self._on_line  # kept here, since Python only borrows it for a call

    @contextmanager
    def applied(self) -> Iterator[None]:
        tracer, handler = sys.gettrace(), signal.getsignal(signal.SIGINT)
        takes_stop = threading.current_thread() is threading.main_thread() and (
            handler is signal.default_int_handler or is_method_of_limits(handler)
        )
        measures_coverage = type(getattr(tracer, "__self__", tracer)).__module__[:8] == "coverage"
        if tracer and not (is_method_of_limits(tracer) or measures_coverage):
            yield  # a debugger keeps its breakpoints
            return
        try:
            if takes_stop:
                signal.signal(signal.SIGINT, self._on_stop_button)
            with memory_ceiling():
                sys.settrace(self._on_call)
                yield
        finally:
            sys.settrace(tracer)
            if takes_stop:
                signal.signal(signal.SIGINT, handler)
            if self._measures_memory:
                tracemalloc.stop()

    def _on_call(self, frame: FrameType, event: str, argument: object) -> Any:
        module = frame.f_globals
        if not is_users_file(module.get("__name__"), module.get("__file__")):
            return None
        if not self.stopped and is_nearly_too_deep():  # at the limit, Python would drop this tracer
            self.stopped = RecursionError("maximum recursion depth exceeded")
        if jumps_to_themselves(frame.f_code):
            frame.f_trace_opcodes = True
        return self._line_tracer

    def _on_line(self, frame: FrameType, event: str, argument: object) -> Any:
        if event == "line" or (
            event == "opcode" and frame.f_lasti in jumps_to_themselves(frame.f_code)
        ):
            self._steps += 1
            if not self.stopped and (limit := self._limit_reached()):
                self.stopped = Endless(limit)
            if self.stopped and self._steps > self._spared_until:
                # Python drops a tracer that raises, so a bare `except:` would loop on unwatched.
                frame.f_trace = WhenDropped(lambda: self._resume(frame))  # type: ignore[assignment]
                if self._spared_until:  # the first one keeps its traceback, to name the line
                    raise type(self.stopped)
                self._spared_until = self._steps + STEPS_TO_CLEAN_UP
                raise self.stopped
        return None

    def _resume(self, frame: FrameType) -> None:
        sys.settrace(self._on_call)
        frame.f_trace = self._line_tracer

    def _on_stop_button(self, number: int, frame: FrameType | None) -> None:
        self.stopped = KeyboardInterrupt()
        tracers = self._on_call.__code__, self._on_line.__code__
        if not any(each.f_code in tracers for each, _ in traceback.walk_stack(frame)):
            self._spared_until = self._steps + STEPS_TO_CLEAN_UP
            raise self.stopped  # inside a tracer, it waits for the learner's next line

    def _limit_reached(self) -> str:
        if self._steps > self._max_steps:
            return f"still going after {self._max_steps:,} steps"
        if (now := time.monotonic()) < self._next_measure:
            return ""
        self._next_measure = now + MEASURE_EVERY_S
        if now - self._start > self._max_seconds:
            return f"still going after {self._max_seconds:g} seconds"
        if time.process_time() - self._cpu_start < MEASURE_AFTER_CPU_S:
            return ""
        if not tracemalloc.is_tracing():
            self._measures_memory = True
            tracemalloc.start()
        memory, _ = tracemalloc.get_traced_memory()
        self._least_memory = min(self._least_memory, memory)
        if memory - self._least_memory > MAX_MEGABYTES * 1e6:
            return f"still going after it had filled {MAX_MEGABYTES} MB of memory"
        return ""


def is_method_of_limits(function: object) -> bool:
    return isinstance(getattr(function, "__self__", None), Limits)


@contextmanager
def unwatched() -> Iterator[None]:
    """For library code that a guarded call spends long in: tracing would slow it down."""
    tracer = sys.gettrace()
    sys.settrace(None if is_method_of_limits(tracer) else tracer)
    try:
        yield
    finally:
        sys.settrace(tracer)
