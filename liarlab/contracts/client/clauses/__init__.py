"""The client's clauses. Importing the modules adds them, in this order."""

from dataclasses import replace

from liarlab.contracts.client.clauses import freshness, keys, pages  # noqa: F401
from liarlab.contracts.client.clauses.evidence import CLIENT_CLAUSES
from liarlab.contracts.client.observation import ClientObservation
from liarlab.core.verdict import Verdict

__all__ = ["CLIENT_CLAUSES", "judge"]


def judge(seen: ClientObservation, *, caches: bool) -> dict[str, Verdict]:
    """`caches` is the client's own claim: the spec does not oblige it to."""
    return CLIENT_CLAUSES.judge(CLIENT_CLAUSES, replace(seen, claims_to_cache=caches))
