"""What a reader might take as covered by an audit, and was not."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from liarlab.contracts.server.clauses import EVERY_CLAUSE
from liarlab.contracts.server.observation import differ
from liarlab.contracts.server.survey import Survey, seen_of
from liarlab.core.verdict import Verdict
from liarlab.probe import inputs
from liarlab.text import as_json
from liarlab.transports.frames import PROTOCOL
from liarlab.transports.listings import DISCOVER, LISTINGS, READ, RESOURCES, TOOLS, split_id
from liarlab.transports.relay_notes import RelayNotes

EXPERIMENT = {"call": "call", "change": "change", "other_env": "other", "other_headers": "other"}
NOT_USED = "None of the clauses that were judged needs it."


def idle_inputs(
    given: Iterable[str], uris: Iterable[str], seen: Survey, verdicts: Mapping[str, Verdict]
) -> Iterator[str]:
    """A sentence for each input that led to no pass and no fail."""
    for key in given:
        if why := why_idle(key, seen, verdicts):
            yield f"{inputs.name(key)} proved nothing. {why}"
    for uri in uris:
        read = seen.get(replace(READ, uri=uri))
        if not (read and read.first.pages):
            why = f"It was refused: {as_json(read.first.error)}." if read else NOT_USED
            yield f"{inputs.name('read')} proved nothing of {uri}. {why}"


def why_idle(key: str, seen: Survey, verdicts: Mapping[str, Verdict]) -> str | None:
    fed = [
        verdicts[clause.id]
        for clause in EVERY_CLAUSE.select(verdicts)
        if key == clause.advertised_by or EXPERIMENT.get(key) in clause.needs
    ]
    if not fed:
        return NOT_USED
    # These two are idle even if a clause that uses them was decided by other means.
    calls = [each.call for each in seen.values() if each.call]
    if key == "call" and calls and calls[0].failure:
        return calls[0].failure
    changes = [each.change for each in seen.values() if each.change]
    if key == "change" and changes and not any(differ(x.before, x.after[-1]) for x in changes):
        return "No list or resource changed while the audit waited."
    if any(verdict.state != "unproven" for verdict in fed):
        return None
    return fed[0].evidence


def lies_unseen(relay: RelayNotes, verdicts: Mapping[str, Verdict]) -> Iterator[str]:
    """An OK in front of a liar must say that the lie went unseen, and why."""
    yield from dict.fromkeys(relay.remarks)
    for lie, clause in relay.breaks.items():
        verdict = verdicts.get(clause)
        if verdict is None:
            why = "was not judged."
        elif verdict.state == "unproven":
            why = f"is unproven. {verdict.evidence} {verdict.not_proved.format_map(inputs.forms())}"
        elif verdict.state == "pass":
            why = "passed. The audit made no request that this mutant lies about."
        else:
            continue
        yield f"The lie {lie} is on, and went unseen: {clause} {why}"


def methods_not_judged(seen: Survey, verdicts: Mapping[str, Verdict]) -> Iterator[str]:
    """One sentence for each reason."""
    decided = {split_id(id)[1] for id, each in verdicts.items() if each.state != "unproven"}
    # stdout-clean has a bare id, but says nothing of tools/list.
    decided &= {listing.method for listing, each in seen.items() if each.first.pages}
    by_reason: dict[str, list[str]] = {}
    for method in LISTINGS:
        if method not in decided:
            by_reason.setdefault(why_not_judged(method, seen, verdicts), []).append(method)
    for reason, methods in by_reason.items():
        yield f"Not judged: {', '.join(methods)} ({reason})."


def why_not_judged(method: str, seen: Survey, verdicts: Mapping[str, Verdict]) -> str:
    if observations := seen_of(seen, method):
        answered = all(each.first.pages for each in observations)
        return "no clause was decided" if answered else "refused by the server"
    if method == DISCOVER.method and seen[TOOLS].protocol != PROTOCOL:
        return f"new in {PROTOCOL}"
    if method == READ.method and RESOURCES in seen:
        return f"name a resource with {inputs.name('read')}"
    skipped = not any(split_id(id)[1] == method for id in verdicts)
    return "skipped" if skipped else "not offered"
