"""What a score is: one trial for each lie and twin, and what they add up to."""

import math
import textwrap
from collections import defaultdict
from dataclasses import dataclass, field

from liarlab.display.view import View, render
from liarlab.scoring.findings import LieOutcome, LieResult, ReportItem, findings_in
from liarlab.scoring.page import ShownReply, html_page
from liarlab.text import count, listed
from liarlab.transports.frames import Json

WIDTH, HEIGHT = 80, 24
INTERRUPTED = 130


@dataclass(frozen=True, repr=False)
class Score:
    """What `score` found. It is true when a lie was told, and each was caught or is accepted."""

    mutants: dict[str, LieResult]
    twins: dict[str, LieResult]
    notes: list[str] = field(default_factory=list)
    outdated: list[str] = field(default_factory=list)  # accepted, and no longer missed
    untried: int = 0  # because of Ctrl-C
    replies: list[ShownReply] = field(default_factory=list)

    def having(self, outcome: LieOutcome) -> list[str]:
        return [id for id, each in (self.mutants | self.twins).items() if each.outcome == outcome]

    @property
    def missed(self) -> list[str]:
        return self.having("missed")

    @property
    def new_misses(self) -> list[str]:
        return [id for id in self.missed if self.mutants[id].accepted is None]

    @property
    def exit_code(self) -> int:
        if self.untried:
            return INTERRUPTED
        if not any(trial.told for trial in self.mutants.values()):
            return 2
        new = (trial for trial in self.mutants.values() if trial.accepted is None)
        return int(any(trial.outcome in ("missed", "error") for trial in new))

    def __bool__(self) -> bool:
        return self.exit_code == 0

    @property
    def parts(self) -> dict[tuple[str, str], bool]:
        """By reply and place: whether every lie that was told about it was caught."""
        parts: dict[tuple[str, str], bool] = defaultdict(lambda: True)
        for trial in self.mutants.values():
            if trial.derived and trial.outcome != "not-told":
                parts[trial.derived.reply, trial.derived.at] &= trial.outcome == "caught"
        return dict(parts)

    @property
    def share(self) -> str:
        if not (parts := self.parts):
            return ""
        checked, all_parts = sum(parts.values()), count(len(parts), "part")
        percent = checked * 100 // len(parts)
        opening = "So far, the" if self.untried else "The"
        return f"{opening} tests check {checked:,} of {all_parts} of the replies ({percent}%)."

    @property
    def summary(self) -> str:
        outcomes = [x.outcome if x.accepted is None else "accepted" for x in self.mutants.values()]
        lucky = sum(x.outcome == "caught" and x.by_exception for x in self.mutants.values())
        accepted, alarms = outcomes.count("accepted"), len(self.having("red"))
        parts = [
            f"{outcomes.count('caught')} caught" + (f" ({lucky} by an exception)" if lucky else ""),
            f"{len(self.new_misses)} missed",
            f"{accepted} accepted" if accepted else "",
            count(outcomes.count("error"), "error") if "error" in outcomes else "",
            f"{outcomes.count('not-told')} not told",
            count(alarms, "possible false alarm") if alarms else "",
            f"{self.untried} not tried" if self.untried else "",
        ]
        verdicts = {0: "OK", 1: "FAILED", 2: "NO SCORE", INTERRUPTED: "INTERRUPTED"}
        return f"{verdicts[self.exit_code]}: {', '.join(filter(None, parts))}"

    @property
    def note(self) -> str:
        outdated = (
            f"Accepted, but no longer missed: {listed(self.outdated, 3)}. Run --accept again."
        )
        untold = "No lie reached a test, so there is no score." if self.exit_code == 2 else ""
        return "\n".join(filter(None, [*self.notes, outdated if self.outdated else "", untold]))

    @property
    def findings(self) -> list[ReportItem]:
        return list(findings_in(self.mutants | self.twins))

    def to_json(self) -> Json:
        def entry(trial: LieResult) -> Json:
            keys = "outcome", "breaks", "evidence", "diff", "asserts", "exceptions"
            where = {"reply": trial.derived.reply, "at": trial.derived.at} if trial.derived else {}
            accepted = {} if trial.accepted is None else {"accepted": trial.accepted}
            return {key: getattr(trial, key) for key in keys} | where | accepted

        sides = {"mutants": self.mutants, "twins": self.twins}
        return {side: {id: entry(x) for id, x in trials.items()} for side, trials in sides.items()}

    def lines(self) -> list[str]:
        """One screen. Only a line of ours starts at the margin."""
        lines, findings = [self.share, ""] if self.share else [], self.findings
        end = [x for note in self.note.splitlines() for x in wrapped(note)] + wrapped(self.summary)
        for shown, finding in enumerate(findings):
            block = wrapped(finding.title)
            for line in finding.lines:  # a test's id and an assert are left whole, to be copied
                is_whole = line.startswith(("seen by ", "assert "))
                block += [f"    {line}"] if is_whole else wrapped(line, "    ")
            rows = sum(math.ceil(len(line) / WIDTH) or 1 for line in lines + block + end)
            if shown and rows + 3 > HEIGHT:
                rest = count(len(findings) - shown, "more finding")
                lines.append(f"And {rest}. To see them all, add --html FILE.")
                break
            lines += block
        return [*lines, *([""] if findings else []), *end]

    def __repr__(self) -> str:
        return "\n".join(self.lines())

    def _repr_html_(self) -> str:
        return render("score", score=self)

    def html(self) -> str:
        return html_page(self)

    def page(self) -> View:
        """The page that --html writes, in a notebook."""
        page = html_page(self, "about:srcdoc")  # or a link in it would load the notebook's address
        return View(self.share or self.summary, render("frame", title="The score", page=page))


def wrapped(text: str, indent: str = "") -> list[str]:
    return textwrap.wrap(
        text, WIDTH, initial_indent=indent, subsequent_indent="    ", break_on_hyphens=False
    )
