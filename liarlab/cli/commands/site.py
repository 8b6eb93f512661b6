"""`liarlab site`: build the course as a static site."""

from importlib.util import find_spec
from pathlib import Path

import click

from liarlab.cli.parsing import LabCommand, lessons_option
from liarlab.cli.terminal import say
from liarlab.display.spinner import working
from liarlab.errors import LabError
from liarlab.lessons.content import use_lessons

TOOLS = ("jupyterlite_core", "jupyterlite_pyodide_kernel", "nbconvert", "bs4", "pip")


@click.command(cls=LabCommand)
@click.argument("folder", type=Path, metavar="DIR")
@lessons_option
def command(folder: Path, own: list[Path]) -> int:
    """Build the course as a static site, in DIR.

    Every lesson can be read there, and most can be done in the browser, with no install.
    """
    if missing := [name for name in TOOLS if not find_spec(name)]:
        raise LabError(
            f"Building the site needs {', '.join(missing)}. In the course's folder, run: "
            'pip install -e ".[site]"'
        )
    from liarlab.hosting.site import build_site

    use_lessons(own)
    folder = folder.expanduser()
    with working("Building the site", steps=4, log=True) as step:
        build_site(folder, step)
    say(f"The site is in {folder}. Put it on any static host.")
    say(f'To try it first: python -m http.server --bind 127.0.0.1 --directory "{folder}"')
    return 0
