"""Turn what a learner hands to a board, ids and functions, into lies and back into a server."""

from collections.abc import Iterable
from dataclasses import replace

from liarlab.bundled.role import IdOrLie, Role
from liarlab.liar.choice import own_lie
from liarlab.liar.library import load
from liarlab.liar.mutant import Lie
from liarlab.transports.listings import split_id


def spread(choices: Iterable[IdOrLie] | IdOrLie) -> list[IdOrLie]:
    """One choice or several, as a list, with "good" and "worse" expanded."""
    several = [choices] if isinstance(choices, str) or callable(choices) else choices
    return [each for x in several for each in (load().expand([x]) if isinstance(x, str) else [x])]


def lies_of(choices: Iterable[IdOrLie]) -> dict[IdOrLie, Lie]:
    """The lie for each id or function. A function whose name is taken gets a number."""
    lies: dict[IdOrLie, Lie] = {}
    for choice in choices:
        if isinstance(choice, str):
            lies[choice] = load().find(choice)
            continue
        lie = own_lie(choice)
        if choice not in lies:
            taken = is_bundled(lie) or lie.id in (each.id for each in lies.values())
            lies[choice] = replace(lie, id=f"{lie.id}-{len(lies) + 1}") if taken else lie
    return lies


def is_bundled(lie: Lie) -> bool:
    return split_id(lie.id)[0] in load().lies


def role_of(lies: Iterable[Lie]) -> Role:
    return Role.of([lie.id if is_bundled(lie) else lie for lie in lies])
