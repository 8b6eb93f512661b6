"""Do your tests notice? Run them once with no lie, and then once per mutant and twin."""

import re
from collections.abc import Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from pathlib import Path
from typing import Any

from liarlab.display.spinner import working
from liarlab.errors import LabError, ProbeError, interruptible
from liarlab.liar.choice import chosen
from liarlab.liar.journal import Journal
from liarlab.liar.library import Library, load
from liarlab.liar.mutant import Lie
from liarlab.scoring.rehearsal import rehearse
from liarlab.scoring.result import Score, Trial
from liarlab.scoring.suite import Run, Suite
from liarlab.scoring.trials import doubted, not_told, trial_of
from liarlab.scoring.untold import methods_spared
from liarlab.text import Scrub, printable, scrubber
from liarlab.transports.command import Command, argv_of
from liarlab.transports.url import is_url, secrets_of_url

DAY_S = 24 * 3600
# A run under a lie may take this many times the first run, plus some seconds, before it is ended.
SLOWER, GRACE_S = 5, 20


@interruptible
def score(
    tests: Command,
    *,
    server: Command | None = None,
    url: str | None = None,
    mutants: str | Iterable[str] = (),
    mutant_file: str | Path | None = None,
    jobs: int = 1,
    timeout: float | None = None,
) -> Score:
    """Say which lies the command `tests` notices, as `liarlab score` does."""
    if jobs < 1:
        raise LabError("The number of jobs must be 1 or more.")
    if timeout is not None and not 0 < timeout <= DAY_S:
        raise LabError("The timeout must be a number of seconds, more than 0 and at most a day.")
    file = None if mutant_file is None else Path(mutant_file).expanduser().resolve()
    named = [mutants] if isinstance(mutants, str) else list(mutants)
    library, ids = chosen(load(), named, [file] if file else [])
    lies = selection(library, ids)
    target = one_server(server, url)
    scrub = scrubber(secrets_of_url(target) if isinstance(target, str) else [])
    with Suite(argv_of(tests), target, file, jobs) as suite:
        with working("Running the tests with no lie", 1):
            first = suite.run([], timeout or DAY_S)
        must_be_green(first, suite, scrub)
        timeout = timeout or first.seconds * SLOWER + GRACE_S
        trials = try_each(suite, lies, first, timeout, scrub)
        twins = {lie.id: trials[lie.id] for lie in lies if not lie.breaks}
        tried = {lie.id: doubted(lie, trials[lie.id], twins) for lie in lies if lie.breaks}
        result = Score(tried, twins, methods_spared(lies, first.journal))
        if result.having("caught") and not result.missed:
            must_still_be_green(suite, timeout, scrub)
    return result


def one_server(server: Command | None, url: str | None) -> list[str] | str:
    if url is not None and server is None:
        if not is_url(url):
            raise LabError("A URL starts with http:// or https://.")
        return url.strip()
    if server is not None and url is None:
        return str(server).strip() if is_url(server) else argv_of(server)
    raise LabError('Name one server: --server "CMD", or --url URL.')


def selection(library: Library, ids: Sequence[str]) -> list[Lie]:
    """Every mutant unless some are named, and every twin unless some are named."""
    named = [library.find(id) for id in library.expand(ids)]
    mutants = [lie.id for lie in named if lie.breaks] or library.ids(mutants=True)
    twins = [lie.id for lie in named if not lie.breaks] or library.ids(mutants=False)
    return library.resolve(mutants + twins)


def must_be_green(first: Run, suite: Suite, scrub: Scrub) -> None:
    reached = f"the server in {suite.variable}"
    if first.journal.crashes:
        problem = f"The relay failed with no lie: {first.journal.crashes[0]}"
    elif first.exit_code is None:
        problem = "The tests ran out of time with no lie."
    elif first.exit_code:
        problem = f"The tests are red with no lie (exit code {first.exit_code})"
        problem += (
            ", so a red run would prove nothing."
            if first.journal.methods
            else f", and never reached {reached}."
        )
    elif not first.journal.methods:
        raise LabError(
            f"The tests passed, but never reached {reached}. They must read that variable, as "
            "docs/score.md shows. A client that calls its server in memory has no wire to lie on."
        )
    else:
        return
    raise no_score(problem, first, scrub)


def must_still_be_green(suite: Suite, timeout: float, scrub: Scrub) -> None:
    """Tests that pass only once, or only when alone, would seem to catch every lie."""
    with working("Running the tests again with no lie", 1):
        for future in [
            suite.workers.submit(suite.run, [], timeout) for _ in range(min(suite.jobs, 2))
        ]:
            if (run := future.result()).exit_code != 0:
                problem = (
                    "The tests are red when run again with no lie, so their catches prove nothing. "
                    "They may depend on what an earlier run left in the server or on disk"
                ) + (", or upset each other: try --jobs 1." if suite.jobs > 1 else ".")
                raise no_score(problem, run, scrub)


def no_score(problem: str, run: Run, scrub: Scrub) -> LabError:
    lines = re.sub(r"\x1b\[[\d;]*m", "", scrub(run.output)).strip()[-3000:].splitlines()[-25:]
    ending = ["Their output ends:", *(f"  {line}" for line in lines)] if lines else []
    return LabError(printable("\n".join([scrub(problem), *ending])))


def try_each(
    suite: Suite, lies: list[Lie], first: Run, timeout: float, scrub: Scrub
) -> dict[str, Trial]:
    """Run the tests behind each lie that a rehearsal does not rule out.

    A lie that starts from a twin waits for that twin's run, and is rehearsed on it: only there
    do the tests show whether they ask for a second page.
    """

    def try_one(lie: Lie, guide: Journal | None) -> tuple[Trial, Journal | None]:
        """Its trial, and the guide for the lies that start from it."""
        try:
            rehearsal = guide and rehearse(lie.id, guide, suite, timeout)
            if rehearsal and not (rehearsal.told_by(lie.id) or rehearsal.crashes):
                return not_told(lie, rehearsal, scrub), guide
            run = suite.run([lie.id], timeout)
        except ProbeError as error:
            return Trial("error", lie.breaks, printable(scrub(str(error)))), None
        trial = trial_of(lie, run, scrub)
        return trial, None if trial.outcome == "error" else run.journal

    def begin(base: str | None, guide: Journal | None) -> dict[Future[Any], str]:
        return {suite.workers.submit(try_one, x, guide): x.id for x in lies if x.base == base}

    trials: dict[str, Trial] = {}
    with working("Telling lies", len(lies)) as step:
        running = begin(None, first.journal)
        while running:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                id = running.pop(future)
                trials[id], guide = future.result()
                running |= begin(id, guide)
                step(f"{len(trials)} of {len(lies)}")
    return trials
