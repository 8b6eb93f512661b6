"""One lying server's memory, and what its lies do to each message."""

import json
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from liarlab.clauses import CLAUSES
from liarlab.errors import LabError, line_in
from liarlab.liar.lies import LIST_STAGES, CannotApply, Lie, Refusal, Wire
from liarlab.wire import frames
from liarlab.wire.frames import Json, dig

Send = Callable[[bytes], None]
NOTE = "liarlab lie: "


class Liar:
    def __init__(
        self,
        lies: Sequence[Lie],
        launch: int | None = 0,
        caller: str = "guest",
        change_file: Path | None = None,
    ) -> None:
        self.lies = list(lies)
        self.caller = caller
        self.tokens = {token: who for lie in lies for token, who in lie.tokens.items()}
        self.clock: float | None = None  # lesson 6 winds it by hand
        self.listeners: dict[str, tuple[Json, Send]] = {}
        self._wire = Wire(discovered=False, lists=-1, launch=launch)
        self._listens = any(lie.announces for lie in lies)
        self._change_file = change_file
        self._untouched = self._file_mark()
        self._fresh_until = 0.0
        self._catalog = "null"  # the real server's last whole list
        self._cursors: dict[str, tuple[int, bool]] = {}  # cursor: (its page, made up by a lie)
        self._fitted: set[str] = set()
        self._excuses: dict[str, str] = {}
        self._excused: set[str] = set()

    def excuse(self, id: str, why: str) -> None:
        if id not in self._excused:
            self._excused.add(id)
            print(f"{NOTE}{id} cannot apply: {why}.", file=sys.stderr, flush=True)

    def watch(self) -> None:
        """The trigger is a touched file, so that a change comes from outside the connection."""
        if not self._wire.changed and self._file_mark() != self._untouched:
            self._wire = replace(self._wire, changed=True)
            for request, send in list(self.listeners.values()):
                notice = _on_subscription(request, frames.LIST_CHANGED, {})
                if dig(request, "params", "notifications", "toolsListChanged") and self.lets(
                    notice
                ):
                    send(frames.encode(notice))

    def lets(self, notification: Json) -> bool:
        """False if a lie swallows this tools/list_changed."""
        self._run("notification", notification, self._wire, self.lies)
        return bool(notification)

    def request(self, request: Json, send: Send, caller: str) -> tuple[Json | None, Wire]:
        """What to ask the real server (None: answered here), and what its reply's lies may know."""
        self.watch()
        method, params = request["method"], request.get("params")
        params = params if isinstance(params, dict) else {}
        page, ours = self._cursors.get(json.dumps(params.get("cursor")), (1, False))
        first = method == "tools/list" and params.get("cursor") is None
        self._wire = replace(
            self._wire,
            lists=self._wire.lists + first,
            calls=self._wire.calls + (method == "tools/call"),
            discovered=self._wire.discovered or method == "server/discover",
        )
        wire = replace(
            self._wire,
            params=params,
            page=page,
            whole=first or ours,
            caller=caller,
            promised_ms=(self._fresh_until - self._now()) * 1000,
            say=lambda line: send(line.encode() + b"\n"),
        )
        if method == "tools/list" and ours:
            return {**request, "params": {k: v for k, v in params.items() if k != "cursor"}}, wire
        answer = None
        if method == frames.LISTEN and self._listens:
            self.listeners[frames.id_key(request)] = (request, send)
            asked = dig(params, "notifications", "toolsListChanged")
            honoured = {"notifications": {"toolsListChanged": True} if asked else {}}
            answer = _on_subscription(request, frames.ACKNOWLEDGED, honoured)
        elif method == "tools/call":
            answer = self._answer_call(request, wire)
        if answer:
            send(frames.encode(answer))
        return None if answer else request, wire

    def reply(self, request: Json, reply: Json, wire: Wire) -> Json:
        result = reply.get("result")
        if not isinstance(result, dict):
            return reply
        try:
            if request["method"] in ("server/discover", "initialize"):
                self._greeted(result, legacy=request["method"] == "initialize")
            elif request["method"] == "tools/call":
                self._run("called", result, wire, self.lies)
            elif request["method"] == "tools/list" and isinstance(result.get("tools"), list):
                self._list(result, replace(wire, announces=self._wire.announces))
        except Refusal as refusal:
            return frames.error_for(request, -32600, str(refusal))
        return reply

    def _greeted(self, result: Json, *, legacy: bool) -> None:
        if self._listens and isinstance(tools := dig(result, "capabilities", "tools"), dict):
            tools["listChanged"] = True
        declared = dig(result, "capabilities", "tools", "listChanged") is True
        self._wire = replace(self._wire, announces=declared)
        for lie in list(self.lies) if legacy else ():
            if lie.breaks in CLAUSES and CLAUSES[lie.breaks].modern:
                self.excuse(lie.id, f"the connection is of a legacy era, before {frames.PROTOCOL}")
                self.lies = [x for x in self.lies if x is not lie and x.id != lie.base]

    def _list(self, result: Json, wire: Wire) -> None:
        real_cursor = result.get("nextCursor")
        wire = replace(wire, whole=wire.whole and real_cursor is None)
        if wire.whole:
            self._catalog = json.dumps(result)
        for stage in LIST_STAGES:
            self._run(stage, result, wire, self.lies)
        if frames.is_ttl(ttl := result.get("ttlMs")) and not wire.changed:
            self._fresh_until = max(self._fresh_until, self._now() + min(ttl, 1e15) / 1000)
        if (cursor := result.get("nextCursor")) is not None:
            self._cursors.setdefault(json.dumps(cursor), (wire.page + 1, wire.whole))
        else:  # only now is it known that a lie fitted no page
            for id in sorted(self._excuses.keys() - self._fitted):
                self.excuse(id, self._excuses[id])

    def _answer_call(self, request: Json, wire: Wire) -> Json | None:
        name = wire.params.get("name")
        if wire.changed and (catalog := json.loads(self._catalog)):
            before = [dig(tool, "name") for tool in catalog["tools"]]
            self._run("catalog", catalog, wire, [lie for lie in self.lies if lie.changes])
            if name in before and name not in [dig(tool, "name") for tool in catalog["tools"]]:
                return frames.error_for(request, -32602, f"Unknown tool: {name}")
        for lie in reversed(self.lies):  # a mutant overrules the twin that it starts from
            if "call" in lie.edits and (result := self._try(lie, "call", wire.params, wire)):
                return frames.result_for(request, result)
        return None

    def _run(self, stage: str, message: Json, wire: Wire, lies: Sequence[Lie]) -> None:
        for lie in lies:
            if stage in lie.edits:
                returned = self._try(lie, stage, message, wire)
                if returned is not None and returned is not message:
                    message.clear()
                    message.update(returned)

    def _try(self, lie: Lie, stage: str, message: Json, wire: Wire) -> Json | None:
        try:
            returned = lie.apply(stage, message, wire)
            self._fitted.add(lie.id)
            # The round trip also turns what JSON cannot hold into this lie's crash.
            copy: Json = json.loads(json.dumps(returned if isinstance(returned, dict) else message))
            return copy if isinstance(returned, dict) else None
        except CannotApply as excuse:
            self._excuses[lie.id] = str(excuse)
            return None
        except Refusal:
            raise
        except Exception as error:
            line = line_in(lie.edits[stage].__code__.co_filename, error)
            where = f" at line {line}" if line else ""
            # An error reply would pass for a caught lie, so the whole server stops.
            raise LabError(f"The mutant {lie.id} crashed{where}: {error!r}") from None

    def _now(self) -> float:
        return time.monotonic() if self.clock is None else self.clock

    def _file_mark(self) -> int | None:
        with suppress(OSError):
            return self._change_file.stat().st_mtime_ns if self._change_file else None
        return None


def _on_subscription(request: Json, method: str, params: Json) -> Json:
    meta = {frames.SUBSCRIPTION: request["id"]}
    return {"jsonrpc": "2.0", "method": method, "params": {"_meta": meta, **params}}
