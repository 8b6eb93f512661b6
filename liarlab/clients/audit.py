"""All the client's clauses against anyone's client, over HTTP and in real time."""

import time
from collections.abc import Iterable, Sequence
from contextlib import closing

from liarlab.clients.driver import Driver
from liarlab.clients.experiments import ROUNDS, observe
from liarlab.clients.http import serving
from liarlab.clients.server import MarkingServer
from liarlab.clients.stage import Stage
from liarlab.contracts.client.clauses import CLIENT_CLAUSES, judge
from liarlab.contracts.client.observation import ClientObservation
from liarlab.contracts.client.remarks import remarks
from liarlab.display.spinner import working
from liarlab.errors import interruptible
from liarlab.probe import arguments, inputs
from liarlab.probe.arguments import Names
from liarlab.report.report import Report, report
from liarlab.text import clip
from liarlab.transports.command import Command, argv_of
from liarlab.transports.frames import PROTOCOL


@interruptible
def audit_client(
    driver: Command, *, caches: bool = False, require: Names | None = None, timeout: float = 30
) -> Report:
    """Judge the client behind `driver`, as `liarlab audit-client` does."""
    required = arguments.clauses(require, "require", clause_ids)
    seen = observe_driver(argv_of(driver), arguments.seconds(timeout))
    return report(
        PROTOCOL,
        CLIENT_CLAUSES,
        judge(seen, caches=caches),
        remarks(seen),
        inputs=inputs.forms(),
        required=required,
    )


def clause_ids(ids: Iterable[str]) -> list[str]:
    return [clause.id for clause in CLIENT_CLAUSES.select(ids)]


class RealClock:
    def now(self) -> float:
        return time.monotonic() * 1000

    def wait(self, ms: float) -> None:
        time.sleep(ms / 1000)


def observe_driver(argv: Sequence[str], timeout: float = 30) -> ClientObservation:
    clock = RealClock()
    server = MarkingServer(clock.now)
    with (
        working("Auditing the client", ROUNDS) as step,
        serving(server) as url,
        closing(Driver(argv, url, timeout)) as driver,
    ):
        seen = observe(Stage(server, clock, lambda: driver, step))
        driver.check()
        asks = [ask for trial in seen.trials for ask in trial.asks]
        if not any(ask.handed for ask in asks) or server.tokens == {""}:
            errors = [clip(ask.error, 300) for ask in asks if ask.error]
            said = f"\nIts first error was: {errors[0]}" if errors else ""
            raise driver.error(f"{why_nothing_was_seen(server)}{said}")
    return seen


def why_nothing_was_seen(server: MarkingServer) -> str:
    if not server.methods:
        return "The driver sent the server no request. It finds the address in LIARLAB_URL."
    if "initialize" in server.methods:
        return f"The client began with initialize. Stamps need {PROTOCOL}: have it speak that."
    if server.tokens == {""}:
        return "The client sent no token. Send each ask's token as `Authorization: Bearer …`."
    return "The driver handed over none of the names or texts that the server sent."
