"""Which lies the first run gives, and which tests must be rerun for each of them."""

from collections import ChainMap, Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import chain, dropwhile

from liarlab.scoring.derived import Derived, JsonPath, lies_about
from liarlab.scoring.masking import masked
from liarlab.scoring.replies import Reply, Sighting
from liarlab.scoring.run import Run, Units
from liarlab.scoring.suite import Suite
from liarlab.text import Scrub

MOST_LIES = 200  # about one group of replies


@dataclass(eq=False)
class Sample:
    """A reply as it was sent, masked, with the lies that it is the first to give."""

    reply: Reply
    test: str
    scrub: Scrub
    lies: dict[Derived, JsonPath] = field(default_factory=dict)


class LiePlan:
    def __init__(self, suite: Suite) -> None:
        self._suite, self._tests = suite, suite.tests
        self._place = {test: place for place, test in enumerate(self._tests)}
        self.samples: dict[Derived, Sample] = {}
        self.capped: set[str] = set()
        self.fleeting: set[str] = set()  # replies with a part, such as a random key, that came once
        self._seen_by: dict[Derived, set[str]] = defaultdict(set)
        self._lies_of: dict[str, set[Derived]] = defaultdict(set)  # by test, in the first run
        self._unit = dict.fromkeys(self._tests, self._tests)
        self._derive()

    def _replies(self, run: Run, sighting: Sighting) -> Iterator[Reply]:
        for reply in sighting.replies(ChainMap(run.issued, self._suite.first.issued)):
            # Behind a relay, the lists are left to the library's mutants.
            if (
                reply.name.startswith(("tools/call ", "tools/list "))
                or not self._suite.settings.relays_mcp
            ):
                yield reply

    def _lies_in(self, run: Run) -> set[Derived]:
        replies = (reply for each in run.sightings for reply in self._replies(run, each))
        return {lie for reply in replies for lie, _ in lies_about(reply)}

    def _derive(self) -> None:
        first, counts = self._suite.first, Counter[str]()
        lasting = self._lies_in(self._suite.second)
        by_test: dict[str, list[Sighting]] = defaultdict(list)
        for sighting in first.sightings:
            by_test[sighting.test].append(sighting)
        scrub_of = cache(lambda test: self._suite.scrub(by_test[test]))
        # A reply's sample is from a test that asked for it, if one did.
        for sighting in sorted(first.sightings, key=lambda each: each.request.get("unasked", 0)):
            for reply in self._replies(first, sighting):
                new: dict[Derived, JsonPath] = {}
                for lie, part in lies_about(reply):
                    if lie not in lasting:
                        self.fleeting.add(reply.name)
                        continue
                    if lie not in self.samples and lie not in new:
                        if counts[reply.name] == MOST_LIES:
                            self.capped.add(reply.name)
                            continue
                        counts[reply.name] += 1
                        new[lie] = part.path
                    self._seen_by[lie].add(sighting.test)
                    self._lies_of[sighting.test].add(lie)
                if new:
                    scrub = scrub_of(sighting.test)
                    shown = replace(reply, data=masked(reply.data, scrub))
                    sample = Sample(shown, first.names.get(sighting.test, ""), scrub, new)
                    self.samples |= dict.fromkeys(new, sample)

    def find_units(self) -> None:
        """Run each test alone. That also shows which replies reach it through a shared fixture.

        A file stays whole if one of its tests needs another. If it needs another file, all that
        comes before its end is one unit.
        """
        if len(self._tests) < 2 or not self.samples:
            return
        files: dict[str, list[str]] = defaultdict(list)
        for test in self._tests:
            files[test.partition("::")[0]].append(test)
        tangled = 0
        for tests, units in zip(
            files.values(), self._suite.threads.map(self._split, files.values()), strict=True
        ):
            self._unit |= {test: unit for unit in units or [tests] for test in unit}
            tangled = tangled if units else max(tangled, self._place[tests[-1]] + 1)
        unit = self._in_order(chain(*(self._unit[test] for test in self._tests[:tangled])))
        self._unit |= dict.fromkeys(unit, unit)

    def _split(self, tests: list[str]) -> Units | None:
        # One that gets no reply may check what an earlier one kept, and pass if there is nothing.
        busy = self._suite.first.passed & {*dropwhile(lambda test: not self._lies_of[test], tests)}
        got_no_reply = not any(self._lies_of[test] for test in tests)
        if got_no_reply and (run := self._alone(tests)) and not run.sightings:
            return [tests]  # no lie reaches this file
        # The last goes first, so that none finds what an earlier one has just left on a server.
        runs = ((test, self._alone([test])) for test in tests[::-1])
        if len(tests) > 1 and all(run and (run.sightings or x not in busy) for x, run in runs):
            return [[test] for test in tests]
        return [tests] if self._alone(tests) else None

    def _alone(self, tests: list[str]) -> Run | None:
        """Their run, if it went as it did among the others."""
        run, first = self._suite.run(None, [tests]), self._suite.first
        lies = self._lies_in(run)
        for lie in lies & self.samples.keys():
            self._seen_by[lie].add(tests[0])
        as_before = all(
            self._lies_of[test] <= lies and (test in run.passed) == (test in first.passed)
            for test in tests
        )
        return run if run.green and as_before else None

    def _in_order(self, tests: Iterable[str]) -> list[str]:
        return sorted(set(tests), key=self._place.__getitem__)

    def tests_for(self, lies: Iterable[Derived]) -> list[str]:
        return self._in_order(test for lie in lies for test in chain(*self.units_for(lie)))

    def units_for(self, lie: object, also: Iterable[str] = ()) -> Units:
        """Only for a derived lie is it known which tests it reaches."""
        tests = self._seen_by[lie] if isinstance(lie, Derived) else self._place.keys()
        tests = {*tests, *also}
        if not tests <= self._place.keys():  # it came while no test was running
            return [self._tests]
        return list({self._unit[x][0]: self._unit[x] for x in self._in_order(tests)}.values())
