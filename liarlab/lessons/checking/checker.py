"""Run a learner's answer against cases from live servers, and say what happened."""

import ast
import copy
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any, Literal

from liarlab.core.endless import Endless
from liarlab.core.guard import Crash, guarded, read_answer
from liarlab.core.learner_code import Function, blank_helpers, is_blank, returns_nothing
from liarlab.display.view import RUN_UP_TO_HERE
from liarlab.text import clip, listed, printable

Grade = Literal["caught", "right", "not yet", "missed", "false alarm", "wrong", "crashed"]


@dataclass(frozen=True)
class Outcome:
    """What the learner is told of one answer."""

    state: Grade
    sentence: str
    evidence: str = ""

    @property
    def solved(self) -> bool:
        return self.state in ("caught", "right")

    def __bool__(self) -> bool:
        return self.solved

    @property
    def icon(self) -> str:
        return "✓" if self.solved else "○" if self.state == "not yet" else "✗"


class Rejected(Exception):
    """Raised by any step of a judge, to stop at the first thing that is wrong with an answer."""

    def __init__(self, state: Grade, sentence: str, evidence: str = "") -> None:
        self.outcome = Outcome(state, sentence, evidence)


@dataclass(frozen=True)
class Case:
    server: str
    args: tuple[Any, ...]
    want: Any  # worked out from what that server just sent
    evidence: str


def not_yet() -> Rejected:
    return Rejected("not yet", "Write your answer in place of the `...`, and run it again.")


def written(answer: object) -> Function:
    if is_blank(answer):
        raise not_yet()
    if not callable(answer):
        raise Rejected("wrong", "Hand over the function itself, with no () after its name.")
    return answer


def written_file(answer: object) -> ast.Module:
    if not isinstance(answer, str):
        raise Rejected("wrong", "Hand over the file's text: the variable that %%source filled.")
    try:
        tree = ast.parse(answer)
    except SyntaxError as error:
        where = place_in(answer, error.lineno or 1)
        raise Rejected("crashed", f"{type(error).__name__}: {error.msg}, {where}") from None
    if any(map(is_stub, ast.walk(tree))):
        raise not_yet()
    return tree


def is_stub(node: ast.AST) -> bool:
    """A function that still ends in `...`. One left after an answer's `assert` does no harm."""
    if not (isinstance(node, ast.FunctionDef) and ast.unparse(node.body[-1]) == "..."):
        return False
    return not any(isinstance(each, ast.Assert | ast.Return) for each in ast.walk(node))


def place_in(file: str, number: int) -> str:
    """A file may be joined from several cells, so a line is counted from the `def` above it."""
    lines = file.split("\n")[:number]
    line_text = printable(clip(lines[-1].strip(), 200))
    for count, line in enumerate(reversed(lines), 1):
        if found := re.match(r"def (\w+)", line):
            return f"at line {count} of {found[1]}: {line_text}"
        if re.match(r"[\w@]", line):
            break
    return f"at: {line_text}"


def attempt(
    function: Function,
    server: str,
    *args: Any,
    allow: tuple[type[BaseException], ...] = (),
    copying: bool = True,
) -> Any:
    """Call it on copies, so that no answer can spoil the next case."""
    copies = [copy.deepcopy(arg) if isinstance(arg, dict | list) else arg for arg in args]
    try:
        return guarded(function, *(copies if copying else args), allow=(Rejected, *allow))
    except Crash as crash:
        sentence = f"On {server}, your code raised an error."
        if isinstance(crash.__cause__, Endless):
            sentence = f"On {server}, your code had to be stopped. Does its loop end?"
        elif type(crash.__cause__) is NameError:
            sentence += f" Define or import that name. After a restart, {RUN_UP_TO_HERE}"
        raise Rejected("crashed", sentence, str(crash)) from None


def written_with_return(answer: object) -> Function:
    function = written(answer)
    if returns_nothing(function):
        tip = "Write your answer in place of any `...`, and give it back with `return`."
        raise Rejected("not yet", f"Your function returns nothing. {tip}")
    if stubs := blank_helpers(function):
        raise Rejected("not yet", f"It calls {stubs[0]}, which is not written yet. Do that first.")
    return function


