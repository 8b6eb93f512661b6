"""An audit's verdicts, with every word from the server made safe to show."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from liarlab.core.clause import Clause
from liarlab.core.verdict import State, Verdict
from liarlab.display.view import render
from liarlab.report import text as report_text
from liarlab.report.findings import Finding, Findings
from liarlab.text import Scrub, as_json, quoted
from liarlab.transports.frames import Json


@dataclass(frozen=True, repr=False)
class Report:
    """What an audit found. It is true when some clause passed and none failed.

    In a test, write `assert report, str(report)`: pytest shortens any message but a string.
    """

    protocol: str
    lines: Findings
    notes: tuple[str, ...]

    @property
    def verdicts(self) -> dict[str, State]:
        return {id: line.verdict for id, line in self.lines.items()}

    @property
    def failed(self) -> list[str]:
        """The clauses that failed, and those that were required and are unproven."""
        return list(self.lines.failures)

    @property
    def counts(self) -> dict[str, int]:
        verdicts = list(self.verdicts.values())
        return {verdict: verdicts.count(verdict) for verdict in ("pass", "fail", "unproven")}

    @property
    def ok(self) -> bool:
        return not self.failed and self.counts["pass"] > 0

    def __bool__(self) -> bool:
        return self.ok

    @property
    def summary(self) -> str:
        """It says OK only if no clause is left unproven."""
        tally = ", ".join(f"{number} {verdict}" for verdict, number in self.counts.items())
        if self.failed:
            return f"FAILED: {', '.join(self.failed)} ({tally})"
        if not self.ok:
            return f"NOT OK: nothing was proved ({tally})"
        if self.counts["unproven"]:
            return f"No failure seen: {tally}. {self.lines.largest_gap}"
        return f"OK: {tally}"

    def to_json(self) -> Json:
        clauses = {
            id: {
                "verdict": line.verdict,
                "rule": line.rule,
                "evidence": "\n".join([line.evidence, *(line.details if line.frames else ())]),
                "not_proved": line.not_proved,
            }
            for id, line in self.lines.items()
        }
        return {
            "ok": self.ok,
            "protocol": self.protocol,
            "counts": self.counts,
            "failed": self.failed,
            "notes": list(self.notes),
            "clauses": clauses,
        }

    def to_text(self, *, verbose: bool = False) -> str:
        """For 80 columns. `verbose` adds the evidence of every clause that did not fail."""
        closing = [*self.notes, self.summary]
        return report_text.whole(self.protocol, self.lines, closing, verbose=verbose)

    def __str__(self) -> str:
        return self.to_text()

    def __repr__(self) -> str:
        """Only the failures, since pytest shows no more than the two ends of a long repr."""
        failures = [f"{id}: {line.evidence}" for id, line in self.lines.failures.items()]
        return "\n".join([f"{self.summary} (protocol {self.protocol})", *failures])

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return {"text/plain": str(self), "text/html": self._repr_html_()}

    def _repr_html_(self) -> str:
        return render("report", report=self)


def report(
    protocol: str,
    clauses: Mapping[str, Clause],
    verdicts: Mapping[str, Verdict],
    notes: Iterable[str],
    *,
    inputs: Mapping[str, str],
    required: Collection[str] = (),
    scrub: Scrub = str,
) -> Report:
    """`inputs` spells each input that advice may name, as this user would type it."""

    def safe(text: str) -> str:
        return quoted(text, scrub)

    lines = {
        id: Finding(
            verdict.state,
            clauses[id].rule,
            clauses[id].claim,
            safe(verdict.evidence),
            tuple(f"{where}: {safe(as_json(frame))}" for where, frame in verdict.frames),
            clauses[id].cause,
            verdict.not_proved.format_map(inputs),
            next((inputs[key] for key in inputs if f"{{{key}}}" in verdict.not_proved), None),
            id in required,
        )
        for id, verdict in verdicts.items()
    }
    return Report(protocol, Findings(lines), tuple(map(safe, notes)))
