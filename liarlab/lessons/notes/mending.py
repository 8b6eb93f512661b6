"""Is the learner's notes server honest, and does it still do all that the stock one does?"""

import sys
import time
from pathlib import Path

from liarlab.bundled.scratch import Scratch
from liarlab.contracts.server.clauses import CLAUSES
from liarlab.contracts.server.observation import ttl_of
from liarlab.errors import ProbeError
from liarlab.lessons.checking.checker import Outcome, Rejected
from liarlab.lessons.notes.stock import FLAG_FILE, FLAGGED_TOOL, SERVER_FILE, TOOLS, is_stock
from liarlab.probe.audit import audit
from liarlab.probe.connect import connect
from liarlab.probe.connection import Connection, Misuse
from liarlab.text import as_json, clip, printable
from liarlab.transports.frames import Json, dig

TIMEOUT_S = 30
WATCH_S = 3  # for the flag to show, beyond any TTL
LONGEST_WAIT_S = 10
passed: set[str] = set()  # the sources that earned their tick, for take-home to look up


def judge_server(source: str) -> Outcome:
    if is_stock(source):
        raise Rejected("not yet", "This is still the stock server. Edit it, and run both cells.")
    copy = Scratch()
    command, flag = [sys.executable, str(copy.write(SERVER_FILE, source))], copy.folder / FLAG_FILE
    try:
        announces = use_it(command, flag)
        flag.unlink()
        report = audit(command, tools=TOOLS, change=flag.touch, timeout=TIMEOUT_S)
    except (ProbeError, Misuse) as error:
        said = str(error).replace(str(copy.folder), "")
        raise Rejected("crashed", "Your server could not be probed.", said) from None
    for id in report.failed:
        line = report.lines[id]
        raise Rejected("wrong", f"It breaks {id} ({line.rule}).", line.evidence)
    if (stamps := report.lines["ttl-valid"]).verdict != "pass":
        raise Rejected("wrong", "Its stamps could not be judged.", stamps.evidence)
    if announces and (promise := report.lines["change-announced"]).verdict != "pass":
        sentence = "It still declares listChanged, and no listener was told of the change."
        raise Rejected("wrong", sentence, promise.evidence)
    passed.add(source)
    tally = "The audit: {pass} pass, {fail} fail, {unproven} unproven.".format_map(report.counts)
    return Outcome("right", "The tools and the flag work, and no clause fails.", tally)


def use_it(command: list[str], flag: Path) -> bool:
    """An audit calls no tool, so a server that has lost its work could pass one.

    Returns whether the server declares listChanged.
    """
    with connect(command, timeout=TIMEOUT_S) as server:
        expect("Keep its tools as they were, with the flag off.", TOOLS, names(server.list_tools()))
        for number, text in enumerate(["milk", "eggs"], 1):
            expect("Keep add_note working.", number, returned(server, "add_note", text=text))
        expect("Keep read_notes working.", ["milk", "eggs"], returned(server, "read_notes"))
        time.sleep(0.3)  # a watcher that ignores the flag has had its turn by now
        expect("Keep its tools as they were, with the flag off.", TOOLS, names(server.list_tools()))
        *old, new = looks_across(server, flag)
        feature = f"Keep the feature: the flag must switch {FLAGGED_TOOL} on, beside the others."
        got = names(new["result"])
        expect(feature, [*TOOLS, FLAGGED_TOOL], sorted(got, key=lambda name: name == FLAGGED_TOOL))
        expect(f"Keep {FLAGGED_TOOL} working.", "milk\neggs", returned(server, FLAGGED_TOOL))
        announces = dig(server.request("server/discover"), "capabilities", "tools", "listChanged")
        if not announces:
            keeps_its_ttl(old, new)
        return bool(announces)


def looks_across(server: Connection, flag: Path) -> list[Json]:
    """Raise the flag, and look until the list has changed or there is no point in waiting."""
    looks = [server.look()]
    flag.touch()
    wait = min(ttl_of(looks[0]["result"]) / 1000, LONGEST_WAIT_S)
    deadline = time.monotonic() + wait + WATCH_S
    while time.monotonic() < deadline:
        looks.append(server.look())
        if names(looks[-1]["result"]) != TOOLS:
            return looks
        time.sleep(0.005)
    time.sleep(wait + 0.2)  # a server may hold its change until no list of its own is fresh
    return [*looks, server.look()]


def keeps_its_ttl(old: list[Json], new: Json) -> None:
    """A TTL shorter than the gap between two looks is still a promise to whoever looks in it."""
    ttl = ttl_of(old[-1]["result"])
    held_back = new["sent"] - old[-1]["received"] > max(ttl, 200) or ttl < ttl_of(old[0]["result"])
    caught = any(look["sent"] + ttl_of(look["result"]) > new["received"] for look in old)
    if caught or (ttl > 0 and not held_back):
        evidence = f"It stamped ttlMs: {ttl:g} right up to the change, and told nobody."
        raise Rejected("wrong", f"It breaks ttl-kept ({CLAUSES['ttl-kept'].rule}).", evidence)


def names(result: Json) -> list[object]:
    tools = result.get("tools")
    return [dig(tool, "name") for tool in tools] if isinstance(tools, list) else []


def returned(server: Connection, tool: str, **arguments: str) -> object:
    result = server.call(tool, **arguments)
    structured = dig(result, "structuredContent", "result")
    return result.get("content") if structured is None else structured


def expect(sentence: str, wanted: object, got: object) -> None:
    if got != wanted:
        evidence = f"wanted {as_json(wanted)}\ngot    {printable(clip(as_json(got), 300))}"
        raise Rejected("wrong", sentence, evidence)
