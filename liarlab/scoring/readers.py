"""Which tests read the part that each lie is about. For most lies, none does.

If nothing read a part, the run would have gone the same way with any lie about it.
"""

from collections import ChainMap

from liarlab.inside.patching import FRAMING
from liarlab.inside.watching import ALL, ReadPath
from liarlab.scoring.derived import Derived, JsonPath, lies_about
from liarlab.scoring.run import OUTSIDE, Run
from liarlab.scoring.suite import Suite

# A client acts on these while it fetches the reply, when its reads are not reported.
READ_BY_CLIENTS = {("status",), ("headers", "location"), ("headers", "www-authenticate")}
# A lie about the body changes its length too.
READS_OF_EVERYTHING = {(ALL,), ("headers", ALL), *(("headers", name) for name in FRAMING)}


def find_readers(suite: Suite, tests: list[str]) -> dict[Derived, set[str]]:
    """Empty unless the tests pass when watched. One that fails on a stand-in reads everything."""
    watched = {*tests, OUTSIDE}
    for _ in range(2):
        run = suite.do(Run(units=[tests], watched=watched))
        if run.green and run.passed == suite.first.passed.intersection(tests):
            return readers_in(run, suite.first.issued)
        watched = watched - run.failures.keys()
    return {}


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


def is_read(path: JsonPath, reads: set[ReadPath]) -> bool:
    keys = tuple(step for step in path if isinstance(step, str))
    if keys == ("headers", "content-type") and ("body",) in reads:
        return True  # a client may parse by it
    return keys in READ_BY_CLIENTS or bool(reads & {keys, (*keys[:-1], ALL), *READS_OF_EVERYTHING})
