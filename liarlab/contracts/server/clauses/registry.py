"""The set that each of a server's clauses adds itself to."""

from liarlab.contracts.server.clause import ServerClauses
from liarlab.transports.listings import LISTINGS

CLAUSES = ServerClauses()
clause = CLAUSES.clause
STAMPED = tuple(LISTINGS.values())  # for a clause that is about all six methods
