"""Try each lie on a suite, and gather the outcomes."""

import time
from concurrent.futures import as_completed
from dataclasses import replace
from datetime import timedelta

from liarlab.display.spinner import working
from liarlab.errors import LabError
from liarlab.liar.journal import Journal
from liarlab.liar.library import load
from liarlab.liar.mutant import Lie
from liarlab.liar.replay import replay
from liarlab.scoring.choice import AnyLie
from liarlab.scoring.derived import Derived
from liarlab.scoring.explain import trial_of
from liarlab.scoring.findings import LieResult
from liarlab.scoring.page import shown
from liarlab.scoring.plan import MOST_LIES, LiePlan
from liarlab.scoring.readers import find_readers
from liarlab.scoring.recheck import doubtful_among
from liarlab.scoring.result import Score
from liarlab.scoring.run import Run
from liarlab.scoring.suite import Suite
from liarlab.scoring.trials import Evidence, Trials
from liarlab.text import listed, quoted
from liarlab.transports.listings import split_id


class Scoring:
    def __init__(self, suite: Suite) -> None:
        self.suite, self.plan, self._trials = suite, LiePlan(suite), Trials(suite)
        choice, relays = suite.settings.choice, suite.settings.relays_mcp
        if choice.own and relays:
            raise LabError("That contract is for an HTTP API, and the server speaks MCP.")
        derived = sorted(self.plan.samples, key=lambda lie: lie.id)
        self.lies = choice.lies(derived, suite.first.journal.methods if relays else None)
        self._done: dict[AnyLie, LieResult] = {}
        self._catchers: dict[AnyLie, set[str]] = {}
        self._readers: dict[AnyLie, set[str]] = {}
        self._went_red: dict[AnyLie, set[str]] = {}  # when it was told with other misses
        # What the relay recorded with no lie, and behind each twin.
        self._journals: dict[str | None, Journal] = {None: suite.first.journal} if relays else {}

    def watch_reads(self) -> None:
        """Only the adapters for HTTP can watch a reply."""
        samples = self.plan.samples
        over_http = [x for x in self.lies if x in samples and "status" in samples[x].reply.data]
        if over_http and self.suite.settings.lies_inside:
            self._readers |= find_readers(self.suite, self.plan.tests_for(over_http)).items()
        for lie in over_http:
            if self._readers.get(lie) == set():
                found = Evidence(Run(), unread=True)
                self._done[lie] = trial_of(lie, found, samples, samples[lie].scrub)

    def try_each(self) -> None:
        self._try_waiting()
        with working("Checking the misses against all the tests"):
            self._reopen_doubtful_misses()
        self._try_waiting()

    def _reopen_doubtful_misses(self) -> None:
        suite, plan = self.suite, self.plan
        misses = [
            lie
            for lie, trial in self._done.items()
            if isinstance(lie, Derived) and trial.outcome == "missed"
            if self._readers.get(lie) == set() or len(plan.tests_for([lie])) < len(suite.tests)
        ]
        unchecked = {lie: self._done.pop(lie) for lie in misses}  # so Ctrl-C leaves them untried
        self._went_red |= doubtful_among(misses, suite, plan, self._trials).items()
        self._done |= {lie: x for lie, x in unchecked.items() if lie not in self._went_red}.items()

    def _try_waiting(self) -> None:
        """The twins go first, since only their runs show what the mutants built on them meet."""
        start, tried = time.monotonic(), 0
        with working("Telling lies", len(self._waiting())) as step:
            while waiting := self._waiting():
                twins = [lie for lie in waiting if not lie.breaks]
                jobs = [self.suite.threads.submit(self._try, lie) for lie in twins or waiting]
                for job in as_completed(jobs):
                    lie, trial, tests = job.result()
                    self._catchers[lie], self._done[lie] = tests, trial
                    tried, to_go = tried + 1, len(self.lies) - len(self._done)
                    left = timedelta(seconds=round((time.monotonic() - start) / tried * to_go))
                    step(f"{tried} of {tried + to_go}, about {left} left")

    def _waiting(self) -> list[AnyLie]:
        for lie, tests in self._catchers.items():
            if tests & self._trials.unreliable:  # seen to be flaky only after this catch
                self._done.pop(lie, None)
        return [lie for lie in self.lies if lie not in self._done]

    def _try(self, lie: AnyLie) -> tuple[AnyLie, LieResult, set[str]]:
        if rehearsal := self._ruled_out(lie):
            found = Evidence(Run(journal=rehearsal))
            self._journals[lie.id] = self._journals[lie.base]
        else:
            found = self._held(lie)
            if not (lie.breaks or found.trouble) and self._journals:
                self._journals[lie.id] = found.run.journal
        scrub = self.suite.scrub(found.run.sightings)
        return lie, trial_of(lie, found, self.plan.samples, scrub), set(found.caught_by)

    def _held(self, lie: AnyLie) -> Evidence:
        """The tests that are likely to catch it go first, and then all those that get its reply."""
        units = self.plan.units_for(lie) if lie.breaks else [self.suite.tests]
        likely = [unit for unit in units if self._readers.get(lie, set()).intersection(unit)]
        if lie in self._went_red:
            likely = self.plan.units_for(lie, also=self._went_red[lie])
        if likely and likely != units and (found := self._trials.hold(lie, likely)).caught_by:
            return found
        return self._trials.hold(lie, units)

    def _ruled_out(self, lie: AnyLie) -> Journal | None:
        """A replay of the recorded requests shows, with no run, that it would change no reply."""
        # A user's own mutant may loop or exit, so it runs only in the relay's process.
        if (
            isinstance(lie, Lie)
            and split_id(lie.id)[0] in load().lies
            and lie.base in self._journals
        ):
            rehearsal = replay(self._journals[lie.base], load().resolve([lie.id]))
            return None if rehearsal.told_by(lie.id) or rehearsal.crashes else rehearsal
        return None

    def result(self, accepted: dict[str, str]) -> Score:
        untried, scrub = len(self._waiting()), self.suite.scrub(self.suite.first.sightings)
        trials = {lie: self._done[lie] for lie in self.lies if lie in self._done}
        by_id = {}
        for lie, trial in trials.items():
            id = trial.derived.id if trial.derived else lie.id
            if trial.outcome in ("missed", "error") and id in accepted:
                trials[lie] = replace(trial, accepted=quoted(accepted[id], scrub))
            if id not in by_id or trial.outcome in ("missed", "error"):  # masking may merge two ids
                by_id[id] = trials[lie]
        tried_all = not (untried or self.suite.settings.choice.names_mutants)
        outdated = [
            quoted(id, str)
            for id in accepted
            if (by_id[id].outcome == "caught" if id in by_id else tried_all)
        ]
        notes = list(self.suite.notes)
        if capped := sorted(self.plan.capped):
            notes.append(f"Only the {MOST_LIES} shallowest lies were tried on {listed(capped, 3)}.")
        if fleeting := sorted(self.plan.fleeting):
            notes.append(f"Not scored, as no second run had them: parts of {listed(fleeting, 3)}.")
        if flaky := sorted(self.suite.first.names.get(x, x) for x in self._trials.unreliable):
            notes.append(f"These fail with no lie too, so they catch none: {listed(flaky, 3)}.")
        derived = {lie: trial for lie, trial in trials.items() if isinstance(lie, Derived)}
        samples = dict.fromkeys(x for lie, x in self.plan.samples.items() if lie in derived)
        return Score(
            {id: trial for id, trial in by_id.items() if trial.breaks},
            {id: trial for id, trial in by_id.items() if not trial.breaks},
            [quoted(note, scrub) for note in notes],
            outdated,
            untried,
            [shown(sample, derived) for sample in samples],
        )