def answers(function: object, cases: Iterable[Case]) -> Iterator[tuple[Case, Any]]:
    """Each case with the function's answer. A case is run only when it is asked for."""
    function = written_with_return(function)
    return ((case, attempt(function, case.server, *case.args)) for case in cases)


def shown(value: Any) -> str:
    return printable(clip(repr(value), 200))


def reader(function: object, cases: Iterable[Case], same: Function | None = None) -> Outcome:
    """Judge a function that returns a value."""
    tried = 0
    for case, answer in answers(function, cases):
        tried += 1
        if not (same or equal)(answer, case.want):
            wanted = f"wanted {shown(case.want)}\ngot    {shown(answer)}\n{case.evidence}"
            raise Rejected("wrong", f"On {case.server}:", wanted.strip())
    return Outcome("right", f"It agrees with what live servers sent, in all {tried} cases.")


def equal(answer: Any, want: Any) -> bool:
    """A tuple is as good as a list, but False is not 0."""
    if isinstance(answer, list | tuple) and isinstance(want, list | tuple):
        return len(answer) == len(want) and all(map(equal, answer, want))
    return bool(answer == want) and isinstance(answer, bool) == isinstance(want, bool)


def said_by(answer: Any) -> bool | None:
    try:
        return read_answer(answer)
    except Crash:
        kind = type(answer).__name__
        raise Rejected("wrong", f"Return True or False, not the {kind} {shown(answer)}.") from None


def predicate(function: object, cases: Iterable[Case], *, accuses: bool = False) -> Outcome:
    """Judge a check. `want` is True where the server keeps the clause, and None for can't tell.

    With `accuses`, the check is lesson 2's kind, which returns True for a liar.
    """
    return compare_verdicts(answers(function, cases), accuses=accuses)


def compare_verdicts(given: Iterable[tuple[Case, Any]], *, accuses: bool = False) -> Outcome:
    def keeps(answer: Any) -> bool | None:
        return None if (said := said_by(answer)) is None else said != accuses

    trials = ((case, keeps(answer), answer) for case, answer in given)
    done, lesser = [], []
    for case, said, answer in trials:
        done.append((case, said, answer))
        if said is case.want:
            continue
        if case.want is None:  # a missed lie or a false alarm matters more than a missing None
            lesser.append(mismatch(case, said, shown(answer), accuses))
        elif all(c.want is None or s is (not c.want) for c, s, _ in chain(done, trials)):
            meaning = "the server lies" if accuses else "the server keeps the clause"
            raise Rejected("wrong", f"Every answer is turned round. Return True when {meaning}.")
        else:
            raise mismatch(case, said, shown(answer), accuses)
    if lesser:
        raise lesser[0]
    sentence = "Your check caught every lie, and raised no false alarm."
    return Outcome("caught", sentence, tally([case for case, _, _ in done]))


def tally(cases: list[Case]) -> str:
    words = {"caught": False, "cleared": True, "can't tell": None}
    parts = {word: [c.server for c in cases if c.want is want] for word, want in words.items()}
    return "\n".join(f"{word}: {listed(who, 4)}" for word, who in parts.items() if who)


def mismatch(case: Case, keeps: bool | None, answer: str, accuses: bool) -> Rejected:
    says = f"Your check says {answer} on {case.server}"
    tip = ""
    if keeps is None:
        tip = " None means can't tell, and a function that ends with no `return` gives None."
        tip += f" Return {case.want != accuses} here."
    if case.want is False:
        return Rejected("missed", f"{says}, so this lie gets through.{tip}", case.evidence)
    if case.want is None:
        state: Grade = "wrong" if keeps else "false alarm"
        return Rejected(state, f"{says}, where it cannot tell. Return None.", case.evidence)
    if keeps is None:
        return Rejected("wrong", f"{says}, where it can tell.{tip}", case.evidence)
    why = f"That server does not have the fault that this check is for, so return {not accuses}."
    return Rejected("false alarm", f"{says}. {why}", case.evidence)
