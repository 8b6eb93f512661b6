"""Write a notebook's tests, and all that they use, to a pytest file that runs without it."""

import ast
import inspect
import itertools
import os
import pprint
import symtable
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from textwrap import indent
from typing import Any

from IPython.display import display

from liarlab.bundled.servers import ask
from liarlab.core.learner_code import is_blank
from liarlab.core.pytest_run import run_pytest
from liarlab.display.view import View
from liarlab.errors import LabError
from liarlab.lessons.download import download
from liarlab.lessons.workshop.cell_pytest import source_of
from liarlab.paths import temporary_folder

HEADER = '''"""Contract tests that can fail. Run them with: pytest {name}

For a service of your own, make real_reply() return its JSON:

    import json, urllib.request

    def real_reply():
        with urllib.request.urlopen("http://localhost:8000/orders") as reply:
            return json.load(reply)

Then replace the rows of CONTRACT: one predicate and one mutant for each thing
that your service promises. The `try` block at the end can then go.
"""'''
# A learner in a browser takes the file to a machine that has no liarlab.
LAB_OR_RECORDING = '''try:
    import liarlab as {alias}
except ImportError:
    import warnings

    class {alias}:
        """Stands in for the course, with one recorded reply."""

        def ask(server):
            assert server == "good", "Only the good server was recorded."
            warnings.warn("liarlab is not installed, so the good server is a recording.")
            return {{
{reply}
            }}'''
_last_saved: dict[Path, str] = {}


class Script:
    """Definitions from a notebook, each placed after those that it uses."""

    def __init__(self, notebook: dict[str, Any]) -> None:
        self._notebook, self._seen = notebook, set[str]()
        self.imports: list[str] = []
        self.definitions: list[str] = []
        self.stubs: list[str] = []
        self.ending: list[str] = []

    def add(self, name: str) -> None:
        if name in self._seen or name not in self._notebook:
            return
        self._seen.add(name)
        value = self._notebook[name]
        if inspect.ismodule(value) and value.__name__ == "liarlab":
            reply = indent(f" {pprint.pformat(ask('good'), sort_dicts=False)[1:-1]}", " " * 15)
            self.ending.append(LAB_OR_RECORDING.format(alias=name, reply=reply))
        elif inspect.ismodule(value):
            self.imports.append(f"import {value.__name__} as {name}".replace(f"{name} as ", ""))
        elif callable(value) and not self._is_written_here(value):
            if not hasattr(value, "__name__"):
                raise cannot_save(name, value)
            line = f"from {value.__module__} import {value.__name__} as {name}"
            self.imports.append(line.replace(f"import {name} as ", "import "))
        else:
            is_def = getattr(value, "__name__", None) == name
            source = source_of(value) if is_def else f"{name} = {self._literal(name, value)}"
            if is_def and is_blank(value):
                self.stubs.append(name)
            for used in globals_in(symtable.symtable(source, name, "exec")):
                self.add(used)
            self.definitions.append(source.strip())

    def _is_written_here(self, function: object) -> bool:
        return bool(getattr(function, "__module__", None) == self._notebook["__name__"])

    def _literal(self, name: str, value: object) -> str:
        """Python's text for plain data, and for functions by their names."""
        if isinstance(value, dict):
            items = (f"{key!r}: {self._literal(name, each)},\n" for key, each in value.items())
            return f"{{\n{indent(''.join(items), '    ')}}}"
        if isinstance(value, list):
            return f"[{', '.join(self._literal(name, each) for each in value)}]"
        if inspect.isfunction(value) and value.__name__ in self._notebook:
            return value.__name__
        if inspect.isfunction(value) and value.__name__ == "<lambda>":
            own = next((key for key, each in self._notebook.items() if each is value), name)
            raise LabError(f"A lambda cannot be saved. Write the one in {own} with `def`.")
        try:
            ast.literal_eval(repr(value))
        except (SyntaxError, ValueError):
            raise cannot_save(name, value) from None
        return repr(value)


def cannot_save(name: str, value: object) -> LabError:
    return LabError(
        f"The tests use {name}, which holds {value!r}, and that cannot be written to a file. "
        "Use plain data, and functions made with `def`."
    )


def globals_in(scope: symtable.SymbolTable) -> Iterator[str]:
    for symbol in scope.get_symbols():
        if symbol.is_global() and symbol.is_referenced():
            yield symbol.get_name()
    for inner in scope.get_children():
        yield from globals_in(inner)


def gutted(text: str, name: str) -> str:
    """The file, with this function made to say True of everything."""
    tree = ast.parse(text)
    functions = {each.name: each for each in tree.body if isinstance(each, ast.FunctionDef)}
    if name not in functions:
        raise LabError(f"The file has no function {name!r}. It has: {', '.join(functions)}.")
    body, lines = functions[name].body, text.split("\n")
    first = lines[body[0].lineno - 1][: body[0].col_offset] + "return True"
    return "\n".join([*lines[: body[0].lineno - 1], first, *lines[body[-1].end_lineno :]])


@dataclass(frozen=True)
class SavedTests:
    path: Path | None  # None until the exercises are solved

    def run(self, gut: str = "") -> None:
        """Run pytest on the file as it is now, or on a copy in which `gut` always returns True."""
        if self.path is None:
            print("○ Not yet. Solve the exercises, then save the file with the cell above.")
            return
        try:
            text = self.path.read_text(encoding="utf-8-sig")
            text = gutted(text, gut) if gut else text
        except (OSError, UnicodeError, SyntaxError) as error:
            raise LabError(f"Could not read {self.path.name}: {error}") from None
        print(run_pytest(self.path.name, text).coloured_report)


def write_keeping_edits(path: Path, text: str) -> str:
    """A file that this kernel did not write may hold the learner's work. Says where that went."""
    note = ""
    if path.exists() and path.read_text("utf-8", "replace") not in (text, _last_saved.get(path)):
        backups = (path.with_suffix(f".{number}.bak") for number in itertools.count(1))
        backup = path.rename(next(each for each in backups if not each.exists()))
        note = f" The one that was there is now {backup.name}."
    path.write_text(text, encoding="utf-8")
    _last_saved[path] = text
    return note


def save_pytest(name: str, *tests: Callable[..., Any]) -> SavedTests:
    """Save these tests, with the functions and the data that they use, beside the notebook."""
    if not (tests and all(map(inspect.isfunction, tests)) and str(name).endswith(".py")):
        raise LabError('Name the file, then the tests, as in save_pytest("test_it.py", test_echo).')
    script = Script(tests[0].__globals__)
    for test in tests:
        script.add(test.__name__)
    if script.stubs:
        print(f"○ Not yet. Write {' and '.join(script.stubs)}, then run this cell again.")
        return SavedTests(None)
    head = "\n\n".join(filter(None, [HEADER.format(name=name), "\n".join(sorted(script.imports))]))
    text = "\n\n\n".join([head, *script.definitions, *script.ending]) + "\n"
    keeps_nothing = os.environ.get("LIARLAB_PROGRESS") == ""  # as in the course's own test runs
    path = (temporary_folder() if keeps_nothing else Path.cwd()) / name
    try:
        said = f"Saved {name}.{write_keeping_edits(path, text)}"
    except OSError as error:
        raise LabError(f"Could not write {path}: {error.strerror}.") from None
    display(View(said, download(said, path.name, text)))
    return SavedTests(path)
