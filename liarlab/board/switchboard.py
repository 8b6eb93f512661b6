"""The parts of every board, whatever it is about: switches above, verdicts below."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import ipywidgets as widgets

from liarlab.core.verdict import Verdict
from liarlab.display.panel import Panel
from liarlab.display.table import WORDS, table
from liarlab.display.view import View, render
from liarlab.text import clip, listed, printable

STATE = {"pass": WORDS[True], "fail": WORDS[False], "unproven": WORDS[None], "crashed": "⚠ crashed"}


@dataclass(frozen=True)
class Row:
    clause: str
    state: str
    evidence: str
    yours: str


def picture(
    on: Sequence[str],
    verdicts: Mapping[str, Verdict],
    lines: Sequence[str],
    *,
    title: str = "Reply",
    subject: str = "server",
    yours: Mapping[str, str] | None = None,
    conclusions: Mapping[str, Any] | None = None,
    notes: Sequence[str] = (),
    brief: bool = False,
) -> View:
    """One state of a board. `lines` is a diff against the honest one, shown under `title`.

    A board with too many clauses for one screen is `brief`: only the broken ones get a row.
    """
    yours, conclusions = yours or {}, conclusions or {}
    rows = [
        Row(id, STATE[f.state], printable(clip(f.evidence, 160)), yours.get(id, ""))
        for id, f in verdicts.items()
    ]
    broken = [id for id, verdict in verdicts.items() if verdict.state == "fail"]
    headline = f"Switched on: {listed(on, len(on))}. Broken: {listed(broken, len(broken))}."
    text = [headline, *(f"  {r.state:12} {r.clause}  {r.yours}".rstrip() for r in rows)]
    text += notes
    text += [f"{who}: {c.word}. {c.why}" for who, c in conclusions.items()]
    folded = [row for row in rows if brief and row.clause not in broken]
    values = {
        "rows": [row for row in rows if row not in folded],
        "folded": folded,
        "lines": lines,
        "conclusions": conclusions,
        "mine": bool(yours),
    }
    html = render("board", headline=headline, title=title, subject=subject, notes=notes, **values)
    return View("\n".join(text), html)


def switchboard(
    sentences: Mapping[str, str],
    on: Collection[str],
    draw: Callable[[list[str]], View],
    broken_alone: Callable[[str], list[str]],
    presets: Mapping[str, Collection[str]] | None = None,
) -> View:
    """A switch for each id in `sentences`. Each flip calls `draw` with the ids that are on."""
    switches = {
        id: widgets.Checkbox(
            id in on, description=f"{id}: {sentence}", indent=False, layout={"width": "auto"}
        )
        for id, sentence in sentences.items()
    }
    panel = Panel(lambda: draw([id for id in switches if switches[id].value]), [*switches.values()])

    def preset(ids: Collection[str], _: Any) -> None:
        panel.set_all({switch: id in ids for id, switch in switches.items()})

    actions: dict[str, Callable[[Any], None]] = {
        name: partial(preset, ids) for name, ids in {"All honest": (), **(presets or {})}.items()
    }
    actions["Ask again"] = panel.refresh
    buttons = [widgets.Button(description=name, layout={"width": "auto"}) for name in actions]
    for button, action in zip(buttons, actions.values(), strict=True):
        button.on_click(action)
    columns = {"grid_template_columns": "repeat(auto-fill, minmax(min(28em, 100%), 1fr))"}
    grid = widgets.GridBox([*switches.values()], layout=columns)
    box = widgets.VBox([grid, widgets.HBox(buttons), panel.area]).add_class("liarlab-board")
    # Where no switch can be flipped (on GitHub, under nbval), say what each would show.
    alone = table({id: {"alone, it breaks": listed(broken_alone(id))} for id in switches})
    return panel.shown_as(
        box, lambda drawn: View(f"{drawn.text}\n\n{alone.text}", f"{drawn.html}{alone.html}")
    )
