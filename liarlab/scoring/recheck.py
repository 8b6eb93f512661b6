"""A shortcut leaves tests out. So all the tests must pass with such misses told at once."""

from collections import defaultdict
from collections.abc import Iterable

from liarlab.scoring.derived import Derived
from liarlab.scoring.plan import LiePlan
from liarlab.scoring.run import Run
from liarlab.scoring.suite import Suite
from liarlab.scoring.trials import Trials


def doubtful_among(
    misses: Iterable[Derived], suite: Suite, plan: LiePlan, trials: Trials
) -> dict[Derived, set[str]]:
    """Each miss that must be told again by itself, with the tests that went red."""

    def red_under(lies: set[Derived]) -> set[str]:
        run = suite.do(Run(None, [suite.tests], trials.cannot_catch, together=lies))
        if not lies:
            trials.unreliable |= run.failures.keys() - trials.cannot_catch
        return (run.failures.keys() | ({run.test} if run.trouble else set())) - trials.cannot_catch

    def doubtful(lies: set[Derived]) -> dict[Derived, set[str]]:
        if red := red_under(lies):  # by the rule of evidence, or one flaky test would cost minutes
            red = (red & red_under(lies)) - red_under(set()) - trials.unreliable
        if not red:
            return {}
        # Suspect first the lies that those tests get. They may also check what another test kept.
        suspects = {lie for lie in lies if red.intersection(plan.tests_for([lie]))} or lies
        rest = lies - suspects
        return dict.fromkeys(suspects, red) | (doubtful(rest) if rest else {})

    by_change = defaultdict[str, set[Derived]](set)  # two changes to one part would collide
    for lie in misses:
        by_change[lie.change].add(lie)
    groups = suite.threads.map(doubtful, by_change.values())
    return {lie: red for group in groups for lie, red in group.items()}
