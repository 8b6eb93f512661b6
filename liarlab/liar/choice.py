"""Turn what a user names (ids, mutant files, functions) into lies, and carry them to a relay."""

import base64
import difflib
import io
import linecache
import marshal
import pickle
from collections.abc import Sequence
from pathlib import Path
from types import CodeType

from liarlab.contracts.server.clauses import CLAUSES, EVERY_CLAUSE
from liarlab.errors import LabError
from liarlab.liar.library import Library
from liarlab.liar.mutant import Lie, define

UNNAMED = "unnamed"  # what a plain function breaks


def chosen(
    library: Library, named: Sequence[str], files: Sequence[Path]
) -> tuple[Library, list[str]]:
    """The library with the user's files added, and the ids to apply: all the files' by default."""
    grown = library
    for file in files:
        grown = grown.with_file(file)
    added = [lie for id, lie in grown.lies.items() if id not in library.lies]
    for lie in added:
        must_name_a_clause(lie)
    ids = " ".join(named).replace(",", " ").split() or [lie.id for lie in added]
    grown.resolve(ids)
    return grown, ids


def must_name_a_clause(lie: Lie) -> None:
    if lie.breaks not in (None, UNNAMED, *EVERY_CLAUSE):
        close = difflib.get_close_matches(str(lie.breaks), list(CLAUSES), n=1)
        raise LabError(
            f"The mutant {lie.id} says that it breaks {lie.breaks!r}, which is no clause. "
            + (f"Did you mean {close[0]!r}? " if close else "")
            + f"If no clause covers it yet, write breaks={UNNAMED!r}.\n"
            + f"Clauses: {', '.join(CLAUSES)}"
        )


def own_lie(given: object) -> Lie:
    """A mutant or a twin as it is, and a plain function as a mutant."""
    if isinstance(given, Lie):
        return given
    if callable(given):
        return define(given, None, UNNAMED, "page")
    raise LabError(
        f"{given!r} is neither an id nor a function. Give them one by one, as in "
        '"no-ttl", "reversed"; put * before a list of them.'
    )


def pickled(own: Sequence[Lie]) -> str:
    import cloudpickle  # carries a function from a notebook cell, with the names that it uses

    sources: dict[str, list[str]] = {}  # a cell is not on disk, and an error quotes its line

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, value: object) -> object:
            if not isinstance(value, CodeType):
                return super().reducer_override(value)
            if not Path(value.co_filename).is_file():
                sources[value.co_filename] = linecache.getlines(value.co_filename)
            return marshal.loads, (marshal.dumps(value),)  # cloudpickle would drop the file's name

    try:
        Pickler(lies := io.BytesIO()).dump(list(own))
        return base64.b64encode(pickle.dumps((lies.getvalue(), sources))).decode()
    except Exception as error:
        raise LabError(
            f"Your mutant uses something that cannot be sent to a server process: {error}"
        ) from None


def unpickled(text: str) -> list[Lie]:
    """Only for what the process that started this one has pickled."""
    lies, sources = pickle.loads(base64.b64decode(text))
    linecache.cache |= {file: (0, None, lines, file) for file, lines in sources.items()}
    return list(pickle.loads(lies))
