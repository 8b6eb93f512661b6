"""Stand between a check and its subject: apply the mutants, and note what each one changed."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

from liarlab.core.guard import Crash, guarded
from liarlab.core.mutant import Mutant
from liarlab.errors import LabError, ProbeError
from liarlab.text import Scrub, as_json

Forward = Callable[[Any], Any]  # takes a request on towards the subject, and gives its reply
MOST_REQUESTS = 1000


@dataclass(frozen=True)
class Interceptor:
    """A mutant's function: `edit(reply, body)`, or with `around`, `call(request, send)`."""

    function: Callable[..., Any]
    around: bool = False


class Subject(Protocol):
    """What is on trial. It alone knows what its requests and replies are made of."""

    noun: str
    scrub: Scrub

    def client(self, front: "Front") -> AbstractContextManager[Any]:
        """What a check is given. Each of its requests goes to `front(request, forward)`."""

    def describe(self, request: Any) -> str: ...

    def request_data(self, request: Any) -> Any:
        """A copy made of JSON values. Raises TypeError for anything but a request."""

    def reply_data(self, reply: Any) -> Any: ...

    def edited(self, reply: Any, edit: Callable[[Any, Any], object]) -> Any:
        """The reply, once `edit` has changed it and its body in place."""


@dataclass(frozen=True)
class Alteration:
    request: str
    real: Any
    told: Any


class Front:
    """One run of one check."""

    def __init__(self, subject: Subject, on: Sequence[Mutant[Interceptor]] = ()) -> None:
        self._subject, self.on = subject, on
        self.requests: list[str] = []
        self.altered: dict[str, list[Alteration]] = {}  # by the mutant's id
        self.trouble: LabError | None = None  # kept here, since a check may swallow the exception

    def __call__(self, request: Any, forward: Forward) -> Any:
        self.requests.append(self._subject.describe(request))
        for mutant in self.on:
            forward = partial(self._through, mutant, forward)
        try:
            if len(self.requests) > MOST_REQUESTS:
                raise Crash(f"it made more than {MOST_REQUESTS:,} requests. Does a loop never end?")
            return forward(request)
        except (Crash, ProbeError) as error:
            self.trouble = self.trouble or error
            raise

    def _through(self, mutant: Mutant[Interceptor], forward: Forward, request: Any) -> Any:
        subject, function = self._subject, mutant.edits.function
        name, asked = subject.describe(request), subject.request_data(request)
        passed_on: list[tuple[Any, Any]] = []

        def send(onward: Any) -> Any:
            sent, reply = subject.request_data(onward), forward(onward)
            passed_on.append((sent, subject.reply_data(reply)))
            return reply

        call = partial(guarded, function, scrub=subject.scrub)
        real_reply = None if mutant.edits.around else send(request)
        try:
            reply = call(request, send) if mutant.edits.around else subject.edited(real_reply, call)
            told = subject.reply_data(reply)
        except (Crash, TypeError, ValueError) as error:  # the last two: it made no valid reply
            self.trouble = self.trouble or Crash(f"{mutant.id} failed on {name}: {error}")
            raise self.trouble from None
        if as_json(passed_on) != as_json([(asked, told)]):  # to Python, True == 1 == 1.0
            sent, real = passed_on[-1] if passed_on else (asked, {})
            times = {} if len(passed_on) == 1 else {"times sent on": len(passed_on)}
            change = Alteration(
                name, {"request": asked, **real}, {"request": sent, **times, **told}
            )
            self.altered.setdefault(mutant.id, []).append(change)
        return reply
