"""Lesson 1's switches: a pytest test and a small app, each in front of the same live server."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from liarlab.bundled.servers import Server, advertised, launch
from liarlab.display.panel import Panel, Picture, Values
from liarlab.display.view import render
from liarlab.errors import interruptible
from liarlab.lessons.workshop.cell_pytest import run_tests
from liarlab.liar.choice import UNNAMED
from liarlab.liar.mutant import Lie, mutant
from liarlab.text import listed
from liarlab.transports.frames import Json

LIES = {
    "no-ttl": "Leave out ttlMs",
    "no-scope": "Leave out cacheScope",
    "missing-tool": "Leave out a tool",
    "shouts": "Answer in capitals",
}
DECISIONS = ("AssertionError", "Failed", "KeyError")  # any other red is no catch
VERDICTS = {  # by whether the test is green, and whether the app works
    (True, True): "✓ The app works, and the test is green.",
    (True, False): "⚠ Missed: the app is broken, and the test is still green.",
    (False, False): "✓ Caught: the app is broken, and the test has gone red.",
    (False, True): "⚠ False alarm: the app works, and the test is red.",
}


def shouting() -> Lie:
    @mutant(breaks=UNNAMED, on="called")
    def shouts(result: Json) -> None:  # nested, so that a server process need not import pytest
        for part in result["content"]:
            part["text"] = part["text"].upper()

    return shouts


@dataclass(frozen=True)
class App:
    tools: list[str]
    says: str
    works: bool = False


def open_app(server: Server) -> App:
    """What its user sees. As real apps do, it refuses a list that lacks a stamp."""
    result = server.list_tools()
    if missing := [stamp for stamp in ("ttlMs", "cacheScope") if stamp not in result]:
        return App([], f"Could not load tools: the list has no {missing[0]}.")
    tools = [tool["name"] for tool in result["tools"]]
    if gone := [name for name in advertised() if name not in tools]:
        return App(tools, f"Unknown tool: {gone[0]}.")
    echo = server.call("echo", message="hello")["content"][0]["text"]
    return App(tools, f"Sent hello, got {echo}.", works=echo == "hello")


class SideBySide(Panel):
    kind = "side-by-side"

    def __init__(self, test: Callable[..., Any]) -> None:
        self._test = test
        super().__init__(dict.fromkeys(LIES, (False, True)), {id: id == "no-ttl" for id in LIES})

    def draw(self, values: Values) -> Picture:
        on = [id for id in LIES if values[id]]
        server = launch(*(shouting() if id == "shouts" else id for id in on))
        fixtures = {"server": server, "result": server.list_tools()}
        run = run_tests([self._test], fixtures, "--tb=no")
        app = open_app(server)
        verdict = VERDICTS[run.green, app.works]
        if errors := [each.why for each in run.problems if each.error not in DECISIONS]:
            verdict = f"⚠ The test crashed, so it says nothing of the server. {errors[0]}"
        shown = {"green": run.green, "report": run.report, "app": app, "verdict": verdict}
        html = render("side_by_side", lies=LIES, on=on, tools=advertised(), **shown)
        text = [f"Switched on: {listed(on, len(on))}.", run.report, f"The app: {app.says}", verdict]
        return Picture("\n".join(text), html, verdict)


@interruptible
def side_by_side(test: Callable[..., Any]) -> Panel:
    """Each flip starts a server, runs the test on it with pytest, and opens the app on it.

    The test can take the fixtures `server`, and `result`, which is that server's list of tools.
    """
    return SideBySide(test)
