"""A server's clauses. Each is a pure predicate: an observation goes in, a verdict comes out."""

from liarlab.contracts.server.clause import CLAUSES, ServerClauses
from liarlab.transports.listings import LISTINGS

# isort: off
from liarlab.contracts.server.clauses import shape, one_list, several_lists, pages, stateless  # noqa: F401
from liarlab.contracts.server.clauses import reuse, listening, callers  # noqa: F401  (they register)

ONE_LIST = [
    id for id, c in CLAUSES.items() if c.predicate.__module__ in (shape.__name__, one_list.__name__)
]

# CLAUSES has the bare ids, which are about tools/list. This has each clause on each of its methods.
EVERY_CLAUSE = ServerClauses(
    (each.id, each)
    for listing in LISTINGS.values()
    for each in [c.on(listing.method) for c in CLAUSES.values() if listing in c.methods]
)

__all__ = ["CLAUSES", "EVERY_CLAUSE", "ONE_LIST"]
