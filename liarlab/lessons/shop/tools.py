"""What lesson 12's cells call: clients, the inherited suite, hints and the file to take home."""

import inspect
import sys
import threading
from contextlib import ExitStack
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import httpx2

from liarlab.contracts.shop import inherited
from liarlab.contracts.shop.contract import ShopContract, api_of
from liarlab.contracts.shop.service import Shop, on_loopback
from liarlab.core.front import Front, Interceptor
from liarlab.core.learner_code import Function
from liarlab.core.matrix import Row
from liarlab.core.mutant import Mutant
from liarlab.display.view import View, render
from liarlab.errors import interruptible
from liarlab.lessons.checking.checker import Rejected
from liarlab.lessons.shop.answers import contract_of
from liarlab.lessons.shop.marked_cells import MarkedCells
from liarlab.lessons.shop.standards import liars_about, on_unseen_shops, pass_on_the_real_shop
from liarlab.lessons.shop.take_home import take_home

LEGEND = "  - is what the real shop sent, and + is what this one sent."
TESTS = {name: test for name, test in vars(inherited).items() if name.startswith("test_")}


def as_mutants(*edits: Function) -> list[Mutant[Interceptor]]:
    return [Mutant(getattr(x, "__name__", "your mutant"), "", None, Interceptor(x)) for x in edits]


def inherited_suite(*edits: Function) -> dict[str, str]:
    """Each of the team's tests, and whether it passed, failed or crashed."""

    def result(test: Function) -> str:
        front = Front(api_of(Shop), as_mutants(*edits))
        try:
            with api_of(Shop).client(front) as api:
                test(api)
        except Exception as error:
            if front.trouble:
                raise front.trouble from None
            return "failed" if isinstance(error, AssertionError) else "crashed"
        return "passed"

    return {name: result(test) for name, test in TESTS.items()}


class ShopTools:
    app = Shop  # for lab.Contract(app=shop.app)

    def __init__(self) -> None:
        self._cells = MarkedCells()
        if shell := "IPython" in sys.modules and sys.modules["IPython"].get_ipython():
            shell.events.register("post_run_cell", self._cells.after_cell)

    def __repr__(self) -> str:
        return "<the shop>"

    @cached_property
    def url(self) -> str:
        """The address of one real shop, for curl or a browser."""
        server = on_loopback()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        return f"http://127.0.0.1:{server.server_port}"

    def client(self, *mutants: Function) -> httpx2.Client:
        """A client of a fresh shop, behind these mutants. It has nothing to close."""
        api = api_of(Shop)
        return ExitStack().enter_context(api.client(Front(api, as_mutants(*mutants))))

    def show_suite(self) -> View:
        """The team's tests, as source."""
        return View("\n".join(map(inspect.getsource, TESTS.values())).strip())

    @interruptible
    def run_suite(self, *mutants: Function) -> View:
        """Run the team's tests, behind these mutants."""
        results = inherited_suite(*mutants)
        word = "GREEN" if set(results.values()) == {"passed"} else "RED"
        lines = [word, *(f"  {end:8}{test}" for test, end in results.items())]
        return View("\n".join(lines), is_green=word == "GREEN")

    @interruptible
    def hint(self, checks: Any, about: str = "") -> View:
        """How the shops that the judge spoke of differ from the real one."""
        contract = contract_of(checks)
        try:
            pass_on_the_real_shop(contract)
        except Rejected as rejection:
            return View(f"First: {rejection.outcome.sentence}")
        lines = []
        for standard in on_unseen_shops(contract, liars_about(about)):
            for fault in standard.faults:
                for place, shop in enumerate(fault.shops):
                    lines += [f"  {'and:' if place else fault.what}"]
                    lines += ShopContract().difference(Row((shop,), {}))
        if not lines:
            return View("No lie gets through, so there is no reply to show.")
        return View("\n".join([LEGEND, *lines]), render("diff", lines=[LEGEND, *lines]))

    @interruptible
    def board(self, checks: Any, mutants: Any = None, twins: Any = None) -> Any:
        """A switch for each mutant and twin. Each flip runs the checks again."""
        return contract_of(checks, mutants, twins).board()

    @interruptible
    def take_home(self, folder: str | Path = "") -> View:
        """Make the marked cells into a pytest file, and run it. With `folder`, save it there."""
        return take_home(self._cells, folder)


@cache
def open_shop() -> ShopTools:
    """Lesson 12's HTTP service, and the tools that go with it."""
    return ShopTools()
