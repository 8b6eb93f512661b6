"""The one widget. It carries moves from panel.js to a Panel, and states back."""

import uuid
from typing import TYPE_CHECKING, Any

import anywidget
import traitlets

from liarlab.display.view import RUN_UP_TO_HERE, SCRIPT

if TYPE_CHECKING:
    from liarlab.display.panel import Panel


class PanelWidget(anywidget.AnyWidget):
    _esm = SCRIPT.read_text(encoding="utf-8")
    state = traitlets.Dict().tag(sync=True)
    when_stopped = traitlets.Unicode(
        f"The kernel has stopped, so this is no longer live. To go on, {RUN_UP_TO_HERE}"
    ).tag(sync=True)

    def __init__(self, panel: "Panel") -> None:
        id = uuid.uuid4().hex
        super().__init__(model_id=id, state=panel.state() | {"id": id})
        self._panel = panel
        self.on_msg(self.answer)

    def answer(self, _: object, message: dict[str, Any], buffers: object = None) -> None:
        if message["asked"] == self.state.get("asked"):  # a repeat: the answer may have been lost
            self.send_state("state")
            return
        self._panel.move(message["values"], again=bool(message.get("again")))
        self.state = self._panel.state() | {"asked": message["asked"], "id": self.model_id}
