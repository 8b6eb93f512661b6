"""Turn the evidence on one lie into its outcome, and into sentences that someone can act on."""

from dataclasses import replace
from typing import Any

from liarlab.contracts.server.clauses import CLAUSES
from liarlab.core.diff import reply_diff
from liarlab.liar.mutant import Lie
from liarlab.scoring.asserts import assertion, is_volatile
from liarlab.scoring.choice import AnyLie, ContractLie
from liarlab.scoring.derived import GONE, Derived, Part
from liarlab.scoring.findings import LieResult, kind_of
from liarlab.scoring.masking import masked
from liarlab.scoring.plan import Sample
from liarlab.scoring.replies import Reply
from liarlab.scoring.run import WHOLE
from liarlab.scoring.trials import Evidence
from liarlab.scoring.untold import AS_ADMIN, why_untold
from liarlab.text import Scrub, as_json, quoted
from liarlab.transports.listings import split_id

TESTS_NAMED = 3
REDIRECTS = (301, 302, 303, 307, 308)  # which a client may follow before the test sees them
CAN = {
    "dropped": "can be missing",
    "item-dropped": "can lose an item",
    "item-repeated": "can repeat an item",
    "reversed": "can be reversed",
}
NEVER_CAME = "No reply changed: the tests got none that it edits."
LEFT_BEHIND = "It may be flaky, or skip its clean-up when an assert fails."


def trial_of(
    lie: AnyLie, found: Evidence, samples: dict[Derived, Sample], scrub: Scrub
) -> LieResult:
    run, told = found.run, found.unread or bool(found.run.told)
    if isinstance(lie, Derived):
        trial = derived_trial(lie, samples[lie])
    else:
        trial = named_trial(lie, found, scrub)

    def ending(outcome: Any, *sentences: str, **more: Any) -> LieResult:
        evidence = "\n".join(quoted(sentence, scrub) for sentence in sentences if sentence)
        return replace(trial, outcome=outcome, evidence=evidence, told=told, **more)

    if found.trouble:
        return ending("error", found.trouble)
    if not told and found.caught_by:
        return ending("error", "The tests fail with it on, yet it changed no reply. Does it crash?")
    if found.unreliable and not found.caught_by:  # it may have failed before the reply came
        test = run.failures[found.unreliable[0]].test
        return ending("error", f"Only {test} failed, and it fails with no lie too.", LEFT_BEHIND)
    if not told:
        why = why_untold(lie, run.journal) if isinstance(lie, Lie) else NEVER_CAME
        return ending("not-told", *why.splitlines())
    if found.caught_by:
        red = list(found.caught_by.values())
        how = {"failed": "", "crashed": ", by an exception and not an assert"}
        lines = [f"{each.test}{how[each.state]}: {each.why}" for each in red]
        lines = [red[0].why] if WHOLE in found.caught_by else lines
        if len(lines) > TESTS_NAMED:
            lines[TESTS_NAMED:] = [f"And {len(lines) - TESTS_NAMED} more."]
        asserts, exceptions = (
            {
                quoted(x.test, scrub): quoted(x.why, scrub, 200)
                for x in red
                if x.state == state and x.test != WHOLE
            }
            for state in ("failed", "crashed")
        )
        if not lie.breaks:
            lines.insert(0, f"{trial.sentence} That breaks no clause.")
        return ending(
            "caught" if lie.breaks else "red", *lines, asserts=asserts, exceptions=exceptions
        )
    if found.by_the_sdk:
        return replace(ending("not-told", found.by_the_sdk), told=False)
    if not lie.breaks:
        return ending("green", "The tests put up with a difference that breaks no clause.")
    asides = [f"{run.names.get(test, test)} {why}." for test, why in found.set_aside.items()]
    seen = f"Seen by {trial.seen_by}." if trial.seen_by else ""
    unread = "No test reads that part." if found.unread else ""
    remedy = f"To catch it: {trial.remedy}" if trial.remedy else ""
    return ending("missed", trial.sentence, *about_clause(lie), seen, unread, remedy, *asides)


def derived_trial(lie: Derived, sample: Sample) -> LieResult:
    path, scrub = sample.lies[lie], sample.scrub
    holder: Any = sample.reply.data
    for step in path[:-1]:
        holder = holder[step]
    part = Part(lie.at, path, holder)
    real, told = part.value, part.after(lie.change)
    label = lie.at or "body"
    can = CAN.get(lie.change) or quoted(f"can be {as_json(told)}", scrub, 60)
    diff = reply_diff({label: real}, {} if told is GONE else {label: told}, scrub)
    caveat = "  # with redirects off" if sample.reply.data.get("status") in REDIRECTS else ""
    return LieResult(
        "missed",
        lie.breaks,
        diff=tuple(diff),
        sentence=quoted(f"In {lie.reply}, {label} {can}.", scrub),
        lie=can,
        seen_by=quoted(sample.test, scrub),
        remedy=quoted(assertion(path, real, told, sample.reply), scrub) + caveat,
        derived=Derived(quoted(lie.reply, scrub), quoted(lie.at, scrub), lie.change),
        kind=kind_of(lie),
        shape=frozenset(holder) if isinstance(holder, dict) and kind_of(lie) == "field" else None,
        volatile=is_volatile(real),
    )


def named_trial(lie: Lie | ContractLie, found: Evidence, scrub: Scrub) -> LieResult:
    trial = LieResult(
        "missed", lie.breaks, sentence=quoted(lie.sentence, scrub), shape=split_id(lie.id)[0]
    )
    if not found.run.told:
        return trial
    test, *sides = found.run.told[0]
    real, told = (masked(side, scrub) for side in sides)
    remedy = ""
    if isinstance(lie, Lie) and real and "error" not in told:
        reply = Reply("", {}, "mcp" if found.run.parsed else "")
        remedy = assertion(("body",), real, told, reply)
    return replace(
        trial,
        diff=tuple(reply_diff(real, told, scrub)),
        seen_by=quoted(found.run.names.get(test, ""), scrub),
        remedy=quoted(remedy, scrub) or f"check the clause {lie.breaks}",
    )


def about_clause(lie: AnyLie) -> list[str]:
    if isinstance(lie, ContractLie):
        return [f"It breaks {lie.breaks}: {lie.contract.clauses[str(lie.breaks)].claim}"]
    if not (clause := CLAUSES.get(split_id(str(lie.breaks))[0])):
        return []
    second = (
        f"That takes a second caller. A test can {AS_ADMIN}." if "other" in clause.needs else ""
    )
    return [f"It breaks {lie.breaks} ({clause.rule}): {clause.claim}", second]
