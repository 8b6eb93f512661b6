"""What a report says of each clause, and the ways in which text and HTML both group that."""

from dataclasses import dataclass

from liarlab.core.verdict import State
from liarlab.transports.listings import LISTINGS, split_id

WHOSE = {
    "MUST": "the spec requires it",
    "SHOULD": "the spec recommends it",
    "PRACTICE": "our reading of good practice, not a MUST or SHOULD of the spec",
    "HOUSE": "this server's own promise, not the spec's",
}
# Without it, a list that has lost a tool passes every other clause.
MATTERS_MOST = "catalog-names"


@dataclass(frozen=True)
class Finding:
    """A clause and its verdict, in words that are safe to show."""

    verdict: State
    rule: str
    claim: str
    evidence: str
    frames: tuple[str, ...]
    cause: str
    not_proved: str
    lacks: str | None = None  # the input that might prove it, as the user would type it
    required: bool = False

    @property
    def failed(self) -> bool:
        return self.verdict == "fail" or (self.required and self.verdict == "unproven")

    @property
    def details(self) -> list[str]:
        """What a reader needs after the evidence."""
        if self.verdict == "fail":
            return [*self.frames, f"{self.rule}: {WHOSE[self.rule]}.", f"Usual cause: {self.cause}"]
        if self.verdict == "pass":
            return [f"Not proved: {self.not_proved}"]
        required = ["It is required, so unproven counts as failed."] if self.required else []
        return [*required, f"To prove it: {self.not_proved}"]


class Findings(dict[str, Finding]):
    """By clause id."""

    @property
    def failures(self) -> dict[str, Finding]:
        return {id: each for id, each in self.items() if each.failed}

    @property
    def headings(self) -> dict[str, str]:
        """The columns of the grid: a short word for each method that was judged."""
        methods = {split_id(id)[1] for id in self}
        return {x: x.removesuffix("/list").split("/")[-1] for x in LISTINGS if x in methods}

    @property
    def by_clause(self) -> dict[str, dict[str, Finding]]:
        """By clause, and then by method."""
        rows: dict[str, dict[str, Finding]] = {}
        for id, finding in self.items():
            name, method = split_id(id)
            rows.setdefault(name, {})[method] = finding
        return rows

    @property
    def grid(self) -> dict[str, dict[str, Finding]]:
        """As `by_clause`, for the clauses that were decided on some method."""
        return {
            name: row
            for name, row in self.by_clause.items()
            if any(each.failed or each.verdict == "pass" for each in row.values())
        }

    @property
    def to_prove(self) -> dict[str, list[str]]:
        """Each input that is lacking, with the clauses that it might prove."""
        wanting: dict[str, list[str]] = {}
        for name, row in self.by_clause.items():
            for input in dict.fromkeys(x.lacks for x in row.values() if x.verdict == "unproven"):
                if input:
                    wanting.setdefault(input, []).append(name)
        return wanting

    @property
    def out_of_reach(self) -> list[str]:
        """The clauses that are unproven on every method, and that no input would prove."""
        told = {*self.grid, *(name for names in self.to_prove.values() for name in names)}
        return [name for name in self.by_clause if name not in told]

    @property
    def largest_gap(self) -> str:
        """Says which unproven clause matters most: one that an input would prove, by its rule."""

        def rank(id: str) -> tuple[bool, bool, int]:
            return not self[id].lacks, id != MATTERS_MOST, list(WHOSE).index(self[id].rule)

        id = min((id for id in self if self[id].verdict == "unproven"), key=rank)
        gap = self[id]
        remedy = f"To prove it, pass {gap.lacks}." if gap.lacks else gap.evidence
        return f'The unproven clause that matters most is {id}: "{gap.claim}" {remedy}'
