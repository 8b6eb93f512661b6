"""Test the judges as the course would: python -m tools.mutate_solutions [EXERCISE ...]

Each reference solution is changed in every small way, and handed to its judge. A mutant that is
accepted must be a right answer too, and the exercise's `survivors` in lesson.toml must say why.
"""

import ast
import sys
import warnings
from collections.abc import Iterator

from liarlab.lessons.checking.check import outcome_of
from liarlab.lessons.content import exercises
from tools.code_mutants import mutants
from tools.solutions import Solution, solutions


def explained(id: str) -> set[str]:
    reasons = exercises()[id].table.get("survivors", [])
    return {line for reason in reasons for line in reason["mutants"]}


def difference(old: str, new: str) -> str:
    """A mutant's name: the line that it brings in, or else the one that it takes out."""
    pairs = zip(ast.unparse(ast.parse(old)).splitlines(), new.splitlines(), strict=False)
    was, now = next((was.strip(), now.strip()) for was, now in pairs if was != now)
    return f"without: {was}" if now == "pass" else now


def trials(solution: Solution) -> Iterator[tuple[str, str]]:
    """Each mutant's name, and what its judge says: "accepted", or the state of its refusal."""
    parts = solution.parts
    for place, part in enumerate(parts):
        for mutant in mutants(part):
            yield (
                difference(part, mutant),
                state_of(solution, *parts[:place], mutant, *parts[place + 1 :]),
            )


def state_of(solution: Solution, *parts: str) -> str:
    try:
        with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
            answer = solution.answer(*parts)
    except NameError:  # the cell fails before it comes to its check
        return "crashed"
    outcome = outcome_of(solution.id, *answer)
    return "accepted" if outcome.solved else outcome.state


def main(ids: list[str]) -> int:
    states, surprises = [], 0
    for id in ids or solutions():
        solution = solutions()[id]
        if not solution.outcome(*solution.parts).solved:
            sys.exit(f"The solution of {id} itself is refused.")
        results = list(trials(solution))
        survivors = {name for name, state in results if state == "accepted"}
        print(f"{id}: {len(results)} mutants, {len(survivors)} accepted", flush=True)
        for name in sorted(survivors ^ explained(id)):
            surprises += 1
            print(f"  {'UNEXPLAINED' if name in survivors else 'explained, yet refused'}: {name}")
        states += [state for _, state in results]
    accepted, crashed = states.count("accepted"), states.count("crashed")
    print(
        f"{len(states)} mutants: {len(states) - accepted} refused ({crashed} as crashes), "
        f"{accepted} accepted, {surprises} at odds with the listed survivors"
    )
    return int(surprises > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
