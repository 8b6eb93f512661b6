"""The rule of evidence: a test catches a lie if it fails under it twice, and passes without it."""

from dataclasses import dataclass, field
from itertools import chain

from liarlab.errors import LabError
from liarlab.inside.reporter import Ending
from liarlab.liar.mutant import Lie
from liarlab.scoring.choice import AnyLie
from liarlab.scoring.run import WHOLE, Run, Units
from liarlab.scoring.suite import Suite
from liarlab.text import as_json

FLAKE_RUNS = 10  # with no lie, for a test that failed once and then passed


@dataclass
class Evidence:
    run: Run  # the last one under the lie
    caught_by: dict[str, Ending] = field(default_factory=dict)
    set_aside: dict[str, str] = field(default_factory=dict)  # test: why its failure is no catch
    by_the_sdk: str = ""  # how it kept the lie from the tests, if it did
    trouble: str = ""
    unreliable: list[str] = field(default_factory=list)  # failed, as they may with no lie
    unread: bool = False  # no test reads its part, so it had no run of its own


class Trials:
    def __init__(self, suite: Suite) -> None:
        self._suite = suite
        self.unreliable: set[str] = set()  # tests that were seen to fail with no lie
        self._never_pass = suite.first.names.keys() - suite.first.passed  # as an xfail does not

    @property
    def cannot_catch(self) -> set[str]:
        return self.unreliable | self._never_pass

    def hold(self, lie: AnyLie, units: Units, *, shortcut: bool = True) -> Evidence:
        suite, fresh, set_aside = self._suite, not shortcut, dict[str, str]()
        # A mutant that starts from a twin is compared with that twin, so that only its lie differs.
        twin = suite.settings.choice.library.find(lie.base) if lie.base else None
        while True:
            run = suite.run(lie, units, {*set_aside, *self.cannot_catch}, fresh=fresh)
            spared = spared_by_the_sdk(run, suite.first)
            found = Evidence(run, {}, set_aside, next(iter(spared.values()), ""), run.trouble)
            found.unreliable = sorted(run.failures.keys() & self.unreliable)
            if run.trouble or not (red := run.failures.keys() - run.ignored):
                return found
            if red <= spared.keys():
                set_aside |= dict.fromkeys(red, "")
                if len(run.names) == sum(map(len, units)):
                    return found
                continue
            failed = chain(*(unit for unit in units if not red.isdisjoint(unit)))
            tests = [[test for test in failed if test in run.names] or suite.tests]
            again = suite.run(lie, tests, fresh=fresh)
            if again.trouble:
                return Evidence(run, trouble=again.trouble)
            if not (twice := red & again.failures.keys() - spared.keys()):
                if len(units) > 1:  # it may check what an earlier test kept
                    return self.hold(lie, [list(chain(*units))], shortcut=shortcut)
                set_aside |= dict.fromkeys(red, "failed under it once, and then passed")
                self._look_for_flakes(tests, red)
                continue
            control = suite.run(twin, tests, fresh=fresh)
            if not control.trouble and (sure := twice & control.passed - control.failures.keys()):
                found.caught_by = {test: why for test, why in run.failures.items() if test in sure}
                return found
            if twin and not control.trouble:
                set_aside |= dict.fromkeys(twice, f"failed, but also on the honest twin {twin.id}")
            elif shortcut and suite.settings.is_pytest:  # it may be the shortcut's fault
                return self.hold(lie, [suite.tests], shortcut=False)
            elif control.trouble:
                return Evidence(run, trouble=f"With no lie: {control.trouble}")
            else:
                self._distrust(twice)

    def _look_for_flakes(self, tests: Units, red: set[str]) -> None:
        for _ in range(FLAKE_RUNS):
            if flaky := red & self._suite.run(None, tests).failures.keys():
                return self._distrust(flaky)
        return None

    def _distrust(self, tests: set[str]) -> None:
        self.unreliable |= tests
        if self.unreliable.issuperset(self._suite.tests):
            raise LabError(
                "The tests passed with no lie, and later failed with no lie, so a red run would "
                "prove nothing. They may be flaky, or depend on what an earlier run left behind."
            )


def spared_by_the_sdk(run: Run, first: Run) -> dict[str, str]:
    """Each test that never saw the lie as it was told, and why."""
    refusals = {test: why for test, why in run.refused.items() if test not in first.refused}
    # A shared fixture's error is raised again in each test that uses the fixture.
    refusals |= {
        test: x.message for test, x in run.failures.items() if x.message in refusals.values()
    }
    spared = {
        test or WHOLE: f"The SDK refused the reply before a test saw it: {' '.join(why.split())}"
        for test, why in refusals.items()
    }
    for _, before, after in run.told[:1] if isinstance(run.lie, Lie) else []:
        for key in before | after:
            told = as_json(after.get(key))
            read = {test: as_json(values[key]) for test, values in run.parsed if key in values}
            every = {as_json(values[key]) for _, values in run.parsed if key in values}
            if as_json(before.get(key)) != told and told not in every:
                said = "The SDK repaired the reply before a test saw it: it read {} as {}."
                spared |= {test or WHOLE: said.format(key, value) for test, value in read.items()}
    return spared
