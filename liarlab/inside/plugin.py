"""What `score` adds to pytest: it reports on each test, and reruns the tests that it is told to.

After one collection, each rerun is a fork of this process, so no run sees what another one left
in memory. The first run is pytest's own, with the project's reports and gates.
"""

import atexit
import gc
import importlib
import os
import signal
import sys
import sysconfig
import threading
from collections import Counter
from collections.abc import Generator
from contextlib import suppress
from dataclasses import asdict
from itertools import chain
from typing import Any

import pytest

from .link import VARIABLE, ask
from .reporter import Ending, Reporter

Wrapper = Generator[None, Any, None]
COLLECTION = "collection"  # stands for a test, where a file cannot be imported


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config: Any) -> Wrapper:
    # What the tests start, be it a server or another pytest, is not ours to score.
    if os.environ.pop(VARIABLE, None):
        os.environ["PYTEST_PLUGINS"] = os.environ["PYTEST_PLUGINS"].partition(",")[2]
        rerunner = Rerunner(**ask("session"))
        early_config.pluginmanager.register(rerunner)
        early_config.pluginmanager.register(Reporter(rerunner.report))
        if rerunner.rerun:
            early_config.known_args_namespace.no_cov = True
    yield


class Rerunner:
    def __init__(self, rerun: bool, temporary: str, imports: list[str]) -> None:
        self.rerun, self.temporary, self.imports = rerun, temporary, imports
        # A test's key is the same on each run, even where its id holds a random parameter.
        self.items: dict[str, Any] = {}
        self.keys: dict[str, str] = {}
        self.namesakes = Counter[str]()
        self.enough = False

    def report(self, ending: Ending) -> None:
        test = self.keys.get(ending.test, COLLECTION)
        self.enough |= ask("ending", test=test, ending=asdict(ending))

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_cmdline_main(self, config: Any) -> Wrapper:
        if hasattr(config.option, "numprocesses"):
            config.option.numprocesses = 0  # xdist
        if self.rerun:
            vars(config.option).update(xmlpath=None, no_cov=True, basetemp=self.temporary)
        yield

    def pytest_itemcollected(self, item: Any) -> None:
        name = item.nodeid.partition("[")[0]
        self.namesakes[name] += 1
        key = self.keys[item.nodeid] = f"{name} {self.namesakes[name]}"
        self.items[key] = item

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        ask("test", test=self.keys.get(nodeid, nodeid), name=nodeid)

    def pytest_runtest_logfinish(self) -> None:
        ask("test", test="", name="")

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: Any) -> bool | None:
        self.collected_with = set(sys.modules)
        self.can_fork = hasattr(os, "fork") and threading.active_count() == 1
        if not self.rerun:
            return None
        for name in ("lfplugin", "nfplugin", "stepwiseplugin"):  # or --lf would rerun our failures
            session.config.pluginmanager.set_blocked(name)
        if not session.testsfailed:
            self.report(Ending("", "passed"))
            for name in self.imports:  # once here, and not once in each fork
                with suppress(Exception):
                    importlib.import_module(name)
            gc.freeze()  # or each fork's collector would copy the whole heap
            while (order := ask("ready"))["fork"]:
                self.in_a_fork(session, order["units"])
            self.run(session, order["units"])
        ask("done")
        return True

    def in_a_fork(self, session: Any, units: list[list[str]]) -> None:
        if child := os.fork():
            os.waitpid(child, 0)
            with suppress(OSError):
                os.killpg(child, signal.SIGKILL)  # whatever its tests left running
            ask("reaped")
            return
        try:
            os.setpgid(0, 0)
            atexit._clear()
            self.run(session, units)
            ask("done")
            atexit._run_exitfuncs()
        finally:
            os._exit(0)

    def run(self, session: Any, units: list[list[str]]) -> None:
        """Stop after the first unit in which a test fails. A unit's tests may need each other."""
        last_of_unit = {unit[-1] for unit in units}
        keys = [key for key in chain(*units) if key in self.items]
        for key, following in zip(keys, [*keys[1:], ""], strict=False):
            item = self.items[key]
            item.repr_failure = item._repr_failure_py = lambda *_, **__: ""  # tracebacks are slow
            item.ihook.pytest_runtest_protocol(item=item, nextitem=self.items.get(following))
            if self.enough and key in last_of_unit:
                break
        with suppress(Exception):
            session._setupstate.teardown_exact(None)

    def pytest_sessionfinish(self, exitstatus: int) -> None:
        if not self.rerun and exitstatus in (0, 1, 5):  # the tests ran to their end
            installed = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
            imports = [
                name
                for name, module in list(sys.modules.items())
                if name not in self.collected_with
                and str(getattr(module, "__dict__", {}).get("__file__")).startswith(installed)
            ]
            ask("done", can_fork=self.can_fork, imports=imports)
