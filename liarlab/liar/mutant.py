"""What a mutant or a twin is, and what it may know about the connection."""

import inspect
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NoReturn

from liarlab.core.clause import id_of
from liarlab.core.mutant import Mutant, sentence_of
from liarlab.errors import LabError
from liarlab.transports.frames import Json
from liarlab.transports.listings import LISTINGS, TOOLS, Listing, id_on, split_id

Edit = Callable[..., Any]
LIST_STAGES = ("catalog", "paging", "page")
STAGES = (*LIST_STAGES, "call", "called", "acknowledgement", "notification")


class CannotApply(Exception):
    """The lie would not be one on this server."""


class Refusal(Exception):
    """Answer with a JSON-RPC error."""


def need(condition: object, otherwise: str) -> None:
    """In a mutant: stop, and say why on stderr, if the lie cannot be told to this server."""
    if not condition:
        raise CannotApply(otherwise)


@dataclass(frozen=True)
class Wire:
    """The optional second argument of a mutant: where in the conversation this reply falls."""

    params: Json = field(default_factory=dict)  # of the request
    page: int = 1
    whole: bool = True  # the real server sent its list in one reply
    lists: int = 0  # lists begun before this one
    calls: int = 0
    discovered: bool = True
    announces: bool | None = None  # listChanged; None until the server has said
    launch: int | None = 0
    caller: str = "guest"
    changed: bool = False
    promised_ms: float = 0  # how long the lists from before the trigger stay fresh
    say: Callable[[str], None] = print  # writes one raw line to the client
    method: str = TOOLS.method  # of the request
    last_call: str | None = None  # the tool that the latest call named

    def refuse(self, message: str) -> NoReturn:
        raise Refusal(message)


@dataclass(frozen=True, eq=False)
class Lie(Mutant[dict[str, Edit]]):
    """A mutant or a twin of an MCP server. It has a function for each stage that it edits."""

    base: str | None = None  # the twin that it starts from
    changes: bool = False  # has a trigger, after which a dropped tool is really gone
    announces: bool = False  # declares listChanged and serves subscriptions/listen
    waives: tuple[str, ...] = ()  # HOUSE clauses that it does not advertise
    tokens: Mapping[str, str] = field(default_factory=dict)  # bearer token: caller
    admin_tools: tuple[str, ...] = ()  # advertised to the second caller, after the usual ones
    cursors: Mapping[str, int] = field(default_factory=dict)  # that it makes up: their pages
    listing: Listing = TOOLS  # the list that it lies about

    @property
    def edit(self) -> Edit:
        """The function that it was made from."""
        return next(iter(self.edits.values()))

    def __call__(self, *args: Any) -> Any:
        return self.edit(*args)

    def on(self, stage: str) -> Callable[[Edit], Edit]:
        """Give it a second function, for another stage."""
        return lambda edit: self.edits.setdefault(stage, edit)

    def apply(self, stage: str, message: Json, wire: Wire) -> Any:
        edit = self.edits[stage]
        return edit(message, wire) if takes_wire(edit) else edit(message)


def takes_wire(edit: Edit) -> bool:
    return len(inspect.signature(edit).parameters) > 1


def listing_of(method: str) -> Listing:
    if method not in LISTINGS:
        raise LabError(f"There is no method {method!r}. The methods are: {', '.join(LISTINGS)}.")
    return LISTINGS[method]


def define(edit: Edit, id: str | None, breaks: str | None, on: str, **traits: Any) -> Lie:
    if on not in STAGES:
        raise LabError(f"on={on!r} is no stage. The stages are: {', '.join(STAGES)}.")
    id = id or id_of(edit)
    if not re.fullmatch(r"[^\s,@]+", id):
        raise LabError(f"{id!r} cannot be an id: it holds a space, a comma or an @.")
    sentence = sentence_of(edit) or "Your own lie."
    return Lie(id, sentence, breaks, {on: edit}, **traits)


def mutant(
    id: str | None = None,
    *,
    breaks: str,
    on: str = "page",
    base: str | None = None,
    changes: bool = False,
) -> Callable[[Edit], Lie]:
    """Make a function over a result into a mutant that breaks one clause.

    The result is of `tools/list`, unless the clause names a method: "ttl-valid@prompts/list".
    """
    clause, method = split_id(breaks)
    traits = {"base": base and id_on(split_id(base)[0], method), "listing": listing_of(method)}
    return lambda edit: define(edit, id, id_on(clause, method), on, changes=changes, **traits)


def twin(
    *,
    on: str = "page",
    base: str | None = None,
    changes: bool = False,
    announces: bool = False,
    waives: tuple[str, ...] = (),
    tokens: Mapping[str, str] | None = None,
    admin_tools: tuple[str, ...] = (),
    cursors: Mapping[str, int] | None = None,
) -> Callable[[Edit], Lie]:
    """As `mutant`, for a difference that breaks nothing."""
    traits = {"changes": changes, "announces": announces, "waives": waives, "tokens": tokens or {}}
    traits |= {"admin_tools": admin_tools, "cursors": cursors or {}}
    return lambda edit: define(edit, None, None, on, base=base, **traits)
