"""Do your tests notice? Run them with no lie, and then under each lie."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from liarlab.display.spinner import working
from liarlab.errors import LabError, interruptible
from liarlab.scoring import accepted
from liarlab.scoring.choice import Named, choose
from liarlab.scoring.result import Score
from liarlab.scoring.session import Scoring
from liarlab.scoring.settings import Settings
from liarlab.scoring.suite import Suite
from liarlab.transports.command import Command, argv_of
from liarlab.transports.url import is_url

DAY_S = 24 * 3600
# A run under a lie may take this many times the first run, plus some seconds, before it is ended.
SLOWER, GRACE_S = 5, 20


@interruptible
def score(
    tests: Command,
    *,
    server: Command | None = None,
    url: str | None = None,
    mutants: Named | Iterable[Named] = (),
    mutant_file: str | Path | None = None,
    jobs: int = 1,
    timeout: float | None = None,
    folder: str | Path | None = None,
    html: str | Path | None = None,
    accept: bool = False,
    accept_file: str | Path = accepted.DEFAULT_FILE,
    allow_hosts: str | Iterable[str] = (),
) -> Score:
    """Say which lies the command `tests` notices, as `liarlab score` does.

    It runs in `folder`, which the names `html` and `accept_file` start from too.
    """
    if jobs < 1:
        raise LabError("The number of jobs must be 1 or more.")
    if timeout is not None and not 0 < timeout <= DAY_S:
        raise LabError("The timeout must be a number of seconds, more than 0 and at most a day.")
    if not (home := Path(folder or "").expanduser()).is_dir():
        raise LabError(f"There is no folder {home}.")
    choice, target = choose(mutants, mutant_file), one_server(server, url)
    hosts = [allow_hosts] if isinstance(allow_hosts, str) else allow_hosts
    hosts = " ".join(hosts).replace(",", " ").lower().split()
    settings = Settings(argv_of(tests), home, target, choice, hosts, timeout or DAY_S)
    file = home / Path(accept_file).expanduser()
    accepted.refuse_stray_text(file, [lie.id for lie in choice.own])
    reasons = accepted.read(file)
    if page := html and home / Path(html).expanduser():
        page.parent.mkdir(parents=True, exist_ok=True)
        page.write_text("The score did not finish.")  # an old page must not outlive a failed run
    with Suite(settings, jobs) as suite:
        with working("Running the tests with no lie", 3) as step:
            suite.run_first()
            settings.timeout = timeout or suite.first.seconds * SLOWER + GRACE_S
            step("once more")
            suite.run_again()
            scoring = Scoring(suite)
            step("each by itself")
            scoring.plan.find_units()
            step("to see what they read")
            scoring.watch_reads()
        with suppress(KeyboardInterrupt):
            scoring.try_each()
    result = scoring.result(reasons)
    if accept and result.exit_code in (0, 1):
        accepted.write(file, result.missed, result.outdated)
        result = scoring.result(accepted.read(file))
        if result.missed:
            result.notes.append(f"The misses are accepted in {accept_file}. Add the reasons there.")
    if page:
        page.write_text(result.html(), encoding="utf-8")
    return result


def one_server(server: Command | None, url: str | None) -> list[str] | str | None:
    if server is not None and url is not None:
        raise LabError('Name one server at most: --server "CMD", or --url URL.')
    if url is not None and not is_url(url):
        raise LabError("A URL starts with http:// or https://.")
    if server is None:
        return url and url.strip()
    return str(server).strip() if is_url(server) else argv_of(server)
