"""The standards for a learner's own mutants and twins."""

from collections.abc import Iterator
from dataclasses import dataclass

from liarlab.contracts.shop.promises import PROMISES
from liarlab.contracts.shop.relay import Mutant
from liarlab.lessons.shop.runs import Crash, Functions, Row, Watched, failing, row
from liarlab.lessons.shop.standards import Fault, Standard
from liarlab.lessons.shop.tours import tour
from liarlab.text import listed

NO_CHANGE = "changes nothing in any reply that was asked for. Edit `reply` or `body` in place."


def on_own_shops(checks: Functions, mutants: Functions, twins: Functions) -> list[Standard]:
    lies = {name: Trial.of(checks, edit) for name, edit in mutants.items()}
    honest = {name: Trial.of(checks, edit) for name, edit in twins.items()}
    trials = [*lies.items(), *honest.items()]
    stumbles = [Fault(crash) for name, trial in trials if (crash := trial.crash(name))]
    return [
        Standard("Nothing crashes on your own mutants and twins", "crashed", stumbles),
        Standard("Each of your mutants breaks just one check", "wrong", [*blunt_mutants(lies)]),
        Standard("Each check has a mutant that breaks it alone", "wrong", [*untried(checks, lies)]),
        Standard("Your twin differs, and breaks nothing", "wrong", [*false_twins(honest)]),
    ]


@dataclass(frozen=True)
class Trial:
    """The learner's checks on one of the learner's own shops."""

    edit: Watched
    answers: Row

    @staticmethod
    def of(checks: Functions, edit: Mutant) -> "Trial":
        watched = Watched(edit)
        return Trial(watched, row(checks, mutants=[watched]))

    def crash(self, name: str) -> str:
        for check, said in self.answers.items():
            if isinstance(said, Crash):
                who = f"{name} raises" if said.in_mutant else f"{check} crashes on {name}:"
                return f"{who} {said.what}"
        return ""


def blunt_mutants(lies: dict[str, Trial]) -> Iterator[Fault]:
    for name, trial in lies.items():
        broken = failing(trial.answers)
        if trial.crash(name):
            yield Fault(f"{name} cannot be judged until the crash is mended.")
        elif not trial.edit.changed:
            yield Fault(f"{name} {NO_CHANGE}")
        elif not broken:
            yield Fault(f"{name} changes a reply, but no check says False. Is it a twin?")
        elif len(broken) > 1:
            yield Fault(
                f"{name} breaks {listed(broken)}. If it leaves a check nothing to look at, have "
                "that check return None. Otherwise tell a smaller lie, or add an edit that keeps "
                "the other promise true (see Hint 2)."
            )


def untried(checks: Functions, lies: dict[str, Trial]) -> Iterator[Fault]:
    alone = [failing(trial.answers) for name, trial in lies.items() if not trial.crash(name)]
    if names := [name for name in checks if [name] not in alone]:
        yield Fault(f"None yet for {listed(names, len(names))}.")


def false_twins(twins: dict[str, Trial]) -> Iterator[Fault]:
    if not twins:
        yield Fault("There is none in `twins` yet.")
    for name, trial in twins.items():
        seen = tour(mutants=[trial.edit])
        if trial.crash(name):
            yield Fault(f"{name} cannot be judged until the crash is mended.")
        elif seen.trouble:
            yield Fault(f"{name} is no twin. {seen.trouble}")
        elif seen.broken:
            yield Fault(f"{name} is a liar. It breaks: “{PROMISES[seen.broken[0]].sentence}”")
        elif not trial.edit.changed:
            yield Fault(f"{name} {NO_CHANGE}")
        elif accusers := failing(trial.answers):
            yield Fault(f"{name} is accused by {listed(accusers)}.")
