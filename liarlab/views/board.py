"""The board: a switch per mutant. Each flip asks a live server again."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import ipywidgets as widgets

from liarlab.bench import examine
from liarlab.clauses import Finding, select
from liarlab.contrast import Check, answer_of, or_conclusion, per_clause_conclusion
from liarlab.errors import LabError, interruptible
from liarlab.liar.library import load
from liarlab.live import ask
from liarlab.observation import Observation, Walk
from liarlab.pool import Role
from liarlab.text import as_json, clip, listed, printable
from liarlab.views.page import Panel, View, render
from liarlab.views.plain import WORDS, diff_lines, outline, table

STATE = {"pass": WORDS[True], "fail": WORDS[False], "unproven": WORDS[None]}


@dataclass(frozen=True)
class Row:
    clause: str
    state: str
    evidence: str
    yours: str


def looks(seen: Observation) -> list[str]:
    """The first list, and the first later one that differs from it."""

    def lines(walk: Walk) -> list[str]:
        pages = [line for page in walk.pages for line in outline(page)]
        return pages or [printable(f"error: {as_json(walk.error)}")]

    first = lines(seen.first)
    later = [*seen.repeats, *seen.restarts, seen.bare, seen.call and seen.call.after, seen.other]
    for walk in [*later, *(seen.change.after if seen.change else ())]:
        if walk and lines(walk) != first:
            return [*first, f"— {walk.label} —", *lines(walk)]
    return first


def yours(check: Check | None, finding: Finding, seen: Observation) -> str:
    if check is None or not seen.first.pages:
        return ""
    answer = answer_of(check, seen.first.pages[0])
    if isinstance(answer, str):
        return answer
    agrees = finding.verdict == "unproven" or WORDS[answer] == STATE[finding.verdict]
    return f"says {answer}" if agrees else f"⚠ says {answer}"


def picture(
    on: list[str],
    clauses: list[str],
    or_checker: Check | None,
    checks: Mapping[str, Check],
) -> View:
    seen, findings = examine(Role.of(on), clauses)
    rows = [
        Row(id, STATE[f.verdict], printable(clip(f.evidence, 160)), yours(checks.get(id), f, seen))
        for id, f in findings.items()
    ]
    broken = [id for id, finding in findings.items() if finding.verdict == "fail"]
    conclusions = {}
    if or_checker and seen.first.pages:
        conclusions = {
            "OR checker": or_conclusion(or_checker, seen.first.pages[0]),
            "Per-clause checker": per_clause_conclusion(findings),
        }
    headline = f"Switched on: {listed(on, len(on))}. Broken: {listed(broken, len(broken))}."
    lines = diff_lines(outline(ask("good")), looks(seen))
    text = [headline, *(f"  {r.state:12} {r.clause}  {r.yours}".rstrip() for r in rows)]
    text += [f"{who}: {c.word}. {c.why}" for who, c in conclusions.items()]
    values = {"rows": rows, "lines": lines, "conclusions": conclusions, "mine": bool(checks)}
    return View("\n".join(text), render("board", headline=headline, **values))


def broken_by(id: str, clauses: list[str]) -> str:
    _, findings = examine(Role((id,)), clauses)
    return listed(clause for clause in findings if findings[clause].verdict == "fail")


@interruptible
def board(
    mutants: Iterable[str],
    *,
    on: Iterable[str] = (),
    or_checker: Check | None = None,
    checks: Mapping[str, Check] | None = None,
) -> View:
    """Switches for `mutants`, and the verdicts of the clauses that they break.

    With `or_checker`, it also runs both kinds of contrast test, with this server as the liar.
    `checks` maps clause ids to the learner's own predicates.
    """
    library = load()
    mutants, on = (library.expand([x] if isinstance(x, str) else x) for x in (mutants, on))
    lies = [library.find(id) for id in dict.fromkeys([*mutants, *on])]
    clauses = [c.id for c in select([*(lie.breaks for lie in lies if lie.breaks), *(checks or ())])]
    if not clauses:
        raise LabError('A board needs at least one mutant, as in board(["no-ttl"]).')
    switches = {
        lie.id: widgets.Checkbox(
            lie.id in on,
            description=lie.id,
            tooltip=lie.sentence,
            indent=False,
            layout={"width": "auto"},
        )
        for lie in lies
    }

    def draw() -> View:
        now = [id for id, switch in switches.items() if switch.value]
        return picture(now, clauses, or_checker, checks or {})

    panel = Panel(draw, list(switches.values()))
    panel.area.layout.flex = "1 1 0"  # takes the width that the switches leave

    def preset(ids: Iterable[str], _: Any) -> None:
        panel.set_all({switch: id in ids for id, switch in switches.items()})

    actions: dict[str, Callable[[Any], None]] = {"All honest": partial(preset, ())}
    if switches.keys() >= set(library.worse):
        actions["Worse"] = partial(preset, library.worse)
    actions["Ask again"] = panel.refresh
    buttons = [widgets.Button(description=name, layout={"width": "auto"}) for name in actions]
    for button, action in zip(buttons, actions.values(), strict=True):
        button.on_click(action)
    left = widgets.VBox([*switches.values(), *buttons], layout={"flex": "0 0 auto"})
    # Where no switch can be flipped (on GitHub, under nbval), say what each would show.
    alone = table({id: {"alone, it breaks": broken_by(id, clauses)} for id in switches})
    return View(
        f"{panel.first.text}\n\n{alone.text}",
        f"{panel.first.html}{alone.html}",
        widgets.HBox([left, panel.area]).add_class("liarlab-board"),
    )
