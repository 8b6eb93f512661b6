"""Put the judges on trial: python -m tools.mutate_solutions [EXERCISE or LESSON NUMBER ...]"""

import sys

from liarlab.lessons.authoring.mutation import ACCEPTED, mutate
from liarlab.lessons.authoring.solutions import solutions


def main(wanted: list[str]) -> int:
    names = {id: {id, str(each.exercise.lesson)} for id, each in solutions().items()}
    if unknown := set(wanted).difference(*names.values()):
        sys.exit(f"There is no exercise or lesson {', '.join(sorted(unknown))}.")
    total = accepted = crashed = surprises = 0
    for id in (id for id in names if not wanted or names[id] & set(wanted)):
        trials = mutate(solutions()[id])
        headline = f"{id}: {len(trials.states)} mutants, {len(trials.having(ACCEPTED))} accepted"
        print(headline, *trials.surprises, sep="\n  ", flush=True)
        total += len(trials.states)
        accepted += len(trials.having(ACCEPTED))
        crashed += len(trials.having("crashed"))
        surprises += len(trials.surprises)
    print(
        f"{total} mutants: {total - accepted} refused ({crashed} as crashes), "
        f"{accepted} accepted, {surprises} at odds with the listed survivors"
    )
    return int(surprises > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
