"""The judges of lesson 6: experiments on a TTL."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count, product

from liarlab.bundled.role import library
from liarlab.lessons.checking.cases import tool_names
from liarlab.lessons.checking.checker import (
    Case,
    Outcome,
    Rejected,
    answers,
    predicate,
    reader,
    shown,
)
from liarlab.lessons.checking.family import first_reply, replies
from liarlab.lessons.checking.watched import Watched
from liarlab.transports.frames import Json

SENT = 50_000  # when the earlier look was sent, by a clock that is wound by hand
SLOW = 150  # how long each reply takes


def straddle(answer: object) -> Outcome:
    advice = "Two looks are enough, with server.change() between them."
    servers = "changes-early", "announces + grown", "silent-change + reversed"
    for case, pair in answers(answer, (Case(s, (Watched(s, advice),), None, "") for s in servers)):
        taken = case.args[0].looks
        if not (
            isinstance(pair, tuple | list) and len(pair) == 2 and all(x in taken for x in pair)
        ):
            sentence = "Return two things, each as server.look() gave it."
            raise Rejected("wrong", sentence, f"got {shown(pair)}")
        before, after = (tool_names(look["result"]) for look in pair)
        if before == after:
            sentence = f"On {case.server}, both looks fell on the same side of the change."
            sentence += " Call server.change() between them."
            raise Rejected("missed", sentence, f"before: {before}\nafter:  {after}")
        if taken.index(pair[0]) > taken.index(pair[1]):
            raise Rejected("wrong", "The earlier look goes first.")
    return Outcome("caught", "The change falls between your two looks.")


def look(result: Json, received: int) -> Json:
    return {"sent": received - SLOW, "received": received, "result": result}


def experiment(old: str, new: str, inside: tuple[bool, ...], after: tuple[bool, ...]) -> Case:
    """Live replies, set out in time. Each later look is True if it shows the change."""
    before = first_reply(old)
    expiry = SENT + before["ttlMs"]
    # The looks crowd round the moment of expiry, and their stamps are not the earlier one's.
    times = [expiry - 1 - SLOW * n for n in range(len(inside))][::-1]
    times += [expiry + SLOW * n for n in range(len(after))]
    same, changed = first_reply(f"{old} + ttl-1"), first_reply(f"{old} + {new} + ttl-1")
    looks = list(zip(times, inside + after, strict=True))
    later = [look(changed if shows else same, at) for at, shows in looks]
    want = False if any(inside) else True if inside and any(after) else None
    rows = [f"before: sent at {SENT}, with ttlMs {before['ttlMs']}"]
    rows += [
        f"later:  received at {at}, {'inside' if at < expiry else 'after'} the TTL, "
        f"tools {'changed' if shows else 'the same'}"
        for at, shows in looks
    ]
    story = ["changed" if shows else "same" for shows in inside] + ["TTL ends"]
    story += ["changed" if shows else "same" for shows in after]
    if any(inside + after):
        change = library().find(new).sentence.removeprefix("It ")
        rows.append(f"The change: the server now {change[0].lower()}{change[1:]}")
    return Case(f"({' → '.join(story)})", (look(before, SENT + SLOW), later), want, "\n".join(rows))


def ttl_kept(answer: object) -> Outcome:
    def cases() -> Iterator[Case]:
        runs = [run for size in (1, 0, 2) for run in product((True, False), repeat=size)]
        for inside, after in product(runs, runs):
            yield experiment("short-ttl", "missing-tool", inside, after)
        changes = "drops-1st", "extra-tool", "lengthens-2nd", "1st-description", "3rd-inputSchema"
        for old, new in product(("short-ttl", "grown"), changes):
            yield experiment(old, new, (True,), (True,))
            yield experiment(old, new, (False,), (True,))

    tried = list(cases())
    evidence = f"It is right on {len(tried)} runs of looks, inside the TTL and after it."
    return replace(predicate(answer, tried), evidence=evidence)


def stale_stretch(answer: object) -> Outcome:
    def cases() -> Iterator[Case]:
        stamps = [first_reply("short-ttl")["ttlMs"], *(r.get("ttlMs") for _, r in replies())]
        # No longer than a minute, because an answer may count its way there, one ms at a time.
        for ttl in dict.fromkeys(ttl for ttl in stamps if type(ttl) is int and 0 < ttl <= 60_000):
            # In twentieths of the TTL. The first two are the lesson's 700 and 2700.
            for change_at in (ttl * part // 20 for part in (7, 27, 19, 1, 47, 63, 20, 0)):
                fetch = next(at for at in count(0, ttl) if at > change_at)
                story = f"The client asks at {fetch - ttl}, and next at {fetch}."
                label = f"ttl_ms={ttl}, change_at={change_at}"
                yield Case(label, (ttl, change_at), fetch - change_at, story)

    return reader(answer, cases())
