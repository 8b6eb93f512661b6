"""What every notebook view is made of: plain text, escaped HTML, and perhaps a live widget."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import jinja2

from liarlab.errors import LabError

WIDGET = "application/vnd.jupyter.widget-view+json"
TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("liarlab.views"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render(template: str, **values: Any) -> str:
    html = TEMPLATES.get_template(f"{template}.html").render(values)
    # Without these classes JupyterLab typesets whatever stands between two dollar signs.
    return f'<div class="mathjax_ignore tex2jax_ignore" style="line-height:1.4">{html}</div>'


@dataclass(frozen=True, repr=False)
class View:
    """The text and the HTML are what nbval compares, and what shows where widgets do not."""

    text: str
    html: str | None = None
    widget: Any = None

    def __repr__(self) -> str:
        return self.text

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        bundle: dict[str, Any] = {"text/plain": self.text}
        if self.html:
            bundle["text/html"] = self.html
        if self.widget:
            bundle[WIDGET] = self.widget._repr_mimebundle_()[WIDGET]
        return bundle


class Panel:
    """An area that is drawn again whenever one of its controls changes."""

    def __init__(self, draw: Callable[[], View], controls: Sequence[Any]) -> None:
        import ipywidgets as widgets

        self._draw = draw
        self._lock = threading.RLock()  # callbacks may come on another thread than cells do
        self._paused = False
        self.first = draw()
        self.area = widgets.HTML(self.first.html, layout={"flex": "0 0 auto", "min_width": "0"})
        for control in controls:
            control.observe(self.refresh, "value")

    def refresh(self, _: object = None) -> None:
        with self._lock:
            if not self._paused:
                try:
                    self.area.value = self._draw().html
                except LabError as error:  # an exception in a callback would go to a hidden log
                    self.area.value = render("trouble", message=str(error))

    def set_all(self, values: dict[Any, Any]) -> None:
        """Move several controls, and ask the server once."""
        with self._lock:
            self._paused = True
            for control, value in values.items():
                control.value = value
            self._paused = False
            self.refresh()

    def shown_as(self, widget: Any) -> View:
        return View(self.first.text, self.first.html, widget)
