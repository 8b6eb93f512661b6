"""The `liarlab` command: arguments in, exit code out."""

import io
import os
import pkgutil
import sys
from importlib import import_module

import click

from liarlab.cli import commands
from liarlab.cli.parsing import without_values
from liarlab.errors import LabError
from liarlab.probe.inputs import spelled_as_flags


class Commands(click.Group):
    """Imports only the command that is run, so `lie` starts fast and `doctor` needs little."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [each.name.replace("_", "-") for each in pkgutil.iter_modules(commands.__path__)]

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in (known := self.list_commands(ctx)):  # it may be a stray secret
            raise click.UsageError(f"The first word must be one of: {', '.join(known)}.", ctx)
        return super().resolve_command(ctx, args)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        module = import_module(f"{commands.__name__}.{cmd_name.replace('-', '_')}")
        command: click.Command = module.command
        return command


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="liarlab", message="liarlab %(version)s")
def liarlab() -> None:
    """Contract tests that can fail."""


def main(argv: list[str] | None = None) -> int:
    return run(liarlab, "liarlab", argv, prefix="liarlab: ")


def run(command: click.Command, name: str, argv: list[str] | None = None, prefix: str = "") -> int:
    """Its exit code. An error is one message on stderr, with no traceback."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a server's text may not fit a Windows code page
            stream.reconfigure(errors="backslashreplace")
    try:
        with spelled_as_flags():
            # Click would expand * and ~ on Windows, in a server's command too.
            code = command.main(argv, name, standalone_mode=False, windows_expand_args=False)
        sys.stdout.flush()
        return int(code)
    except click.exceptions.NoArgsIsHelpError as error:
        print(error.format_message(), file=sys.stderr)
    except click.UsageError as error:
        where = error.ctx.command_path if error.ctx else name
        print(f"{prefix}{without_values(error)} See: {where} --help", file=sys.stderr)
    except BrokenPipeError:  # the reader left, as `head` does. Python flushes once more at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (LabError, OSError) as error:
        print(f"{prefix}{error}", file=sys.stderr)
    except click.Abort:
        return 130
    return 2
