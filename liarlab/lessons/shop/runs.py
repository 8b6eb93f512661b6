"""Run a learner's checks on one shop, each on a fresh copy of it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import httpx2

from liarlab.contracts.shop.client import client
from liarlab.contracts.shop.relay import Mutant
from liarlab.contracts.shop.unseen import REAL, Variant
from liarlab.core.learner_code import blame
from liarlab.errors import LabError, ProbeError
from liarlab.text import clip, printable

Functions = Mapping[str, Callable[..., Any]]
MOST_REQUESTS = 300


@dataclass(frozen=True)
class Crash:
    what: str
    in_mutant: bool = False


Answer = bool | None | Crash
Row = dict[str, Answer]


def named_functions(given: object, what: str) -> Functions:
    if not isinstance(given, Mapping):
        raise LabError(f'`{what}` should be a dict, as in {{"a-name": a_function}}.')
    for name, function in given.items():
        if not callable(function):
            raise LabError(
                f"In `{what}`, {name!r} is no function. Leave out the () after its name."
            )
    return {str(name): function for name, function in given.items()}


class Watched:
    """A learner's mutant or twin, and what it has been seen to do."""

    def __init__(self, edit: Mutant) -> None:
        self._edit = edit
        self.called = False
        self.changed = False
        self.crash: Crash | None = None  # kept here, since a check may swallow the exception

    def __call__(self, reply: httpx2.Response, body: Any) -> None:
        self.called = True
        before = snapshot(reply, body)
        try:
            self._edit(reply, body)
            self.changed |= snapshot(reply, body) != before
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            request = f"{reply.request.method} {reply.request.url.raw_path.decode()}"
            what = f"{blame(error)} (on the {before[0]} reply to {request})"
            self.crash = Crash(what, in_mutant=True)
            raise LabError(f"Your mutant raised {what}") from None


def snapshot(reply: httpx2.Response, body: Any) -> tuple[int, dict[str, str], str]:
    return reply.status_code, dict(reply.headers), repr(body)


def crash_of(mutants: Sequence[Watched]) -> Crash | None:
    return next((mutant.crash for mutant in mutants if mutant.crash), None)


def answer(check: Callable[..., Any], variant: Variant, mutants: Sequence[Watched]) -> Answer:
    try:
        said = check(client(variant, mutants, MOST_REQUESTS))
    except (ProbeError, KeyboardInterrupt):
        raise
    except BaseException as error:  # pytest.fail and sys.exit too
        return crash_of(mutants) or Crash(blame(error))
    if not (said is None or isinstance(said, bool)):
        said = Crash(f"it returned {printable(clip(repr(said), 60))}, not True, False or None")
    return crash_of(mutants) or said


def row(checks: Functions, variant: Variant = REAL, mutants: Sequence[Watched] = ()) -> Row:
    return {name: answer(check, variant, mutants) for name, check in checks.items()}


def failing(answers: Row) -> list[str]:
    return [name for name, said in answers.items() if said is False]
