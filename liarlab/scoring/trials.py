"""Turn one run of the tests, and the relay's journal of it, into an outcome."""

from dataclasses import replace

from liarlab.contracts.server.clauses import CLAUSES
from liarlab.core.diff import reply_diff
from liarlab.liar.journal import Journal
from liarlab.liar.mutant import Lie
from liarlab.scoring.result import Outcome, Trial
from liarlab.scoring.suite import Run
from liarlab.scoring.untold import AS_ADMIN, why_untold
from liarlab.text import Scrub, clip, printable
from liarlab.transports.listings import split_id

TESTS_NAMED = 3


def trial_of(lie: Lie, run: Run, scrub: Scrub) -> Trial:
    def safe(text: str) -> str:
        return printable(clip(scrub(text), 400))

    told = run.journal.told_by(lie.id)
    if trouble := trouble_in(run):
        return Trial("error", lie.breaks, safe(trouble), bool(told))
    red = run.exit_code != 0
    if not told:
        trial = not_told(lie, run.journal, scrub)
        anyway = f"its twin, {lie.base}" if lie.base and run.journal.told else "chance, or --jobs"
        aside = f"\nThe tests went red all the same, which may be from {anyway}." * red
        return replace(trial, evidence=trial.evidence + aside)
    diff = tuple(map(safe, reply_diff(told[0].before, told[0].after)))
    tests = run.tests if red else None
    asserts = {safe(name): safe(why) for name, why in tests.failed.items()} if tests else {}
    exceptions = {safe(name): safe(why) for name, why in tests.crashed.items()} if tests else {}
    outcomes: tuple[Outcome, Outcome] = ("missed", "caught") if lie.breaks else ("green", "red")
    trial = Trial(outcomes[red], lie.breaks, "", True, diff, asserts, exceptions)
    return replace(trial, evidence="\n".join(sentences(lie, trial, run)))


def trouble_in(run: Run) -> str:
    """Why a run's colour says nothing about the tests, if it does not."""
    if run.journal.crashes:
        return run.journal.crashes[0]
    if run.exit_code is None:
        return (
            "The tests ran out of time. They may never end under this lie; if not, see --timeout."
        )
    if run.exit_code < 0:
        return f"The tests were ended by signal {-run.exit_code}."
    return ""


def sentences(lie: Lie, trial: Trial, run: Run) -> list[str]:
    if trial.outcome == "green":
        return ["The tests put up with a difference that breaks no clause."]
    if trial.outcome == "missed":
        clause = CLAUSES.get(split_id(str(lie.breaks))[0])
        claim = f" ({clause.rule}): {clause.claim}" if clause else "."
        lines = [lie.sentence, f"It would be caught by {lie.breaks}{claim}"]
        if clause and "other" in clause.needs:
            lines.append(f"That takes a second caller. A test can {AS_ADMIN}.")
        return lines
    red = [f"{test}: {why}" for test, why in trial.asserts.items()]
    red += [
        f"{test}, by an exception and not an assert: {why}"
        for test, why in trial.exceptions.items()
    ]
    if len(red) > TESTS_NAMED:
        red[TESTS_NAMED:] = [f"And {len(red) - TESTS_NAMED} more."]
    red = red or [f"The tests went red (exit code {run.exit_code})."]
    return red if lie.breaks else [f"{lie.sentence} That breaks no clause.", *red]


def not_told(lie: Lie, journal: Journal, scrub: Scrub) -> Trial:
    return Trial("not-told", lie.breaks, printable(clip(scrub(why_untold(lie, journal)), 400)))


def doubted(lie: Lie, trial: Trial, twins: dict[str, Trial]) -> Trial:
    """A mutant that starts from a twin may be red only for the twin's sake."""
    twin = twins.get(lie.base or "")
    if trial.outcome != "caught" or twin is None or twin.outcome != "red":
        return trial
    if {*trial.asserts, *trial.exceptions} - {*twin.asserts, *twin.exceptions}:
        return trial
    doubt = f"This proves little: the tests are as red on {lie.base}, the twin that it starts from."
    return replace(trial, evidence=f"{trial.evidence}\n{doubt}")
