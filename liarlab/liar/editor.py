"""Run the lies' own functions on one message, and note what each of them changed."""

import json
import os
from collections.abc import Callable, Iterable
from dataclasses import replace

from liarlab.core.guard import Crash, guarded
from liarlab.core.learner_code import blame, whereabouts
from liarlab.errors import LabError
from liarlab.liar.account import Account
from liarlab.liar.mutant import CannotApply, Lie, Refusal, Wire
from liarlab.paths import SERVERS
from liarlab.transports.frames import Json


def is_bundled(lie: Lie) -> bool:
    """Ours are known to end, and a relay runs them on every message, so they need no guard."""
    code = getattr(lie.edit, "__code__", None)
    return code is not None and code.co_filename.startswith(f"{SERVERS}{os.sep}")


class Editor:
    def __init__(self, account: Account, method: str, say: Callable[[str], None]) -> None:
        self._account, self._method, self._say = account, method, say
        self._changes: list[tuple[str, str, str]] = []  # the lie; before and after, as JSON

    def run(self, stage: str, message: Json, wire: Wire, lies: Iterable[Lie]) -> None:
        """Edit `message` in place."""
        for lie in lies:
            if stage in lie.edits:
                before = json.dumps(message)
                returned = self.call(lie, stage, message, wire)
                if returned is not None:
                    message.clear()
                    message.update(returned)
                self.note(lie, before, message)

    def call(self, lie: Lie, stage: str, message: Json, wire: Wire) -> Json | None:
        """The dict that the lie's function returned, if it returned one."""

        def say(line: str) -> None:
            self._say(line)
            self._account.told(lie.id, self._method, {}, {"stdout": line})

        def edit() -> Json | None:
            returned = lie.apply(stage, message, replace(wire, say=say))
            # Writing it here turns what JSON cannot hold into this lie's crash.
            written = json.dumps(returned if isinstance(returned, dict) else message)
            return json.loads(written) if isinstance(returned, dict) else None

        try:
            returned = edit() if is_bundled(lie) else guarded(edit, allow=(CannotApply, Refusal))
        except CannotApply as reason:
            self._account.declined[lie.id] = str(reason)
            return None
        except Exception as error:
            cause = str(error) if isinstance(error, Crash) else blame(error)
            if isinstance(error, Refusal):
                if stage not in ("acknowledgement", "notification"):
                    self._account.ran.add(lie.id)
                    self.note(lie, json.dumps(message), {"error": str(error)})
                    raise
                cause = f"a notification cannot be refused, {whereabouts(error)}"
            # An error reply would pass for a caught lie, so the whole server stops.
            raise LabError(f"The mutant {lie.id} crashed: {cause}") from None
        self._account.ran.add(lie.id)
        return returned

    def note(self, lie: Lie, before: str, after: Json) -> None:
        if (written := json.dumps(after)) != before:
            self._changes.append((lie.id, before, written))
            self._account.changed.add(lie.id)

    def tell(self) -> None:
        """The client is about to get something other than the truth."""
        for lie, before, after in self._changes:
            self._account.told(lie, self._method, json.loads(before), json.loads(after))
