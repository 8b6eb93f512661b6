"""The judges of lesson 9: derived liars, and a pytest file."""

from collections.abc import Iterator

from liarlab.core.pytest_run import TestRun
from liarlab.display.spinner import working
from liarlab.lessons.checking.cases import about, sent, tool_names
from liarlab.lessons.checking.checker import Outcome, Rejected, place_in, written_file
from liarlab.lessons.checking.family import FOUR, WORSE, replies
from liarlab.lessons.checking.own_lies import function_of, lost, same, served
from liarlab.lessons.checking.scenarios import Scenario, run_file
from liarlab.text import clip, listed, printable
from liarlab.transports.frames import Json


def derived_liar(answer: object) -> Outcome:
    function_of(answer)
    for base, honest in replies():
        if len(honest["tools"]) >= 2:
            first, second, *rest = honest["tools"]
            wanted, told = {**honest, "tools": [second, first, *rest]}, served(answer, base)
            if not same(told, wanted):
                sentence = f"In front of {base}, your liar {fault(honest, wanted, told)}."
                evidence = f"{about(base)}wanted {tool_names(wanted)}\n{sent(told)}"
                raise Rejected("wrong", sentence, evidence)
    return Outcome("right", "It tells the same one lie, however the good server changes.")


def fault(honest: Json, wanted: Json, told: Json) -> str:
    if same(told, honest):
        return "changes nothing. Edit `result` in place"
    fields = dict.fromkeys(lost(wanted, told) + lost(told, wanted))
    return "does not send the tools as wanted" if "tools" in fields else f"changes {listed(fields)}"


def scenarios() -> Iterator[Scenario]:
    yield Scenario("nothing is wrong", True)
    for lie, clause in zip(WORSE, FOUR, strict=True):
        advice = "In the first test, assert that the good server breaks no clause at all."
        yield Scenario(f"the good server alone breaks {clause}", False, advice, {"good": [lie]})
    for lie in WORSE:
        advice = "In the second test, assert that the mutant still breaks its clause."
        yield Scenario(f"{lie} is mended", False, advice, {lie: []})
    for lie in WORSE:
        for other, clause in zip(WORSE, FOUR, strict=True):
            if other != lie:
                advice = "In the second test, assert that it breaks `clause` and nothing else."
                yield Scenario(f"{lie} also breaks {clause}", False, advice, {lie: [lie, other]})
                advice = "In the second test, assert which clause it breaks: it must be `clause`."
                yield Scenario(f"{lie} breaks {clause} instead", False, advice, {lie: [other]})
    advice = "Demand nothing that the contract does not."
    story = "the good server and its contract both gain a tool"
    yield Scenario(story, True, advice, everywhere=["grown"], advertised=["shout"])
    yield Scenario("the good server stamps a shorter TTL", True, advice, everywhere=["short-ttl"])


def pytest_file(answer: str) -> Outcome:
    written_file(answer)
    tried = list(scenarios())
    with working("Running your file", 1) as step:
        step(f"{len(tried)} runs of pytest")
        runs = run_file(answer, tried)
    for scenario, run in zip(tried, runs, strict=False):
        if run.green != scenario.green:
            raise complaint(answer, scenario, run)
    evidence = (
        "green when nothing is wrong, and when the good server changes honestly\n"
        "red   when the good server breaks any one clause\n"
        "red   when any mutant is mended, tells a second lie, or tells another"
    )
    return Outcome("caught", f"Real pytest ran your file {len(runs)} times.", evidence)


def complaint(file: str, scenario: Scenario, run: TestRun) -> Rejected:
    when = f"When {scenario.story},"
    if run.green:
        tip = "" if "assert" in file else " pytest ignores what a test returns."
        sentence = f"{when} every test still passes, and one should fail."
        return Rejected("missed", sentence, scenario.advice + tip)
    if not run.problems:
        return Rejected("missed", "pytest ran no test. Do their names start with test_?")
    problem = run.problems[0]
    if problem.state == "crashed":
        where = f", {place_in(file, problem.line)}" if problem.line else ""
        evidence = printable(clip(problem.why, 200) + where)
        return Rejected("crashed", f"{when} your file raised an error.", evidence)
    evidence = ": ".join(next(iter(run.failed.items())))
    return Rejected(
        "false alarm", f"{when} your file goes red. {scenario.advice}".strip(), evidence
    )
