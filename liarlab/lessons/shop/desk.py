"""What lesson 12's cells call: clients, the inherited suite, hints, the board and the file."""

import inspect
import sys
from functools import cache
from pathlib import Path

import httpx2

from liarlab.bundled.scratch import Scratch
from liarlab.contracts.shop import inherited, take_home
from liarlab.contracts.shop.client import SERVICE, client
from liarlab.contracts.shop.relay import Mutant
from liarlab.display.view import View, render
from liarlab.errors import LabError, interruptible
from liarlab.lessons.checking.checker import Rejected
from liarlab.lessons.shop.board import board
from liarlab.lessons.shop.kept import KeptCells
from liarlab.lessons.shop.runs import Functions, Watched, crash_of, named_functions
from liarlab.lessons.shop.standards import on_real_shop, on_unseen_shops
from liarlab.lessons.shop.tours import LEGEND, differences, inherited_suite, tour


class ShopDesk:
    def __init__(self) -> None:
        self._cells = KeptCells()
        if shell := "IPython" in sys.modules and sys.modules["IPython"].get_ipython():
            shell.events.register("post_run_cell", self._cells.after_cell)

    def __repr__(self) -> str:
        return "<the shop>"

    @property
    def url(self) -> str:
        """The real shop's address, for curl or a browser."""
        return SERVICE.url

    def client(self, *mutants: Mutant) -> httpx2.Client:
        """A client of a fresh shop, behind these mutants."""
        return client(mutants=[*map(Watched, mutants)])

    def show_suite(self) -> View:
        """The team's tests, as source."""
        tests = [test for name, test in vars(inherited).items() if name.startswith("test_")]
        return View("\n".join(map(inspect.getsource, tests)).strip())

    @interruptible
    def run_suite(self, *mutants: Mutant) -> View:
        """Run the team's tests, behind these mutants."""
        watched = [*map(Watched, mutants)]
        results = inherited_suite(watched)
        if crash := crash_of(watched):
            raise LabError(f"Your mutant raised {crash.what}")
        word = "GREEN" if set(results.values()) == {"passed"} else "RED"
        return View("\n".join([word, *(f"  {end:8}{test}" for test, end in results.items())]))

    @interruptible
    def hint(self, checks: Functions) -> View:
        """The second hint: how the shops that the judge spoke of differ from the real one."""
        checks = named_functions(checks, "checks")
        try:
            on_real_shop(checks)
        except Rejected as rejection:
            return View(f"Mend this first: {rejection.outcome.sentence}")
        if not checks:
            return View("Write a check first.")
        lines = []
        for fault in (fault for each in on_unseen_shops(checks) for fault in each.faults):
            for place, shop in enumerate(fault.shops):
                lines += [f"  {'and:' if place else fault.what}"]
                lines += differences(tour(shop), shop.breaks)[:8]
        if not lines:
            return View("No lie gets through, so there is no reply to show.")
        lines.insert(0, LEGEND)
        return View("\n".join(lines), render("diff", lines=lines))

    @interruptible
    def board(self, checks: Functions, mutants: Functions, twins: Functions) -> View:
        """A switch for each mutant and twin. Each flip runs the checks again."""
        edits = {**named_functions(mutants, "mutants"), **named_functions(twins, "twins")}
        if not (named_functions(checks, "checks") and edits):
            return View("The board needs a check and a mutant. Write them, and run this again.")
        return board(named_functions(checks, "checks"), edits)

    @interruptible
    def take_home(self, folder: str | Path = "") -> View:
        """Make the marked cells into a pytest file, and run it. With `folder`, save it there."""
        files = take_home.files(self._cells.sources())
        scratch = Scratch()
        for name, text in files.items():
            scratch.write(name, text)
        run = scratch.pytest(files[take_home.TEST_FILE])
        lines = [repr(run)]
        if any("NameError" in why for why in run.crashed.values()):
            lines.append("Define or import that name in a `# take-home:` cell, and run that cell.")
        if folder:
            lines.append(f"Saved in {take_home.save(files, Path(folder))}. Run `pytest` there.")
        return View("\n".join(lines))


@cache
def open_shop() -> ShopDesk:
    """Lesson 12's HTTP service, and the tools that go with it."""
    return ShopDesk()
