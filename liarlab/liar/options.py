"""The flags that servers/lying.py and `liarlab lie` share."""

import argparse
from pathlib import Path


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--mutant", nargs="+", action="extend", default=[], metavar="ID", help="a lie to tell")
    add(
        "--mutant-file",
        type=Path,
        metavar="FILE",
        help="your own mutants; all of them apply unless --mutant names some",
    )
    add("--change-file", type=Path, metavar="FILE", help="touching FILE triggers the change")
