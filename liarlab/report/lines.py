"""A report's line for each clause, and the ways in which text and HTML both group them."""

from dataclasses import dataclass

from liarlab.core.verdict import State
from liarlab.transports.listings import LISTINGS, split_id

WHOSE = {
    "MUST": "the spec requires it",
    "SHOULD": "the spec recommends it",
    "PRACTICE": "our reading of good practice, not a MUST or SHOULD of the spec",
    "HOUSE": "this server's own promise, not the spec's",
}


@dataclass(frozen=True)
class Line:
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


class Lines(dict[str, Line]):
    """By clause id."""

    @property
    def failures(self) -> dict[str, Line]:
        return {id: line for id, line in self.items() if line.failed}

    @property
    def headings(self) -> dict[str, str]:
        """The columns of the grid: a short word for each method that has lines."""
        methods = {split_id(id)[1] for id in self}
        words = {method: method.removesuffix("/list").split("/")[-1] for method in LISTINGS}
        return {method: word for method, word in words.items() if method in methods}

    @property
    def grid(self) -> dict[str, dict[str, Line]]:
        """By clause and then by method, for each clause that was decided on some method."""
        rows: dict[str, dict[str, Line]] = {}
        for id, line in self.items():
            name, method = split_id(id)
            rows.setdefault(name, {})[method] = line
        return {
            name: row
            for name, row in rows.items()
            if any(line.failed or line.verdict == "pass" for line in row.values())
        }

    @property
    def to_prove(self) -> dict[str, list[str]]:
        """Each input that is lacking, with the clauses that it might prove."""
        wanting: dict[str, dict[str, None]] = {}
        for id, line in self.items():
            if line.verdict == "unproven" and line.lacks:
                wanting.setdefault(line.lacks, {})[split_id(id)[0]] = None
        return {input: list(names) for input, names in wanting.items()}

    @property
    def out_of_reach(self) -> list[str]:
        """The clauses that are unproven on every method, and that no input would prove."""
        told = {*self.grid, *(name for names in self.to_prove.values() for name in names)}
        return [name for name in dict.fromkeys(split_id(id)[0] for id in self) if name not in told]
