"""Lessons 9 and 10: whole liars, servers and test files, run in real processes."""

import ast
import sys
import time
from collections.abc import Callable

from liarlab.clauses import ONE_LIST
from liarlab.commands.audit import audit
from liarlab.errors import ProbeError
from liarlab.exercises.cases import WORSE, about, names, sent
from liarlab.exercises.checker import (
    Outcome,
    attempt,
    exercise,
    says_nothing,
    two_at_a_time,
    written,
    written_file,
)
from liarlab.learner import blame
from liarlab.liar.library import load
from liarlab.liar.serve import lie
from liarlab.live import Connection, ask, connect
from liarlab.paths import SERVERS
from liarlab.sandbox import Scratch, TestRun
from liarlab.views.working import working

Scenario = tuple[str, bool, Callable[[Scratch], object]]  # what happened, green?, the edit
SHOUT = "@server.tool()\ndef shout(message: str) -> str:\n    return message.upper()\n"
SERVER_FILE = "notes_server.py"


@exercise(9)
def derived_liar(answer: object) -> Outcome:
    edit = written(answer)
    for base in ("good", "grown", "reworded", "short-ttl"):
        honest = ask(base)
        attempt(edit, base, honest)
        told = ask(base, edit)
        first, second, *rest = honest["tools"]
        wanted = {**honest, "tools": [second, first, *rest]}
        if told != wanted:
            same_names = names(told) == names(wanted)
            fault = "changes more than the order" if same_names else "lists other names than wanted"
            fault = "changes nothing. Edit `result` in place" if told == honest else fault
            evidence = f"{about(base)}wanted {names(wanted)}\n{sent(told)}"
            raise Outcome("wrong", f"In front of {base}, your liar {fault}.", evidence)
    return Outcome("right", "It tells the same one lie, however the good server changes.")


def withstands(source: str, scenarios: list[Scenario], files: dict[str, str]) -> Outcome:
    def run(scenario: Scenario) -> TestRun:
        copy = Scratch()
        for name, text in files.items():
            copy.write(name, text)
        scenario[2](copy)
        return copy.pytest(source, "-x")

    tip = (
        "" if "assert" in source else "\nA test fails by `assert`. pytest ignores what it returns."
    )
    with working("Running your file", len(scenarios)) as step:
        for (story, green, _), result in zip(scenarios, two_at_a_time(run, scenarios), strict=True):
            step(story)
            if result.crashed:
                raise Outcome("crashed", f"When {story}, your file raised an error.", repr(result))
            if not (result.passed or result.failed):
                raise Outcome("missed", "pytest ran no test. Do their names start with test_?")
            if green and not result.green:
                raise Outcome("false alarm", f"When {story}, your file goes red.", repr(result))
            if result.green and not green:
                raise Outcome("missed", f"When {story}, your file stays green.", repr(result) + tip)
    evidence = "\n".join(f"{'green' if g else 'red  '} when {story}" for story, g, _ in scenarios)
    return Outcome("caught", f"Real pytest ran your file {len(scenarios)} times.", evidence)


def grow(copy: Scratch) -> None:
    copy.edit_good(SHOUT)
    copy.advertise("shout")


def mending(*mutants: str) -> Callable[[Scratch], None]:
    return lambda copy: copy.mend(*mutants)


def second_lie(copy: Scratch) -> None:
    more = '\nreversed_.on("page")(lambda result: result.pop("ttlMs", None))\n'
    copy.write("servers/mutants.py", copy.read("servers/mutants.py") + more)


@exercise(9)
def pytest_file(answer: str) -> Outcome:
    written_file(answer)
    scenarios: list[Scenario] = [
        ("nothing is wrong", True, lambda _: None),
        ("the good server gains an unadvertised tool", False, lambda copy: copy.edit_good(SHOUT)),
        *((f"{id} is mended", False, mending(id)) for id in WORSE),
        ("reversed starts to tell a second lie", False, second_lie),
        ("the good server and its contract both gain a tool", True, grow),
    ]
    return withstands(answer, scenarios, {})


