"""Read a TOML file whose shape a TypedDict gives. An error in it names the file and the line."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any, get_args, get_origin, get_type_hints, is_typeddict

from liarlab.errors import LabError

Keys = tuple[str | int, ...]  # the way to a value, such as ("exercises", "own-lie", "answers", 0)
KINDS = {str: "text in quotes", bool: "true or false", list: "a list", dict: "a table"}
fields_of = cache(get_type_hints)


class DataFile:
    def __init__(self, path: Path, shape: Any) -> None:
        self.path = path
        try:
            self._text = path.read_text(encoding="utf-8-sig")
            self.data: Any = tomllib.loads(self._text)
        except OSError as error:
            raise LabError(f"Could not read {path}: {error.strerror}.") from None
        except UnicodeDecodeError:
            raise LabError(f"{path} is not saved as UTF-8.") from None
        except tomllib.TOMLDecodeError as error:
            raise LabError(f"{path}: {error}") from None
        self._check(self.data, shape, ())

    def place(self, *keys: str | int) -> str:
        """tomllib keeps no positions, so this finds the shortest start that has the value."""
        last_whole = 0
        for count in range(1, len(lines := self._text.split("\n")) + 1):
            try:
                value: Any = tomllib.loads("\n".join(lines[:count]) + "\n")
                for key in keys:
                    value = value[key]
                break
            except LookupError:
                last_whole = count
            except tomllib.TOMLDecodeError:  # the middle of a value that has several lines
                pass
        return f"{self.path}, line {last_whole + 1}"

    def error(self, keys: Keys, problem: str) -> LabError:
        return LabError(f"{self.place(*keys)}: {problem}")

    def _check(self, value: Any, shape: Any, keys: Keys) -> None:
        kind = dict if is_typeddict(shape) else get_origin(shape) or shape
        name = next((key for key in reversed(keys) if isinstance(key, str)), "")
        if not isinstance(value, kind):
            raise self.error(keys, f"{name} must be {KINDS[kind]}, not {value!r}.")
        if is_typeddict(shape):
            known = fields_of(shape)
            for key, part in value.items():
                if key not in known:
                    problem = f"there is no key {key!r} here. The keys are: {', '.join(known)}."
                    raise self.error((*keys, key), problem)
                self._check(part, known[key], (*keys, key))
            if missing := sorted(shape.__required_keys__ - value.keys()):
                raise self.error(keys, f"{name or 'the file'} has no `{missing[0]}`.")
        elif kind is list:
            for index, part in enumerate(value):
                self._check(part, get_args(shape)[0], (*keys, index))
        elif kind is dict:
            for id, part in value.items():
                # An id is also the name of a file in the learner's progress folder.
                if not re.fullmatch(r"[a-z][a-z0-9-]*", id):
                    problem = f"write the id {id!r} in small letters, digits and hyphens."
                    raise self.error((*keys, id), problem)
                self._check(part, get_args(shape)[1], (*keys, id))
