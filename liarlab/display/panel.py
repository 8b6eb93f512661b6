"""A picture with controls in it, which is drawn again whenever one of them moves."""

import itertools
import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from liarlab.display.view import EDITOR, RUN_UP_TO_HERE, WIDGET, render
from liarlab.errors import LabError

Values = dict[str, Any]  # of each control, by the name of its <input>


@dataclass(frozen=True)
class Picture:
    text: str
    html: str
    status: str  # a sentence or two, which a screen reader says after each move
    still: str = ""  # the HTML to save with a notebook, if that differs


class Panel:
    """A subclass draws. `options` has every value that each control can take."""

    kind: str  # its CSS class is liarlab-KIND
    styles: tuple[str, ...] = ()  # templates, besides look.css
    recorded = "Recorded from real servers when this page was built."

    def __init__(self, options: Mapping[str, Sequence[Any]], values: Values) -> None:
        self.options, self.values = options, values
        self.picture = self.draw(values)
        self.failed = False
        self._lock = threading.RLock()  # a widget's message may come on another thread

    def draw(self, values: Values) -> Picture:
        raise NotImplementedError

    def renew(self) -> None:
        """Forget whatever is kept from one drawing to the next."""

    def move(self, changes: Values, *, again: bool = False) -> Self:
        """Do what a click does. `again` is the button "Ask again"."""
        with self._lock:
            self.values = self.values | changes
            try:
                if again:
                    self.renew()
                self.picture, self.failed = self.draw(self.values), False
            # It would go to a hidden log, and leave the old verdicts standing.
            except (Exception, KeyboardInterrupt) as error:
                cause = str(error) if isinstance(error, LabError) else repr(error)
                words = f"⚠ No verdict. {cause}"
                still = render("sentence", words=words)
                self.picture, self.failed = Picture(words, self.picture.html, words, still), True
        return self

    @property
    def text(self) -> str:
        return self.picture.text

    @property
    def html(self) -> str:
        """The picture as it is saved with a notebook."""
        notice = f"This is a saved picture. To get its controls in {EDITOR}, {RUN_UP_TO_HERE}"
        return self._framed(self.picture.still or self.picture.html, notice)

    def _framed(self, picture: str, notice: str) -> str:
        return render("panel", kind=self.kind, styles=self.styles, picture=picture, notice=notice)

    def __repr__(self) -> str:
        return self.text

    def state(self) -> dict[str, Any]:
        """What panel.js shows."""
        return {
            "values": self.values,
            "html": self.picture.html,
            "status": self.picture.status,
            "failed": self.failed,
            "saved": {"text/plain": self.text, "text/html": self.html},
        }

    @cached_property
    def widget(self) -> Any:
        from liarlab.display.widget import PanelWidget  # slow to import, and text needs none

        return PanelWidget(self)

    def _ipython_display_(self) -> None:
        """A widget dies with its kernel, so a picture follows it, hidden while the widget shows."""
        from IPython.display import display

        display({WIDGET: self.widget._repr_mimebundle_()[0][WIDGET]}, raw=True)
        display(self.state()["saved"], raw=True)

    def settings(self) -> Iterable[Values]:
        """The positions of the controls that a recording holds."""
        for values in itertools.product(*self.options.values()):
            yield dict(zip(self.options, values, strict=True))

    def playable(self) -> str:
        """HTML that holds each state, drawn now. `play` in panel.js plays it with no kernel."""
        lines: dict[str, int] = {}  # most are the same in every state, and are stored once
        states = []
        for values in (self.values, *self.settings()):
            picture = self.draw(values)
            html = [lines.setdefault(line, len(lines)) for line in picture.html.split("\n")]
            states.append({"values": values, "html": html, "status": picture.status})
        recording = {"lines": [*lines], "states": states, "caption": self.recorded}
        first = self._framed(self.picture.still or self.picture.html, self.recorded)
        return render("playable", picture=first, recording=recording)
