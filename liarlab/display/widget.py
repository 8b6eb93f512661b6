"""The one widget. It carries moves from panel.js to a Panel, and states back."""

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
        super().__init__(state=panel.state())
        self._panel = panel
        self.on_msg(self.answer)

    def answer(self, _: object, message: dict[str, Any], buffers: object = None) -> None:
        self._panel.move(message["values"], again=bool(message.get("again")))
        self.state = self._panel.state() | {"asked": message["asked"], "id": self.model_id}
