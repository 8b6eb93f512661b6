"""What our commands share in parsing: lists of ids, `--`, and an instructor's lessons."""

import re
import sys
from pathlib import Path
from typing import Any

import click


def without_values(error: click.UsageError) -> str:
    """Click's message, less what the user typed: a value in the wrong place may be a secret."""
    if isinstance(error, click.NoSuchOption):
        name = re.split(r"[^a-z-]", error.option_name)[0]
        alike = f" Did you mean {' or '.join(error.possibilities)}?" if error.possibilities else ""
        return f"There is no option {name} here.{alike}"
    return re.sub(r"(?s)(?<=: )('.*'|\".*\") (?=is not)", "it ", error.format_message())


class ManyWords(click.Option):
    """An option that takes every word up to the next option, as in `--mutant no-ttl reversed`."""


class LabCommand(click.Command):
    """Takes nothing after `--`. An error never repeats a stray word, which may be a secret."""

    allow_extra_args = True  # so that the message about them is ours

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if super().parse_args(ctx, self._with_one_value_each(args)):
            raise click.UsageError(
                "There are words left over. Quote a value that has spaces, "
                "and put the command to run after --.",
                ctx,
            )
        return []

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            print("liarlab: interrupted.", file=sys.stderr)
            return 130

    def _with_one_value_each(self, args: list[str]) -> list[str]:
        """Write `--mutant a b` as `--mutant a --mutant b`, which Click can read."""
        many = [flag for each in self.params if isinstance(each, ManyWords) for flag in each.opts]
        words: list[str] = []
        for word in args:
            if len(words) > 1 and words[-2] in many and not word.startswith("-"):
                words.append(words[-2])
            words.append(word)
        return words


class CommandWithRest(LabCommand):
    """Hands the words after `--` to its function, untouched, as the argument `rest`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        cut = args.index("--") if "--" in args else len(args)
        super().parse_args(ctx, args[:cut])
        ctx.params["rest"] = args[cut + 1 :]
        return []


lessons_option = click.option(
    "--lessons",
    "own",
    type=Path,
    multiple=True,
    metavar="DIR",
    help="Add your own lesson, or a folder of them. It replaces any lesson of the same number.",
)
