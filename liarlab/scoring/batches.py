"""A shortcut: lie about many fields in one run, to tests that show no sign of reading them.

Two lies can cancel out, as in `end - start`, so a batch is kept to where they cannot:

- Its fields are of one group of replies. None is inside another, and no two have the same name.
- The code that the test runs names none of them.
- The test must pass with all of them dropped, and then with all of them changed.

A batch never gives a catch. A test that fails under one gets each of its lies alone.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import chain

from liarlab.inside.words import words_in
from liarlab.scoring.derived import Derived
from liarlab.scoring.plan import LiePlan
from liarlab.scoring.run import Run, Units
from liarlab.scoring.suite import Suite
from liarlab.scoring.trials import spared_by_the_sdk

READ_BY_THE_CLIENT = "header:content-type"  # with no word of it in the test


@dataclass(eq=False)
class Batch:
    lies: dict[str, list[Derived]]  # by their change, with "dropped" first
    units: Units

    def missed_by(self, suite: Suite) -> tuple[Units, Run]:
        """The units that pass under all its lies, and the last run."""
        units = self.units
        for first, *others in self.lies.values():
            together = replace(first, also_at=tuple(lie.at for lie in others))
            run = suite.run(together, units, ignored=set(chain(*units)))
            unsure = {*run.failures, *spared_by_the_sdk(run, suite.first)}
            unsure |= suite.first.passed - run.passed
            units = [unit for unit in units if unsure.isdisjoint(unit)]
            if run.trouble or not run.told or not units:
                return [], run
        return units, run


def batches_of(lies: Iterable[Derived], plan: LiePlan) -> list[Batch]:
    """`lies` are about one group of replies. Units that would get the same lies share a batch."""
    unnamed: dict[tuple[str, ...], list[Derived]] = defaultdict(list)
    for lie in lies:
        for unit in map(tuple, plan.units_for(lie)):
            is_unnamed = unit in plan.words and not words_in(lie.name) <= plan.words[unit]
            if is_unnamed and lie.at != READ_BY_THE_CLIENT:
                unnamed[unit].append(lie)
    batches: dict[frozenset[Derived], Batch] = {}
    for unit in sorted(unnamed, key=lambda unit: plan.place[unit[0]]):
        for fields in unrelated([lie for lie in unnamed[unit] if lie.change == "dropped"]):
            by_change: dict[str, list[Derived]] = defaultdict(list, dropped=[])
            for lie in unnamed[unit]:
                if lie.at in fields:
                    by_change[lie.change].append(lie)
            same = frozenset(chain(*by_change.values()))
            batches.setdefault(same, Batch(by_change, [])).units.append(list(unit))
    return list(batches.values())


def unrelated(fields: list[Derived]) -> list[set[str]]:
    """Sets of two or more fields that can be dropped together. The deepest go in the first."""
    sets: list[list[Derived]] = []
    for field in sorted(fields, key=lambda field: -field.at.count("/")):
        fitting = (each for each in sets if not any(holds_or_repeats(field, x) for x in each))
        if home := next(fitting, None):
            home.append(field)
        else:
            sets.append([field])
    return [{field.at for field in each} for each in sets if len(each) > 1]


def holds_or_repeats(field: Derived, deeper: Derived) -> bool:
    return deeper.at.startswith(f"{field.at}/") or deeper.name == field.name
