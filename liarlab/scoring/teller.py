"""Answer an adapter: note each reply that a test is about to get, and tell the run's lie in it."""

from collections import ChainMap
from collections.abc import Callable
from typing import Any

import httpx2

from liarlab.core.front import Front
from liarlab.inside.patching import body_of, headers_of, message
from liarlab.liar.account import Account
from liarlab.liar.engine import Engine
from liarlab.liar.library import Library
from liarlab.liar.mutant import Lie
from liarlab.liar.replay import nowhere
from liarlab.scoring.choice import ContractLie
from liarlab.scoring.derived import told_in
from liarlab.scoring.replies import Sighting
from liarlab.scoring.routes import ids_in
from liarlab.scoring.run import Run
from liarlab.text import as_json
from liarlab.transports.frames import Json, decode
from liarlab.transports.http_api import HttpApi

Fetch = Callable[[Json | None], Sighting]  # has the adapter send this request, or the test's own


def tell(
    run: Run, request: Json, fetch: Fetch, library: Library, issued: dict[str, None]
) -> Json | None:
    """The reply to give the test, or None for the real one."""
    lie, is_http = run.lie, "url" in request
    if isinstance(lie, ContractLie) and isinstance(lie.contract.target, HttpApi) == is_http:
        return (through_http_mutant if is_http else through_mcp_mutant)(run, lie, request, fetch)
    if isinstance(lie, Lie) and not is_http:
        return through_engine(run, library.resolve([lie.id]), request, fetch)
    sighting = fetch(None)
    if sighting.parameters is None:
        run.issued.update(dict.fromkeys(ids_in(sighting.data["body"])))
    if run.derived and (told := told_in(sighting, run.derived, ChainMap(run.issued, issued))):
        run.told.append((run.test, None, None))
        return told
    return None


def through_engine(run: Run, lies: list[Lie], request: Json, fetch: Fetch) -> Json:
    if (engine := run.engines.get(request["session"])) is None:
        account = Account(record=run.journal.add)
        launch = len(run.engines) or None
        engine = Engine(account.without_a_trigger(lies), launch, account=account, http=True)
        run.engines[request["session"]] = engine
    call = {"jsonrpc": "2.0", "id": 1, "method": request["method"], "params": request.get("params")}
    answers: list[bytes] = []
    if asked := engine.request(call, answers.append, engine.caller):
        onward = {"method": asked.onward["method"], "params": asked.onward["params"]}
        reply = engine.reply(asked, fetch(onward).reply, nowhere)
    else:
        reply = decode(answers[0]) or {}
    told = run.journal.told_by(run.lie.id if run.lie else "")[len(run.told) :]
    run.told += [(run.test, each.before, each.after) for each in told]
    return reply


def through_mutant(run: Run, lie: ContractLie, request: object, forward: Callable[..., Any]) -> Any:
    """None if the mutant changed nothing."""
    front = Front(lie.contract.target, [lie])
    reply = front(request, forward)
    changes = front.altered.get(lie.id, [])
    run.told += [(run.test, change.real, change.told) for change in changes]
    return reply if changes else None


def through_mcp_mutant(run: Run, lie: ContractLie, request: Json, fetch: Fetch) -> Json | None:
    call = {"method": request["method"], "params": request.get("params") or {}}
    told: Json | None = through_mutant(
        run, lie, call, lambda onward: {"request": onward, **fetch(onward).reply}
    )
    return told


def through_http_mutant(run: Run, lie: ContractLie, request: Json, fetch: Fetch) -> Json | None:
    unread: list[bool] = []  # a body that is no text stays with the adapter

    def forward(onward: httpx2.Request) -> httpx2.Response:
        body = onward.read() or (None if request["body"] is None else b"")
        line = {"method": onward.method, "url": str(onward.url)}
        other = message(onward.headers.multi_items(), body, **line)
        same = as_json(lie.contract.target.request_data(onward)) == untouched
        real = fetch(None if same else other).reply
        unread.append(real["body"] is None)
        return httpx2.Response(
            real["status"], headers=headers_of(real), content=body_of(real), request=onward
        )

    asked = httpx2.Request(
        request["method"], request["url"], headers=headers_of(request), content=body_of(request)
    )
    untouched = as_json(lie.contract.target.request_data(asked))
    if told := through_mutant(run, lie, asked, forward):
        body = told.read() if told.read() or not any(unread) else None
        return message(told.headers.multi_items(), body, status=told.status_code)
    return None
