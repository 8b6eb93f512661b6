"""The judges of lesson 5: values that are present but wrong."""

from contextlib import suppress
from functools import partial
from typing import Any

from liarlab.bundled.judge import judge_bundled
from liarlab.bundled.role import Role
from liarlab.contracts.server.clauses import CLAUSES
from liarlab.lessons.checking.cases import keeps, on_replies, sent, tool_names
from liarlab.lessons.checking.checker import Outcome, Rejected, predicate
from liarlab.lessons.checking.family import FOUR, first_reply
from liarlab.lessons.checking.own_lies import falsehoods, same, served
from liarlab.text import listed
from liarlab.transports.frames import Json


def caught_by(told: Json, honest: Json) -> list[str]:
    """Those of the learner's four checks that would say False."""
    caught = [clause for clause in FOUR if not keeps(clause, told)]
    # Unlike the library's clause, theirs judges names that are not text.
    with suppress(KeyError, TypeError):
        if set(tool_names(told)) != set(tool_names(honest)):
            caught.append("catalog-names")
    return caught


def own_lie(answer: Any) -> Outcome:
    honest, told = first_reply("good"), served(answer, "good")
    if caught := caught_by(told, honest):
        raise Rejected("wrong", f"{caught[0]} catches that one. Be subtler.", sent(told))
    seen, verdicts = judge_bundled(Role.of([answer]), CLAUSES)
    if breaks := [id for id, verdict in verdicts.items() if verdict.state == "fail"]:
        rules = ", ".join(f"{clause} ({CLAUSES[clause].rule})" for clause in breaks)
        sentence = f"None of the four checks says False, yet it breaks {rules}."
        return Outcome("right", sentence, sent(told))
    if same(told, honest):
        raise Rejected("wrong", "The reply is the good server's. Change something in `result`.")
    if places := falsehoods(honest, told) if seen.first.readable else ["tools"]:
        sentence = "None of the four says False, nor does any clause of ours: a new one is due."
        return Outcome("right", sentence, f"No clause covers what it does to {listed(places)}.")
    sentence = "That is a twin, not a liar: it differs, and no client would be misled."
    raise Rejected("wrong", sentence, sent(told))


def names_unique(answer: object) -> Outcome:
    return predicate(answer, on_replies(partial(keeps, "names-unique")))
