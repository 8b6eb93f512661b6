"""The two ways to start the relay: servers/lying.py, and `liarlab lie` on anyone's server."""

import argparse
import base64
import os
import pickle
import sys
from collections.abc import Sequence
from pathlib import Path

from liarlab.errors import LabError
from liarlab.liar.liar import Liar
from liarlab.liar.library import Library, load
from liarlab.liar.lies import Lie
from liarlab.liar.options import add_options
from liarlab.liar.relay import Control, Relay
from liarlab.wire.frames import Json
from liarlab.wire.process import Command, argv_of

LAUNCH = "LIARLAB_LAUNCH"
CALLER = "LIARLAB_CALLER"
LIARS_KEPT = 256


def chosen(library: Library, options: argparse.Namespace) -> tuple[Library, list[str]]:
    ids = " ".join(options.mutant).replace(",", " ").split()
    if options.mutant_file is None:
        return library, ids
    grown = library.with_file(options.mutant_file)
    return grown, ids or [id for id in grown.lies if id not in library.lies]


def liar_for(lies: Sequence[Lie], options: argparse.Namespace) -> Liar:
    launch = os.environ.get(LAUNCH, "").strip()
    if launch and not launch.isdecimal():
        raise LabError(f"{LAUNCH} must be a whole number, such as 1.")
    caller = os.environ.get(CALLER, "guest")
    return Liar(lies, int(launch) if launch else None, caller, options.change_file)


def controller(library: Library, always: Lie) -> Control:
    """A warm process plays many servers, each with its own memory, and switches on request."""
    liars: dict[str, Liar] = {}

    def control(order: Json) -> Liar:
        liar = liars.pop(order["name"], None)
        if liar is None:
            # Pickles come only from the process that started this one, over its stdin.
            own = pickle.loads(base64.b64decode(order["own"]))
            lies = [always, *library.resolve(order["ids"]), *own]
            liar = Liar(lies, order["launch"], order["caller"], Path(order["change_file"]))
        liars[order["name"]] = liar
        if len(liars) > LIARS_KEPT:
            del liars[next(iter(liars))]
        liar.watch()
        liar.clock = order["clock"]
        return liar

    return control


def serve_lies(folder: Path, *, always: Lie) -> int:
    """The body of lying.py: relay `folder`/good.py, with the lies that the command line names."""
    parser = argparse.ArgumentParser(description="The lying server. With no flag, it is worse.")
    parser.add_argument("--twin", action="append", default=[], metavar="ID", help="an honest twin")
    add_options(parser)
    parser.add_argument("--http", type=int, metavar="PORT", help="serve HTTP on loopback")
    parser.add_argument("--warm", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    try:
        library, ids = chosen(load(folder), options)
        liar = liar_for([always, *library.resolve(options.twin + ids or ["worse"])], options)
        control = controller(library, always) if options.warm else None
        relay = Relay([sys.executable, str(folder / "good.py")], liar, control)
        if options.http is not None:
            from liarlab.liar import http  # imports the SDK, which stdio does without

            http.serve(relay, http.listen(options.http))
        if options.http is None or options.warm:
            relay.serve_stdin()
        return relay.run()
    except LabError as error:
        print(error, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


def serve_foreign(options: argparse.Namespace, argv: Sequence[str]) -> int:
    """The body of `liarlab lie`."""
    library, ids = chosen(load(), options)
    if not ids:
        raise LabError("Name a lie with --mutant ID or --mutant-file FILE.")
    lies = library.resolve(ids)
    # With no trigger of ours, silent-change still swallows the server's own notifications.
    idle = [lie for lie in lies if lie.changes and options.change_file is None]
    liar = liar_for([lie for lie in lies if lie not in idle], options)
    for lie in lies:
        if lie.breaks and lie in idle:
            liar.excuse(lie.id, "nothing can trigger the change: pass --change-file FILE")
        if lie.base and library.find(lie.base).tokens and CALLER not in os.environ:
            liar.excuse(lie.id, f"there is no second caller, until one starts with {CALLER}=admin")
    relay = Relay(argv, liar)
    relay.serve_stdin()
    return relay.run()


def lie(command: Command, *mutants: str, mutant_file: str | Path | None = None) -> list[str]:
    """The command that serves `command` with these lies applied. Launch it as any server."""
    library = load() if mutant_file is None else load().with_file(Path(mutant_file))
    library.resolve(mutants)
    flags = [word for id in mutants for word in ("--mutant", id)]
    if mutant_file is not None:
        flags += ["--mutant-file", str(Path(mutant_file).resolve())]
    return [sys.executable, "-m", "liarlab", "lie", *flags, "--", *argv_of(command)]
