"""Which tests read the part that each lie is about. For most lies, none does.

If nothing read a part, the run would have gone the same way with any lie about it.
"""

from collections import ChainMap

from liarlab.inside.patching import FRAMING
from liarlab.inside.uses import ALL, ANY, Use
from liarlab.inside.watching import checksum_of
from liarlab.scoring.derived import Derived, JsonPath, lies_about
from liarlab.scoring.run import Run
from liarlab.scoring.suite import Suite

# A client acts on these while it fetches the reply, when its reads are not reported.
READ_BY_CLIENTS: set[Use] = {("status",), ("headers", "location"), ("headers", "www-authenticate")}


def find_readers(suite: Suite, tests: list[str]) -> dict[Derived, set[str]]:
    """A read counts for the test that got the reply, whichever test makes it."""
    run = suite.do(Run(units=[tests], watched=True))
    if not run.green or run.passed != suite.first.passed.intersection(tests):
        return {}
    readers: dict[Derived, set[str]] = {}
    for sighting in run.sightings:
        uses = with_implied(run.uses.get(sighting.number, {(ALL,)}))
        if run.checksums.get(sighting.number, set()) - {checksum_of(sighting.data["body"])}:
            uses = {(ALL,)}
        for reply in sighting.replies(ChainMap(run.issued, suite.first.issued)):
            for lie, part in lies_about(reply):
                found = readers.setdefault(lie, set())
                if sighting.test not in found and any(reads(use, part.path) for use in uses):
                    found.add(sighting.test)
    return readers


def with_implied(uses: set[Use]) -> set[Use]:
    if any(reads(use, ("headers", name)) for use in uses for name in FRAMING):
        return {(ALL,)}  # a lie about the body changes its length too
    parsed = any(reads(use, ("body",)) for use in uses)  # a client may parse by the type
    return uses | READ_BY_CLIENTS | ({("headers", "content-type")} if parsed else set())


def reads(use: Use, path: JsonPath) -> bool:
    for depth, (step, key) in enumerate(zip(use, path, strict=False), 1):
        if step == ALL:
            return True
        same = isinstance(key, str) and str(step).lower() == key.lower()  # a header has no case
        searched = isinstance(key, int) and depth == len(use)  # `"a" in items` reads each item
        if not (step == ANY or same or searched):
            return False
    return len(use) >= len(path)
