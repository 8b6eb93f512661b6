"""The two ways to start the relay: servers/lying.py, and `liarlab lie` on anyone's server."""

import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from liarlab.errors import LabError
from liarlab.liar.account import Account
from liarlab.liar.choice import chosen
from liarlab.liar.engine import Engine
from liarlab.liar.journal import Writer
from liarlab.liar.library import Library, load
from liarlab.liar.lifetime import Lifetime, remark_on_stderr
from liarlab.liar.mutant import Lie
from liarlab.liar.stdio import RelayProcess
from liarlab.liar.warm import WarmRelay
from liarlab.transports.relay_notes import CALLER, LAUNCH, PURPOSE


def engine_for(
    lies: Sequence[Lie],
    change_file: Path | None,
    account: Account,
    launch: int | None = None,
    *,
    http: bool,
) -> Engine:
    named = os.environ.get(LAUNCH, "").strip()
    if named and not named.isdecimal():
        raise LabError(f"{LAUNCH} must be a whole number, such as 1.")
    launch = int(named) if named else launch
    caller = os.environ.get(CALLER, "guest")
    return Engine(lies, launch, caller, change_file, account=account, http=http)


def serve_command(
    argv: Sequence[str],
    engine: Engine,
    port: int | None,
    *,
    bundled: bool = False,
    warm: Library | None = None,
) -> int:
    """Relay a stdio server. A warm relay plays any server of that library, on order."""
    process = RelayProcess(argv, engine)
    engine_at: Callable[[str], Engine | None] = {"/mcp": engine}.get
    if warm:
        orders = WarmRelay(process.relay, warm)
        process.read_stdin(orders.from_owner)
        engine_at = orders.engine_at
    elif port is None:
        process.read_stdin(process.relay.from_client)
    if port is not None:
        from liarlab.liar import bridge, http  # they import the SDK, which stdio does without

        endpoint = bridge.Bridge(
            process.relay, engine_at, process.lifetime, () if bundled else argv
        )
        http.serve(endpoint, port, process.lifetime)
    return process.run()


def serve_foreign(
    server: Sequence[str] | str,
    mutants: Sequence[str],
    mutant_files: Sequence[Path],
    change_file: Path | None = None,
    port: int | None = None,
    journal_folder: Path | None = None,
) -> int:
    """The body of `liarlab lie`. The server is a command's words, or a URL."""
    journal = Writer(journal_folder) if journal_folder else None
    if journal:
        # A test may read stderr, and must find no hint there that a lie is on. The server's
        # own stderr is a file descriptor that it inherits, so it is not affected.
        sys.stderr = Path(os.devnull).open("w", errors="replace")  # noqa: SIM115
    try:
        library, ids = chosen(load(), mutants, mutant_files)
        if not ids:
            raise LabError("Name a lie with --mutant ID or --mutant-file FILE. See: lie --list")
        account = Account(remark_on_stderr, journal.add if journal else lambda _: None)
        lies = library.resolve(ids)
        over_http = port is not None or isinstance(server, str)
        if over_http or LAUNCH in os.environ:
            introduce(lies)
        lies = lies if change_file else account.without_a_trigger(lies)
        # A first launch is left unnumbered, so that a lie about restarts says what it needs.
        launch = journal.launch if journal and journal.launch else None
        engine = engine_for(lies, change_file, account, launch, http=over_http)
        try:
            code = serve(server, engine, port)
        except KeyboardInterrupt:
            code = 130
        account.close(lies, other_launches_follow=LAUNCH in os.environ)
        return code
    except LabError as error:
        if journal:
            sys.stderr = sys.__stderr__  # the run is void, so the cause may be shown
            journal.add({"event": "crash", "text": str(error)})
        raise


def introduce(lies: Sequence[Lie]) -> None:
    """An audit reads this, to say which lie it had no means to see."""
    for lie in lies:
        if lie.breaks:
            print(PURPOSE.format(lie=lie.id, clause=lie.breaks), file=sys.stderr, flush=True)


def serve(server: Sequence[str] | str, engine: Engine, port: int | None) -> int:
    if CALLER not in os.environ:
        admin = "sends the token admin-token" if engine.http else f"starts with {CALLER}=admin"
        engine.account.one_caller(engine.lies, f"one {admin}")
    if not isinstance(server, str):
        return serve_command(server, engine, port)
    from liarlab.liar import http, proxy  # stdio does without their imports

    http.serve(proxy.Proxy(server, engine), port or 0, lifetime := Lifetime())
    return lifetime.wait()
