"""What every notebook view is made of: plain text, and escaped HTML."""

import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import jinja2

WIDGET = "application/vnd.jupyter.widget-view+json"
SCRIPT = Path(__file__).with_name("panel.js")
EDITOR = "VS Code" if hasattr(sys.modules["__main__"], "__vsc_ipynb_file__") else "JupyterLab"
# Unlike "Run All Above", these run the cell itself too.
RUN_UP_TO_HERE = {
    "JupyterLab": (
        "click this cell, and choose Kernel > Restart Kernel and Run up to Selected Cell."
    ),
    "VS Code": "click Run All, above the notebook.",
}[EDITOR]


@cache
def templates() -> "jinja2.Environment":
    import jinja2  # only a notebook needs it, so a command starts without it

    return jinja2.Environment(
        loader=jinja2.PackageLoader("liarlab.display"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def render(template: str, **values: Any) -> str:
    html = templates().get_template(f"{template}.html").render(values)
    # Without these classes JupyterLab typesets whatever stands between two dollar signs.
    return f'<div class="mathjax_ignore tex2jax_ignore" style="line-height:1.4">{html}</div>'


@dataclass(frozen=True, repr=False)
class View:
    """A cell's output. The text is for print() and terminals."""

    text: str
    html: str | None = None
    is_green: bool = True  # if it reports a verdict

    def __bool__(self) -> bool:
        return self.is_green

    def __repr__(self) -> str:
        return self.text

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        bundle: dict[str, Any] = {"text/plain": self.text}
        if self.html:
            bundle["text/html"] = self.html
        return bundle
