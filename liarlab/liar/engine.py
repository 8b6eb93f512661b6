"""The mutant engine: what one lying server's lies do to each message."""

import json
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from liarlab.contracts.server.clauses import EVERY_CLAUSE
from liarlab.liar.account import Account
from liarlab.liar.editor import Editor
from liarlab.liar.listeners import Asked, Listeners, Send, on_subscription
from liarlab.liar.memory import Cursor, ListMemory
from liarlab.liar.mutant import LIST_STAGES, Lie, Refusal, Wire, need
from liarlab.transports import frames
from liarlab.transports.frames import Json, dig
from liarlab.transports.listings import LISTINGS, LISTS, READ, TOOLS, Listing

VERSION = "io.modelcontextprotocol/protocolVersion"


class Engine:
    def __init__(
        self,
        lies: Sequence[Lie],
        launch: int | None = 0,
        caller: str = "guest",
        change_file: Path | None = None,
        account: Account | None = None,
        *,
        http: bool = False,
    ) -> None:
        self.lies = list(lies)
        self.http = http  # its clients come over HTTP, so it has no stdout
        self.caller = caller
        self.tokens = {token: who for lie in lies for token, who in lie.tokens.items()}
        self.clock: float | None = None  # lesson 6 winds it by hand
        self.account = account or Account()
        self._announcers = {lie.listing: lie for lie in lies if lie.announces}
        self.listeners = Listeners(list(self._announcers))
        self._wire = Wire(discovered=False, launch=launch)
        self._initialized = False
        self._memory = {method: ListMemory() for method in LISTINGS}
        self._change_file = change_file
        self._untouched = self._file_mark()

    @property
    def triggered(self) -> bool:
        return self._wire.changed

    def another_process(self) -> "Engine":
        """The same lies on the same account, with an empty memory."""
        launch, file = self._wire.launch, self._change_file
        return Engine(self.lies, launch, self.caller, file, account=self.account, http=self.http)

    def cannot_tell(self, why: str, lies: Sequence[Lie] | None = None) -> None:
        """A list is going by as the server sent it."""
        for lie in self.lies if lies is None else lies:
            if lie.breaks:
                self.account.cannot_apply(lie.id, why)

    def check_trigger(self) -> None:
        """The trigger is a touched file, so that a change comes from outside the connection."""
        if not self._wire.changed and self._file_mark() != self._untouched:
            self._wire = replace(self._wire, changed=True)
            for notice, send in self.listeners.notices():
                if self._edit_notification(notice, send):
                    send(frames.encode(notice))

    def request(self, request: Json, send: Send, caller: str) -> Asked | None:
        """What to ask the real server. None if a lie has answered."""
        self._record("request", request, caller=caller)
        self.check_trigger()
        method, params = request["method"], request.get("params")
        params = params if isinstance(params, dict) else {}
        listing = LISTINGS.get(method)
        memory = self._memory[(listing or TOOLS).method]  # a tool call is about the tools
        cursor = memory.cursor(params.get("cursor"), self._about(listing))
        first = listing is not None and params.get("cursor") is None
        memory.lists += first
        self._wire = replace(
            self._wire,
            calls=self._wire.calls + (method == "tools/call"),
            last_call=params.get("name") if method == "tools/call" else self._wire.last_call,
            discovered=self._wire.discovered or method == "server/discover",
        )
        wire = replace(
            self._wire,
            params=params,
            page=cursor.page,
            whole=first or cursor.made_up,
            lists=memory.lists,
            announces=memory.announces,
            caller=caller,
            promised_ms=round((memory.fresh_until - self._now()) * 1000, 3),
            method=method,
        )
        onward = request
        if listing and cursor.made_up:
            onward = {**request, "params": {k: v for k, v in params.items() if k != "cursor"}}
        # One HTTP front has clients of both eras. A new one names its version in every request.
        legacy = self._initialized and dig(params, "_meta", VERSION) is None
        asked = Asked(request, onward, wire, send, legacy or method == "initialize")
        if method == "tools/call" and (answer := self._answer_call(asked)):
            send(frames.encode(answer))
            return None
        return asked

    def reply(self, asked: Asked, reply: Json, send: Send) -> Json:
        """What the client gets in place of the server's reply. `send` is for what comes first."""
        self._record("answer", reply)
        honest, editor = json.dumps(reply), self._editor(asked.method, send)
        result = reply.get("result")
        try:
            if asked.method in ("server/discover", "initialize") and isinstance(result, dict):
                self._edit_greeting(result, asked, editor)
            if listing := LISTINGS.get(asked.method):
                self._edit_list(listing, reply, asked, editor)
            elif asked.method == frames.LISTEN and dig(reply, "error", "code") == -32601:
                if ours := self.listeners.acknowledge(asked):
                    granted = on_subscription(asked, frames.ACKNOWLEDGED, {"notifications": ours})
                    return self._edit_notification(granted, send)
            elif (
                asked.method == "resources/subscribe" and asked.legacy and READ in self._announcers
            ):
                self.listeners.legacy_uris.add(str(asked.wire.params.get("uri")))
                reply = frames.result_for(asked.request, {})
            elif asked.method == "tools/call" and isinstance(result, dict):
                editor.run("called", result, asked.wire, self._in_era(asked))
        except Refusal as refusal:
            reply = frames.error_for(asked.request, -32600, str(refusal))
        if json.dumps(reply) != honest:  # two lies may cancel out
            editor.tell()
        return reply

    def notification(self, message: Json, about: Asked | None, send: Send) -> Json:
        """What the client gets in place of something that the server says unasked."""
        self._record("answer", message)
        if message["method"] == frames.ACKNOWLEDGED and about:
            theirs = dig(message, "params", "notifications")
            if both := self.listeners.acknowledge(about, theirs):
                message["params"]["notifications"] = both
        return self._edit_notification(message, send)

    def _record(self, event: str, message: Json, **more: str) -> None:
        """Enough for a replay to build this engine again."""
        about = {"launch": self._wire.launch, "http": self.http, **more}
        self.account.record({"event": event, "message": message, **about})

    def _editor(self, method: str, send: Send) -> Editor:
        def say(line: str) -> None:
            need(not self.http or frames.decode(line), "over HTTP there is no stdout")
            send(line.encode() + b"\n")

        return Editor(self.account, method, say)

    def _edit_notification(self, message: Json, send: Send) -> Json:
        method = message["method"]
        editor = self._editor(method, send)
        if method == frames.ACKNOWLEDGED:
            editor.run("acknowledgement", message, self._wire, self.lies)
        else:
            lies = [lie for lie in self.lies if lie.listing.notification == method]
            editor.run("notification", message, self._wire, lies)
        editor.tell()
        return message

    def _edit_greeting(self, result: Json, asked: Asked, editor: Editor) -> None:
        for listing in (*LISTS, READ):
            capability = dig(result, "capabilities", listing.capability)
            if listing in self._announcers and isinstance(capability, dict):
                before = json.dumps(result)
                capability[listing.flag] = True
                editor.note(self._announcers[listing], before, result)
            self._memory[listing.method].announces = dig(capability, listing.flag) is True
        if asked.legacy:
            self._initialized = True
            why = f"the connection is of a legacy era, before {frames.PROTOCOL}"
            self.cannot_tell(why, [lie for lie in self.lies if lie not in self._in_era(asked)])

    def _edit_list(self, listing: Listing, reply: Json, asked: Asked, editor: Editor) -> None:
        lies = [lie for lie in self._in_era(asked) if lie.listing == listing]
        if fault := why_not_editable(listing, reply):
            self.cannot_tell(fault, lies)
            return
        result, memory = reply["result"], self._memory[listing.method]
        whole = asked.wire.whole and result.get("nextCursor") is None
        wire = replace(asked.wire, whole=whole, announces=memory.announces)
        if whole:
            memory.whole_reply = json.dumps(result)
        for stage in LIST_STAGES:
            editor.run(stage, result, wire, lies)
        if frames.is_ttl(ttl := result.get("ttlMs")) and not wire.changed:
            memory.fresh_until = max(memory.fresh_until, self._now() + min(ttl, 1e15) / 1000)
        if (cursor := result.get("nextCursor")) is not None:
            memory.keep_cursor(cursor, Cursor(wire.page + 1, made_up=whole))
        else:
            self.account.list_ended(lies)

    def _answer_call(self, asked: Asked) -> Json | None:
        wire, editor = asked.wire, self._editor(asked.method, asked.send)
        name = wire.params.get("name")
        lies = [lie for lie in self._in_era(asked) if lie.listing == TOOLS]
        try:
            if wire.changed and (catalog := json.loads(self._memory[TOOLS.method].whole_reply)):
                before = [dig(tool, "name") for tool in catalog["tools"]]
                editor.run("catalog", catalog, wire, [lie for lie in lies if lie.changes])
                if name in before and name not in [dig(tool, "name") for tool in catalog["tools"]]:
                    editor.tell()
                    return frames.error_for(asked.request, -32602, f"Unknown tool: {name}")
            editor = self._editor(asked.method, asked.send)
            for lie in reversed(lies):  # a mutant overrules the twin that it starts from
                if "call" in lie.edits and (result := editor.call(lie, "call", wire.params, wire)):
                    self.account.told(lie.id, asked.method, {}, result)
                    return frames.result_for(asked.request, result)
        except Refusal as refusal:
            editor.tell()
            return frames.error_for(asked.request, -32600, str(refusal))
        return None

    def _about(self, listing: Listing | None) -> list[Lie]:
        return [lie for lie in self.lies if lie.listing == listing]

    def _in_era(self, asked: Asked) -> list[Lie]:
        """An old connection is spared the lies about what it does not have, and their twins."""
        if not asked.legacy:
            return self.lies
        new_rules = {id for id, clause in EVERY_CLAUSE.items() if clause.modern}
        modern = [lie for lie in self.lies if lie.breaks in new_rules]
        return [x for x in self.lies if not any(x is lie or x.id == lie.base for lie in modern)]

    def _now(self) -> float:
        return time.monotonic() if self.clock is None else self.clock

    def _file_mark(self) -> int | None:
        with suppress(OSError):
            return self._change_file.stat().st_mtime_ns if self._change_file else None
        return None


def why_not_editable(listing: Listing, reply: Json) -> str | None:
    if "error" in reply:
        return f"the server refused {listing.method}"
    if listing.items_key and not isinstance(dig(reply, "result", listing.items_key), list):
        return f"the server's {listing.method} reply has no {listing.items_key} array"
    if not isinstance(reply.get("result"), dict):
        return f"the server's {listing.method} result is not an object"
    return None
