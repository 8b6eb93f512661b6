"""Run a test file under real pytest, in this process."""

import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pytest

from liarlab.inside.reporter import Ending, Reporter
from liarlab.text import quoted


@dataclass(frozen=True, repr=False)
class TestRun:
    endings: list[Ending]

    @property
    def problems(self) -> list[Ending]:
        return [each for each in self.endings if each.state in ("failed", "crashed")]

    @property
    def passed(self) -> int:
        passed = {each.test for each in self.endings if each.state == "passed"}
        return len(passed - {each.test for each in self.problems})

    @property
    def failed(self) -> dict[str, str]:
        """Each test that failed an assert, with the first line of its message."""
        return self._messages("failed")

    @property
    def crashed(self) -> dict[str, str]:
        """The same for any other exception, which decides no test."""
        return self._messages("crashed")

    @property
    def green(self) -> bool:
        return self.passed > 0 and not self.problems

    def __bool__(self) -> bool:
        return self.green

    def __repr__(self) -> str:
        tally = f"{self.passed} passed, {len(self.failed) + len(self.crashed)} failed"
        rows = [f"  {test}: {why}" for test, why in (self.crashed | self.failed).items()]
        return "\n".join([f"{'✓ GREEN' if self.green else '✗ RED'}: {tally}", *rows])

    def _messages(self, state: str) -> dict[str, str]:
        names = {each.test: each.test.split("::", 1)[-1] for each in self.problems}
        uses, messages = Counter(names.values()), {}
        for each in self.problems:
            if each.state == state:
                name = names[each.test] if uses[names[each.test]] == 1 else each.test
                at = f" (line {each.line} of the file)" if each.line and state == "crashed" else ""
                messages[quoted(name, str)] = quoted(each.why, str, 200) + at
        return messages


class Selection:
    """Leaves out the tests whose names hold a word of `without`, and starts with `first`'s."""

    def __init__(self, first: str, without: Sequence[str]) -> None:
        self.first, self.without = first, without

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        items[:] = [item for item in items if not any(word in item.name for word in self.without)]
        items.sort(key=lambda item: self.first not in item.name)


def run_pytest(
    file: str,
    *options: str,
    first: str = "",
    without: Sequence[str] = (),
    plugins: Sequence[object] = (),
) -> TestRun:
    """pytest prints its usual output. The file is imported anew each time."""
    sys.modules.pop(Path(file).stem, None)
    run = TestRun([])
    plugins = [Reporter(run.endings.append), Selection(first, without), *plugins]
    if pytest.main([file, "-pno:cacheprovider", *options], plugins) == pytest.ExitCode.USAGE_ERROR:
        run.endings.append(Ending(file, "crashed", "UsageError", "pytest refused its arguments"))
    return run
