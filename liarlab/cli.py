"""The `liarlab` command: arguments in, exit code out.

Each command imports its own parts, so that `lie` starts fast and `doctor` runs on a broken install.
"""

import argparse
import json
import sys
from dataclasses import asdict
from pathlib import Path

from liarlab.errors import LabError
from liarlab.liar.options import add_options
from liarlab.wire.frames import Json

Options = argparse.Namespace


def start(options: Options, rest: list[str]) -> int:
    from liarlab.commands import start

    folder = options.dir.expanduser()
    copied, kept = start.copy_course(folder)
    print(
        f"The course is in {folder}: {copied} files copied, {kept} left as they were.", flush=True
    )
    return 0 if options.no_launch else start.open_jupyterlab(folder, rest)


def fresh(options: Options, _: list[str]) -> int:
    from liarlab.commands import start

    print(
        f"A fresh copy is at {start.fresh_lesson(options.lesson, options.dir)}. Yours is untouched."
    )
    return 0


def smoke(options: Options, _: list[str]) -> int:
    from liarlab.commands import smoke
    from liarlab.views import terminal

    return terminal.smoke(smoke.run(options.good, options.worse))


def matrix(options: Options, _: list[str]) -> int:
    from liarlab.commands import matrix
    from liarlab.views import terminal, working

    with working.working("Probing", len(matrix.server_ids())) as step:
        rows = matrix.run(options.fresh, step)
    problems = matrix.problems(rows)
    if not options.json:
        return terminal.matrix(rows, problems)
    print(json.dumps({"servers": {id: asdict(row) for id, row in rows.items()}}, indent=2))
    for problem in problems:
        print(f"FAILED: {problem}", file=sys.stderr)
    return 1 if problems else 0


def audit(options: Options, rest: list[str]) -> int:
    from liarlab.commands.audit import audit

    if len(options.call) > 1 or len(options.change) > 1:
        raise LabError("Give --call and --change once each.")
    report = audit(
        rest or None,
        url=options.url,
        tools=",".join(options.tools) if options.tools else None,
        cacheable=options.cacheable,
        call=tool_call(options.call[0]) if options.call else None,
        change=options.change[0] if options.change else None,
        headers=pairs(options.header, ":", '--header "Name: value"'),
        other_headers=pairs(options.other_header, ":", '--other-header "Name: value"'),
        other_env=pairs(options.other_env, "=", "--other-env NAME=value"),
        skip=",".join(options.skip),
        timeout=options.timeout,
    )
    if options.json:
        print(json.dumps(report.to_json(), indent=2))
        for note in report.notes:
            print(note, file=sys.stderr)
    else:
        from liarlab.views import terminal

        terminal.audit(report)
    return 0 if report else 1


def lie(options: Options, rest: list[str]) -> int:
    from liarlab.liar.serve import serve_foreign

    if not rest:
        raise LabError(
            "Name the server's command after --, as in: lie --mutant no-ttl -- node s.js"
        )
    return serve_foreign(options, rest)


def doctor(_: Options, __: list[str]) -> int:
    from liarlab.commands import doctor

    healthy = True
    for check in doctor.examine():
        print(check, flush=True)
        healthy &= not check.fix
    print("Ready for the course." if healthy else "Not ready: apply each fix, then run this again.")
    return 0 if healthy else 1


def pairs(given: list[str], separator: str, form: str) -> dict[str, str]:
    split = [item.partition(separator) for item in given]
    if not all(name.strip() and found for name, found, _ in split):
        raise LabError(f"Write it as {form}.")  # the value may be a secret: never repeat it
    return {name.strip(): value for name, _, value in split}


def tool_call(given: str) -> tuple[str, Json]:
    tool, _, text = given.partition("=")
    form = """Write it as --call 'echo={"message": "hi"}'."""
    try:
        arguments = json.loads(text.strip() or "{}")
    except ValueError as error:
        raise LabError(f"The arguments of --call are not JSON: {error}. {form}") from None
    if not isinstance(arguments, dict):
        raise LabError(f"The arguments of --call must be a JSON object. {form}")
    return tool.strip(), arguments


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="liarlab", description="Contract tests that can fail.")
    commands = top.add_subparsers(required=True, dest="command", metavar="COMMAND")

    def command(name: str, summary: str, usage: str | None = None) -> argparse.ArgumentParser:
        usage = usage and f"liarlab {name} {usage}"
        sub = commands.add_parser(name, help=summary, description=summary, usage=usage)
        sub.set_defaults(run=globals()[name], takes_rest=bool(usage))
        return sub

    usage = "[DIR] [--no-launch] [-- JUPYTER ARGS]"
    add = command("start", "copy the course and open lesson 1", usage).add_argument
    add("dir", nargs="?", type=Path, default=Path("my-lab"), metavar="DIR", help="default: my-lab")
    add("--no-launch", action="store_true", help="copy only")

    add = command("fresh", "put a fresh copy of one lesson beside yours").add_argument
    add("lesson", type=int, metavar="LESSON", help="its number")
    add("dir", nargs="?", type=Path, metavar="DIR", help="your copy; default: my-lab, or here")

    add = command("smoke", "the contrast test: the good server against worse").add_argument
    add("--good", metavar='"CMD"', help="default: servers/good.py")
    add("--worse", metavar='"CMD"', help="default: servers/lying.py")

    add = command("matrix", "every clause against every bundled server").add_argument
    add("--fresh", action="store_true", help="reuse no process (takes minutes)")
    add("--json", action="store_true", help="print JSON")

    usage = "[OPTIONS] (-- CMD ... | --url URL)"
    add = command("audit", "every clause against anyone's server", usage).add_argument
    add("--url", help="a Streamable HTTP endpoint")
    add("--cacheable", action="store_true", help="it advertises steady, positive, public stamps")
    for flag, metavar, summary in [
        ("--tools", "a,b,c", "the advertised catalog, in order"),
        ("--call", "TOOL[=JSON]", "a harmless tool; no other is ever called"),
        ("--change", '"CMD"', "a command that changes the catalog; run once, last"),
        ("--header", '"N: V"', "sent with each HTTP request"),
        ("--other-header", '"N: V"', "what makes a second caller over HTTP"),
        ("--other-env", "N=V", "what makes a second caller on stdio"),
        ("--skip", "CLAUSE", "report it as unproven"),
    ]:
        add(flag, action="append", default=[], metavar=metavar, help=summary)
    add("--timeout", type=float, default=30, metavar="SECONDS", help="per answer; default 30")
    add("--json", action="store_true", help="print JSON")

    add_options(command("lie", "serve a stdio server with lies", "--mutant ID ... -- CMD ..."))
    command("doctor", "check this installation")
    return top


def main(argv: list[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else argv
    cut = words.index("--") if "--" in words else len(words)
    options, unknown = parser().parse_known_args(words[:cut])
    rest = words[cut + 1 :]
    try:
        if unknown or (rest and not options.takes_rest):
            # An unquoted header leaves its value here, so only option names are repeated.
            flags = " ".join(word.partition("=")[0] for word in unknown if word.startswith("--"))
            raise LabError(
                (f"Unknown option {flags}." if flags else "There are words left over.")
                + " Quote a value that has spaces, and put a server's command after --."
                + f" See: liarlab {options.command} --help"
            )
        return int(options.run(options, rest))
    except LabError as error:
        print(f"liarlab: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("liarlab: interrupted.", file=sys.stderr)
        return 130
