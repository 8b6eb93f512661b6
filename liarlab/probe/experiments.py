"""Run the experiments that some clauses need, and gather what was seen of each method."""

import re
import time
from collections.abc import Iterable
from dataclasses import replace

from liarlab.contracts.server.clauses.reuse import NOTICE_S
from liarlab.contracts.server.clauses.stateless import moved
from liarlab.contracts.server.observation import Observation, Walk
from liarlab.contracts.server.survey import Survey
from liarlab.probe.listener import ChangeListener
from liarlab.probe.run import MAIN, RESTART, SECOND_CALLER, Plan, ProbeRun
from liarlab.probe.stateless import list_after_call, list_without_discover, repeat_a_suspect_call
from liarlab.probe.steps import straddle, walk
from liarlab.probe.targets import Target
from liarlab.text import as_json
from liarlab.transports.greeting import Greeting
from liarlab.transports.link import Link, SecondCallerRefused, Unauthorized
from liarlab.transports.listings import DISCOVER, TOOLS, Listing

CLOCK_S = 1.05


def survey(target: Target, clauses: Iterable[str], plan: Plan) -> Survey:
    """One observation for each method that the clauses are about and the server offers.

    Processes run one at a time, as in a real restart. The main one comes last, because its tool
    call and its trigger may change what a later process would list.
    """
    run = ProbeRun(target, clauses, plan)
    if target.stdio and (run.wanting("restart") or run.wanting("bare")):
        list_after_restart(run, RESTART, "another process")
    list_without_discover(run)
    # An audit makes four launches. With no second caller, that one is another restart.
    has_a_launch_to_spare = plan.thorough and run.connections < 3
    if target.stdio and run.wanting("other"):
        list_as_second_caller(run)
    elif target.stdio and run.wanting("restart") and has_a_launch_to_spare:
        list_after_restart(run, SECOND_CALLER, "yet another process")
    with run.greeted(MAIN) as (link, greeting):
        main_connection(run, link, greeting)
    repeat_a_suspect_call(run)
    return {each: replace(observation(run, each), noise=tuple(run.noise)) for each in run.wanting()}


def observe(target: Target, clauses: Iterable[str], plan: Plan) -> Observation:
    """As `survey`, for clauses that are all about tools/list."""
    return survey(target, clauses, plan)[TOOLS]


def may_contain_clock(walked: Walk) -> bool:
    """A clock or a count in a definition has digits. Only then is it worth a second's wait."""
    return walked.listing != DISCOVER and any(re.search(r"\d", as_json(x)) for x in walked.items)


def main_connection(run: ProbeRun, link: Link, greeting: Greeting) -> None:
    run.learn(greeting)
    announced = [x for x in run.wanting("change") if run.announces(x)]
    listener = ChangeListener(link)
    listener.listen_for(announced)
    run.plan.step("listing")
    for listing, first in run.first_lists(listener, "list 1", run.wanting(), greeting).items():
        run.note(listing, repeats=(first,))
    if not run.target.stdio:
        list_as_second_caller(run)
        list_without_discover(run)  # now that it is known which lists there are
    list_again(run, link)
    list_after_call(run, link)
    if run.plan.trigger and (listings := run.wanting("change")):
        run.plan.step("changing the catalog")
        listener.keep_open()
        silent = [each for each in listings if not run.announces(each)]
        changes = straddle(link, run.plan.trigger, listings, silent, patient=run.plan.thorough)
        for listing, change in changes.items():
            run.note(listing, change=change)
    for listing in announced:  # give the last change its time to be announced
        for old, new in observation(run, listing).changes[-1:]:
            listener.wait_for(listing, old.sent, new.received + NOTICE_S)
    heard = {"subscriptions": listener.subscriptions, "notifications": tuple(link.heard.copy())}
    for listing in run.wanting():
        run.note(listing, protocol=link.protocol, stdio=run.target.stdio, **heard)


def list_again(run: ProbeRun, link: Link) -> None:
    """The tools are listed most often. The last look at each method comes after any wait."""
    listings = run.wanting("repeat")
    # Even with no clause that compares lists, a second walk tells a fault from a moving list.
    again = [x for x in run.wanting() if not run.is_endless(x)]
    for _ in range(0 if TOOLS not in listings else 6 if run.plan.thorough else 1):
        add_repeat(run, link, TOOLS)
    firsts = [run.seen[each].repeats[0] for each in listings]
    if run.plan.thorough and (clocks := list(filter(may_contain_clock, firsts))):
        time.sleep(max(0, max(x.received for x in clocks) + CLOCK_S - time.monotonic()))
    for listing in again:
        add_repeat(run, link, listing)


def add_repeat(run: ProbeRun, link: Link, listing: Listing) -> None:
    repeats = run.seen[listing].repeats
    run.note(listing, repeats=(*repeats, walk(link, f"list {len(repeats) + 1}", listing)))


def list_after_restart(run: ProbeRun, launch: int, label: str) -> None:
    with run.greeted(launch) as (link, greeting):
        run.learn(greeting)
        listings = [each for each in run.wanting() if not run.is_endless(each)]
        walks = run.first_lists(ChangeListener(link), label, listings, greeting)
        for listing, first in walks.items():
            run.note(listing, restarts=(*run.seen[listing].restarts, first))


def list_as_second_caller(run: ProbeRun) -> None:
    if not run.wanting("other"):
        return
    try:
        with run.greeted(SECOND_CALLER, other=True) as (link, greeting):
            walks = run.first_lists(
                ChangeListener(link), "the other caller", run.wanting("other"), greeting
            )
    except Unauthorized:  # the first caller got in
        raise SecondCallerRefused("The second caller was refused.") from None
    for listing, theirs in walks.items():
        run.note(listing, other=theirs)


def observation(run: ProbeRun, listing: Listing) -> Observation:
    seen = run.seen[listing]
    if run.legacy:  # an old server's reply to a 2026 request is no evidence of anything
        seen = replace(seen, bare=None, bare_again=None)
    if (bare := seen.bare) and bare.readable and not moved(seen.first, bare) and run.plan.thorough:
        # A bare list of the usual set is one more witness: a first list, like any other.
        if run.target.stdio:
            seen = replace(seen, restarts=(*seen.restarts, bare))
        elif bare.sent < seen.first.sent:
            seen = replace(seen, repeats=(replace(bare, label="list 0"), *seen.repeats))
    return replace(seen, announces=run.announces(listing), declared=run.declares(listing))
