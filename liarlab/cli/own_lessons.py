"""The option by which a command takes an instructor's lessons."""

from pathlib import Path

import click

lessons_option = click.option(
    "--lessons",
    "own",
    type=Path,
    multiple=True,
    metavar="DIR",
    help="Add your own lesson, or a folder of them. It replaces any lesson of the same number.",
)
