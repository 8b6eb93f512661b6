"""Which tests read the part that each lie is about. For most lies, none does.

If nothing read a part, the run would have gone the same way with any lie about it.
"""

from collections import ChainMap
from collections.abc import Collection
from itertools import chain

from liarlab.inside.patching import FRAMING
from liarlab.inside.watching import ALL, Keys
from liarlab.scoring.derived import Derived, JsonPath, lies_about
from liarlab.scoring.plan import LiePlan
from liarlab.scoring.run import OUTSIDE, Run
from liarlab.scoring.suite import Suite

# A client acts on these while it fetches the reply, when its reads are not reported.
READ_BY_CLIENTS = {("status",), ("headers", "location"), ("headers", "www-authenticate")}
# A lie about the body changes its length too.
READS_OF_EVERYTHING = {(ALL,), ("headers", ALL), *(("headers", name) for name in FRAMING)}


def find_readers(lies: Collection[Derived], suite: Suite, plan: LiePlan) -> dict[Derived, set[str]]:
    """Empty unless the tests pass when watched, and with each unread part changed or dropped."""
    tests = plan.in_order(test for lie in lies for test in chain(*plan.units_for(lie)))

    def as_before(run: Run) -> bool:
        return suite.do(run).green and run.passed == suite.first.passed.intersection(tests)

    run = Run(units=[tests], watched={*tests, OUTSIDE})
    if not as_before(run):  # a test may fail on a stand-in, and then it reads everything
        run = Run(units=[tests], watched={*run.watched} - run.failures.keys())
        if not as_before(run):
            return {}
    readers = readers_in(run, suite.first.issued)
    readers = {lie: readers[lie] for lie in lies if lie in readers}
    for change in ("changed", "dropped"):
        together = {lie for lie, read in readers.items() if not read and lie.change == change}
        if together and not as_before(Run(units=[tests], together=together)):
            return {}
    return readers


def readers_in(run: Run, issued: dict[str, None]) -> dict[Derived, set[str]]:
    """A read counts for the test that got the reply, whichever test makes it."""
    readers: dict[Derived, set[str]] = {}
    for sighting in run.sightings:
        reads = run.reads.get(sighting.number, {(ALL,)})
        for reply in sighting.replies(ChainMap(run.issued, issued)):
            for lie, part in lies_about(reply):
                tests = readers.setdefault(lie, set())
                if is_read(part.path, reads):
                    tests.add(sighting.test)
    return readers


def is_read(path: JsonPath, reads: set[Keys]) -> bool:
    keys = tuple(step for step in path if isinstance(step, str))
    if keys == ("headers", "content-type") and ("body",) in reads:
        return True  # a client may parse by it
    return keys in READ_BY_CLIENTS or bool(reads & {keys, (*keys[:-1], ALL), *READS_OF_EVERYTHING})
