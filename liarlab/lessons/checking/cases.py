"""Cases whose wanted answers come from the library's clauses, run on live servers."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from liarlab.contracts.server.clauses import CLAUSES
from liarlab.contracts.server.observation import Observation, Walk
from liarlab.core.learner_code import Function
from liarlab.errors import LabError
from liarlab.lessons.checking.checker import Case
from liarlab.lessons.checking.family import FOUR, first_reply, replies, role
from liarlab.lessons.widgets.replies import outline
from liarlab.liar.library import load
from liarlab.text import clip
from liarlab.transports.frames import Json


def about(server: str) -> str:
    lies = [lie for lie in role(server).lies if lie.id in server.split(" + ")]
    return "".join(f"{lie.id}: {lie.sentence}\n" for lie in lies)


def sent(result: Json) -> str:
    return "it sent: " + "  ".join(outline(result))


def tool_names(result: Json) -> list[str]:
    return [tool["name"] for tool in result["tools"]]


def verdict(clause: str, result: Json) -> bool | None:
    """What the library's clause says of one reply: kept, broken, or None for can't tell."""
    seen = Observation((Walk("list 1", (result,)),))
    return CLAUSES[clause].judge(seen, load().advertised).holds


def keeps(clause: str, result: Json) -> bool:
    """For exercises with no "can't tell": too few tools to be out of order are in order."""
    return verdict(clause, result) is not False


def checks(*clauses: str) -> dict[str, Function]:
    """Predicates for an answer to call. A wrong call is the answer's fault, and is named as one."""

    def holds(clause: str, result: object) -> bool:
        if not (isinstance(result, dict) and "tools" in result):
            raise LabError(
                f'A check takes one server\'s result, such as lab.ask("good"). '
                f"It was given the {type(result).__name__} {clip(repr(result), 60)}"
            )
        return keeps(clause, result)

    return {clause: partial(holds, clause) for clause in clauses}


def clauses_broken_by(server: str, clauses: Iterable[str] = FOUR) -> list[str]:
    return [clause for clause in clauses if not keeps(clause, first_reply(server))]


def on_replies(
    want: Function, decided: Callable[[Json], Any] = lambda _: True, *, paged: bool = False
) -> Iterator[Case]:
    """For a function of one `result`: every reply, but those that the wording leaves open."""
    for server, result in replies(paged=paged):
        if decided(result):
            yield Case(server, (result,), want(result), about(server) + sent(result))
