"""Show that a long run is alive: a bar in a notebook, a spinner in a terminal."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from liarlab.display.view import WIDGET

ShowStep = Callable[[str], None]
_showing = threading.Lock()


def in_kernel() -> bool:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return hasattr(shell, "kernel")


@contextmanager
def working(title: str, steps: int = 6, *, log: bool = False) -> Iterator[ShowStep]:
    """Only the outermost run is shown, and it leaves nothing behind in the output.

    With `log`, each step is printed where there is no terminal to show it in.
    """
    if (in_kernel() or sys.stderr.isatty()) and _showing.acquire(blocking=False):
        try:
            with (_bar if in_kernel() else _spinner)(title, steps) as step:
                yield step
        finally:
            _showing.release()
    elif log:
        yield lambda text: print(f"{title}: {text}", file=sys.stderr)
    else:
        yield lambda _: None


@contextmanager
def _bar(title: str, steps: int) -> Iterator[ShowStep]:
    import ipywidgets as widgets
    from IPython.display import display

    bar, label = widgets.IntProgress(max=steps + 1), widgets.Label(f"{title}…")
    box = widgets.HBox([bar, label])
    shown = display({WIDGET: box._repr_mimebundle_()[WIDGET]}, raw=True, display_id=True)

    def step(text: str) -> None:
        bar.value, label.value = min(bar.value + 1, steps), f"{title}: {text}"

    try:
        yield step
    finally:
        shown.update({}, raw=True)  # a widget that was only hidden would be saved, and be dead


@contextmanager
def _spinner(title: str, steps: int) -> Iterator[ShowStep]:
    from rich.console import Console
    from rich.progress import Progress

    columns = Progress.get_default_columns()[:-1]  # a step's text may have its own time left
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task(title, total=steps + 1)
        yield lambda text: progress.update(task, advance=1, description=f"{title}: {text}")
