"""The two experiments of the clause `stateless`. Each repeats an odd result before it counts."""

from dataclasses import replace

from liarlab.contracts.server.clauses.stateless import moved
from liarlab.contracts.server.observation import Call, Walk
from liarlab.probe.listener import ChangeListener
from liarlab.probe.run import MAIN, WITHOUT_DISCOVER, ProbeRun
from liarlab.probe.steps import reply_or_error, walk
from liarlab.transports.frames import Json
from liarlab.transports.link import Link, NotMcp
from liarlab.transports.listings import Listing

BARE = "without server/discover"


def list_without_discover(run: ProbeRun) -> None:
    """List on a connection that was never greeted, and once more wherever that differs."""

    def differs(listing: Listing) -> bool:
        first, bare = run.earliest(listing), run.seen[listing].bare
        assert bare
        return bool(moved(first, bare)) if first else not bare.pages

    new = [each for each in run.wanting("bare") if not run.seen[each].bare]
    for listing, bare in bare_lists(run, new, BARE).items():
        run.note(listing, bare=bare)
    unconfirmed = [x for x in run.wanting("bare") if not run.seen[x].bare_again]
    suspect = list(filter(differs, unconfirmed))
    for listing, bare in bare_lists(run, suspect, f"{BARE}, again").items():
        run.note(listing, bare_again=bare)


def bare_lists(run: ProbeRun, listings: list[Listing], label: str) -> dict[Listing, Walk]:
    if not listings:
        return {}
    with run.open(WITHOUT_DISCOVER) as link:
        try:
            return run.first_lists(ChangeListener(link), label, listings)
        except NotMcp as error:
            if run.target.stdio:
                raise
            refused = Walk(label, (), end="refused", error=str(error))
            return {each: replace(refused, listing=each) for each in listings}


def list_after_call(run: ProbeRun, link: Link) -> None:
    if run.plan.call and (listings := run.wanting("call")):
        reply, after = call_and_list(run, link, listings, "after the call")
        for listing in listings:
            run.note(listing, call=Call(run.plan.call[0], reply, after[listing]))


def call_and_list(
    run: ProbeRun, link: Link, listings: list[Listing], label: str
) -> tuple[Json, dict[Listing, Walk]]:
    assert run.plan.call
    tool, arguments = run.plan.call
    reply, _ = reply_or_error(link, "tools/call", {"name": tool, "arguments": arguments})
    return reply, {listing: walk(link, label, listing) for listing in listings}


def repeat_a_suspect_call(run: ProbeRun) -> None:
    calls = {each: seen.call for each, seen in run.seen.items() if seen.call}
    suspect = [x for x, call in calls.items() if moved(run.seen[x].repeats[0], call.after)]
    if suspect:
        with run.greeted(MAIN) as (link, _):
            _, again = call_and_list(run, link, suspect, "after the call, again")
        for listing in suspect:
            run.note(listing, call=replace(calls[listing], again=again[listing]))
