"""All the clauses against anyone's server."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from liarlab.contracts.server.clause import Advertised
from liarlab.contracts.server.clauses import CLAUSES, EVERY_CLAUSE
from liarlab.contracts.server.remarks import remarks
from liarlab.contracts.server.survey import clause_ids, judge_survey
from liarlab.core.verdict import Verdict
from liarlab.display.spinner import working
from liarlab.errors import LabError, ProbeError, interruptible
from liarlab.probe import arguments, gaps, inputs
from liarlab.probe.arguments import Names, Pairs
from liarlab.probe.choose_target import choose_target
from liarlab.probe.experiments import survey
from liarlab.probe.run import Plan
from liarlab.report.report import Report, report
from liarlab.transports.command import Command, argv_of
from liarlab.transports.frames import Json
from liarlab.transports.link import SecondCallerRefused, Unauthorized
from liarlab.transports.listings import TOOLS, split_id
from liarlab.transports.relay_notes import relay_notes

SKIPPED = Verdict("unproven", "Skipped.", not_proved="Do not skip it.")
OPERATORS = {">", ">>", "|", "&&", "||"}


@interruptible
def audit(
    command: Command | None = None,
    *,
    url: str | None = None,
    tools: Names | None = None,
    cacheable: bool = False,
    call: str | tuple[str, Json] | None = None,
    change: Command | Callable[[], object] | None = None,
    read: Names = (),
    headers: Pairs | None = None,
    other_headers: Pairs | None = None,
    other_env: Pairs | None = None,
    other_tools: Names | None = None,
    skip: Names = (),
    only: Names | None = None,
    require: Names | None = None,
    timeout: float = 30,
) -> Report:
    """Judge the server that `command` starts, or the one at a URL, as `liarlab audit` does.

    `only` reports just the clauses named, and runs just the experiments that they need.
    A clause in `require` counts as failed when it is unproven.
    """
    target = choose_target(
        command,
        url,
        arguments.headers(headers, "headers"),
        arguments.headers(other_headers, "other_headers"),
        arguments.pairs(other_env, "=", "other_env"),
        arguments.seconds(timeout),
    )
    other = "other_env" if target.stdio else "other_headers"
    if other_tools is not None and not target.has_other:
        option, form = inputs.name("other_tools"), inputs.forms()[other]
        raise LabError(f"{option} needs a second caller. Make one with {form}.")
    chosen = arguments.clauses(only, "only", clause_ids)
    required = arguments.clauses(require, "require", clause_ids)
    skipped = clause_ids(arguments.names(skip, "skip"))
    if both := [id for id in required if id in skipped]:
        raise LabError(f"{both[0]} is both required and skipped. Choose one.")
    wanted = clause_ids([*(chosen or EVERY_CLAUSE), *required])
    to_judge = [id for id in wanted if id not in skipped]
    given = {
        "tools": tools is not None,
        "cacheable": cacheable,
        "call": call is not None,
        "change": change is not None,
        other: target.has_other,
        "other_tools": other_tools is not None,
    }
    contract = Advertised(
        arguments.names(tools or (), "tools"),
        frozenset(id for id, clause in CLAUSES.items() if given.get(clause.advertised_by or "")),
        arguments.names(other_tools or (), "other_tools"),
    )
    notes = []
    if change is not None and not callable(change):
        if OPERATORS & set(argv_of(change)):
            plain = "did not run in a shell, so >, | and && had no effect. Wrap it in sh -c '…'."
            notes.append(f"{inputs.name('change')} {plain}")
        change = partial(arguments.run_change, argv_of(change), target.timeout, target.scrub)
    called = None if call is None else arguments.tool_call(call)
    uris = tuple(dict.fromkeys(uri.strip() for uri in arguments.strings(read, "read")))
    with working("Auditing") as step, advice_on_refusal(other):
        plan = Plan(called, change, True, step, uris, contract.tools)
        seen = survey(target, to_judge, plan)
    judged = judge_survey(seen, contract, to_judge)
    # A method that the server lacks gets no lines, but for the clauses asked for by name.
    methods = {listing.method for listing in seen}
    shown = [id for id in wanted if id in chosen + required or split_id(id)[1] in methods]
    notes = [
        *remarks(seen[TOOLS]),
        *gaps.idle_inputs([key for key in given if given[key]], uris, seen, judged),
        *(gaps.methods_not_judged(seen, judged) if only is None else ()),
        *notes,
        *gaps.lies_unseen(relay_notes(target.stderr), judged),
    ]
    return report(
        seen[TOOLS].protocol,
        EVERY_CLAUSE,
        {id: judged.get(id, SKIPPED) for id in shown},
        notes,
        inputs=inputs.forms(),
        required=required,
        scrub=target.scrub,
    )


@contextmanager
def advice_on_refusal(other: str) -> Iterator[None]:
    try:
        yield
    except Unauthorized as error:
        raise ProbeError(f"{error} Pass a valid token in {inputs.forms()['headers']}.") from None
    except SecondCallerRefused as error:
        raise ProbeError(f"{error} Check {inputs.name(other)}.") from None