@exercise(10)
def fix_server(answer: str) -> Outcome:
    if is_stock(answer):
        raise Outcome("not yet", "This is still the stock server. Edit it, and run both cells.")
    copy = Scratch()
    command = [sys.executable, str(copy.write(SERVER_FILE, answer))]
    flag = copy.folder / "export.on"
    clauses = [*ONE_LIST, "stdout-clean", "ttl-kept", "change-announced"]
    try:
        report = audit(command, change=flag.touch, only=clauses, timeout=20)
        flag.unlink()
        with connect(command, timeout=20) as server:
            off = names(server.list_tools())
            flag.touch()
            on = once_changed(server, off)
    except ProbeError as error:
        said = str(error).replace(str(copy.folder), "")
        raise Outcome("crashed", "Your server could not be probed.", said) from None
    for id in report.failed:
        line = report.lines[id]
        raise Outcome("wrong", f"It breaks {id} ({line.rule}).", line.evidence)
    if "export_notes" in off or "export_notes" not in on:
        evidence = f"flag off: {off}\nflag on:  {on}"
        raise Outcome("wrong", "Keep the feature: the flag must switch export_notes on.", evidence)
    return Outcome(
        "right", "The flag still works, and the server breaks no promise.", report.summary
    )


def once_changed(server: Connection, old: list[str]) -> list[str]:
    """The names once they differ from `old`, or after three seconds."""
    deadline = time.monotonic() + 3
    while (now := names(server.list_tools())) == old and time.monotonic() < deadline:
        time.sleep(0.05)
    return now


def code_of(tree: ast.Module) -> list[str]:
    """All but the docstring and the imports."""
    return [ast.dump(node) for node in tree.body if not is_preamble(node)]


def is_preamble(node: ast.stmt) -> bool:
    return says_nothing(node) or isinstance(node, ast.Import | ast.ImportFrom)


def stock_source() -> str:
    return (SERVERS / "stock.py").read_text(encoding="utf-8")


def is_stock(server: str) -> bool:
    return code_of(written_file(server)) == code_of(ast.parse(stock_source()))


@exercise(10)
def stronger_suite(answer: object) -> Outcome:
    suite = written(answer)
    stock = [sys.executable, str(SERVERS / "stock.py")]
    honest = "the server as it is", "extra-fields"
    lies = "missing-tool", "reversed", "duplicate-tool", "no-scope", "ttl-string"
    servers = honest + lies

    def objection(id: str) -> str:
        with connect(stock if id == honest[0] else lie(stock, id)) as server:
            try:
                attempt(suite, id, server, allow=(AssertionError,))
            except AssertionError as error:
                return f"{blame(error, suite)}\n{sent(server.list_tools())}"
        return ""

    with working("Running your suite", len(servers)) as step:
        for id, said in zip(servers, two_at_a_time(objection, servers), strict=True):
            step(id)
            if said and id in honest:
                raise Outcome("false alarm", f"It fails on {id}, which is honest.", said)
            if id in lies and not said:
                raise Outcome("missed", f"No assert fails on {id}.", about(id).strip())
    evidence = f"caught: {', '.join(lies)}\ncleared: {', '.join(honest)}"
    return Outcome("caught", "An assert fails for every lie, and none for the twin.", evidence)


@exercise(10)
def take_home(answer: str, server: str) -> Outcome:
    written_file(answer)
    if is_stock(server):  # an unsolved exercise must not block this one
        server = stock_source().replace('"notes")', '"notes", subscriptions=False)')
    chatty = (
        f"import os; os.write(1, b'Starting...\\n')\nexec(compile({server!r}, __file__, 'exec'))"
    )
    scenarios: list[Scenario] = [
        ("nothing is wrong", True, lambda _: None),
        ("the server prints to stdout", False, lambda copy: copy.write(SERVER_FILE, chatty)),
        ("the fix is undone", False, lambda copy: copy.write(SERVER_FILE, stock_source())),
        ("the mutants stop lying", False, mending(*load().ids(mutants=True))),
    ]
    return withstands(answer, scenarios, {SERVER_FILE: server})
