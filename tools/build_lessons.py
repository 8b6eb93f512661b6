"""Derive notebooks/ from solutions/, and run both: python tools/build_lessons.py [NUMBER ...]"""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from liarlab.errors import LabError
from liarlab.lessons.authoring.build import build
from liarlab.lessons.content import OURS, read_lessons


def main(numbers: list[str]) -> None:
    course = read_lessons(OURS)
    if unknown := set(numbers) - {*map(str, course)}:
        raise LabError(f"There is no lesson {', '.join(sorted(unknown))}.")
    chosen = [lesson for lesson in course.values() if not numbers or str(lesson.number) in numbers]
    with ProcessPoolExecutor(2) as pool:
        for paths in pool.map(partial(build, course=course), chosen):
            print(*paths, sep="\n", flush=True)


if __name__ == "__main__":
    try:
        main([number.lstrip("0") for number in sys.argv[1:]])
    except LabError as error:
        sys.exit(str(error))
