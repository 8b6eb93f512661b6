"""The judges of lesson 9: derived liars, and a pytest file."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from liarlab.core.diff import reply_diff
from liarlab.core.endless import Endless
from liarlab.core.pytest_run import TestRun
from liarlab.display.spinner import working
from liarlab.inside.reporter import Ending
from liarlab.lessons.checking.cases import about
from liarlab.lessons.checking.checker import Outcome, Rejected, place_in, written_file
from liarlab.lessons.checking.family import FOUR, WORSE, replies
from liarlab.lessons.checking.own_lies import function_of, same, served
from liarlab.lessons.what_if import WhatIf, run_in
from liarlab.text import clip, printable


def derived_liar(answer: object) -> Outcome:
    function_of(answer)
    for base, honest in replies():
        if len(honest["tools"]) >= 2:
            first, second, *rest = honest["tools"]
            wanted, told = {**honest, "tools": [second, first, *rest]}, served(answer, base)
            if not same(told, wanted):
                what = "does more, or less, than move two whole tools. - is wanted, + is yours"
                what = "changes nothing. Edit `result` in place" if same(told, honest) else what
                evidence = about(base) + "\n".join(reply_diff(wanted, told))
                raise Rejected("wrong", f"In front of {base}, your liar {what}.", evidence)
    return Outcome("right", "It tells the same one lie, however the good server changes.")


@dataclass(frozen=True)
class Scenario:
    story: str
    green: bool  # what the file should be
    advice: str
    servers: WhatIf


def scenarios() -> Iterator[Scenario]:
    yield Scenario("nothing is wrong", True, "", WhatIf())
    for lie, clause in zip(WORSE, FOUR, strict=True):
        advice = "In the first test, assert that the good server breaks no clause at all."
        story = f"the good server alone breaks {clause}"
        yield Scenario(story, False, advice, WhatIf({"good": [lie]}))
    for lie in WORSE:
        advice = "In the second test, assert that the mutant still breaks its clause."
        yield Scenario(f"{lie} is mended", False, advice, WhatIf({lie: []}))
    for lie in WORSE:
        for other, clause in zip(WORSE, FOUR, strict=True):
            if other != lie:
                advice = "In the second test, assert that it breaks `clause` and nothing else."
                both, swapped = WhatIf({lie: [lie, other]}), WhatIf({lie: [other]})
                yield Scenario(f"{lie} also breaks {clause}", False, advice, both)
                advice = "In the second test, assert which clause it breaks: it must be `clause`."
                yield Scenario(f"{lie} breaks {clause} instead", False, advice, swapped)
    advice = "Demand nothing that the contract does not."
    grown, brief = WhatIf({}, ["grown"], ["shout"]), WhatIf({}, ["short-ttl"])
    yield Scenario("the good server and its contract both gain a tool", True, advice, grown)
    yield Scenario("the good server stamps a shorter TTL", True, advice, brief)


def pytest_file(answer: str) -> Outcome:
    written_file(answer)
    tried = list(scenarios())
    with working("Running your file", len(tried)) as step:
        for scenario in tried:
            step(scenario.story)
            run = run_in(scenario.servers, answer, "-x", "--tb=no")
            if bool(run) != scenario.green or any(map(was_stopped, run.problems)):
                raise complaint(answer, scenario, run)
    evidence = (
        "green when nothing is wrong, and when the good server changes honestly\n"
        "red   when the good server breaks any one clause\n"
        "red   when any mutant is mended, tells a second lie, or tells another"
    )
    return Outcome("caught", f"Real pytest ran your file {len(tried)} times.", evidence)


def placed(words: str, file: str, line: int | None) -> str:
    return printable(clip(words, 200)) + (f", {place_in(file, line)}" if line else "")


def was_stopped(ending: Ending) -> bool:
    return ending.error == Endless.__name__


def complaint(file: str, scenario: Scenario, run: TestRun) -> Rejected:
    when = f"When {scenario.story},"
    if run:
        asserts = any(isinstance(node, ast.Assert) for node in ast.walk(ast.parse(file)))
        tip = "" if asserts else " pytest ignores what a test returns."
        sentence = f"{when} every test still passes, and one should fail."
        return Rejected("missed", sentence, scenario.advice + tip)
    if not run.problems:
        return Rejected("missed", "pytest ran no test. Do their names start with test_?")
    first = run.problems[0]
    if was_stopped(first):
        sentence = f"{when} your file had to be stopped. Is there a loop?"
        return Rejected("crashed", sentence, placed(first.message, file, first.line))
    if first.state == "crashed":
        evidence = placed(first.why, file, first.line)
        return Rejected("crashed", f"{when} your file raised an error.", evidence)
    sentence = f"{when} your file goes red. {scenario.advice}".strip()
    return Rejected("false alarm", sentence, placed(first.why, file, first.line))
