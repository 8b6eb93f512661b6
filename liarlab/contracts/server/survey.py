"""What was seen of all a server's methods, and each clause's verdict on it."""

from collections.abc import Iterable

from liarlab.contracts.server.clause import Advertised
from liarlab.contracts.server.clauses import EVERY_CLAUSE
from liarlab.contracts.server.observation import Observation
from liarlab.core.verdict import Verdict
from liarlab.transports.listings import DISCOVER, LISTINGS, READ, Listing, id_on, split_id

Survey = dict[Listing, Observation]  # a read has one entry for each URI


def clause_ids(given: Iterable[str]) -> list[str]:
    """The ids in the contract's order, with `ttl-present@tools/list` written as `ttl-present`."""
    return [each.id for each in EVERY_CLAUSE.select(id_on(*split_id(id)) for id in given)]


def seen_of(survey: Survey, method: str) -> list[Observation]:
    return [seen for listing, seen in survey.items() if listing.method == method]


def why_not_seen(method: str) -> Verdict:
    if method == READ.method:
        return Verdict("unproven", "No resource was named.", not_proved="Name one with {read}.")
    listing = LISTINGS[method]
    lack = "is of a legacy revision" if listing == DISCOVER else "does not offer it"
    return Verdict(
        "unproven", f"The server {lack}.", not_proved=f"Audit a server that has {method}."
    )


def judge_survey(survey: Survey, contract: Advertised, ids: Iterable[str]) -> dict[str, Verdict]:
    """Where several resources were read, a clause passes only if it passes on each."""
    verdicts = {}
    for clause in EVERY_CLAUSE.select(ids):
        method = split_id(clause.id)[1]
        each = [clause.judge(seen, contract) for seen in seen_of(survey, method)]
        each.sort(key=lambda verdict: ("fail", "unproven", "pass").index(verdict.state))
        verdicts[clause.id] = each[0] if each else why_not_seen(method)
    return verdicts
