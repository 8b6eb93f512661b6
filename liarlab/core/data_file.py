"""Read a TOML file that must fit a schema. An error in it names the file and the line."""

import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from voluptuous import Extra, In, MultipleInvalid, RequiredFieldInvalid, Schema

from liarlab.errors import LabError

Keys = Sequence[Any]  # the way to a value, such as ("exercises", "own-lie", "answers", 0)
Table = dict[str, Any]


def table_of(keys: dict[Any, Any]) -> dict[Any, Any]:
    """The schema of a table with just these keys. Each is required, unless it is `Optional`."""
    return {**keys, Extra: In((), f"no such key. The keys are: {', '.join(map(str, keys))}")}


class DataFile:
    def __init__(self, path: Path, schema: dict[Any, Any]) -> None:
        self.path = path
        try:
            self._text = path.read_text(encoding="utf-8-sig")
            self.data: Table = Schema(schema, required=True)(tomllib.loads(self._text))
        except OSError as error:
            raise LabError(f"Could not read {path}: {error.strerror}.") from None
        except UnicodeDecodeError:
            raise LabError(f"{path} is not saved as UTF-8.") from None
        except tomllib.TOMLDecodeError as error:
            raise LabError(f"{path}: {error}") from None
        except MultipleInvalid as error:
            name = ".".join(str(key) for key in error.path if not isinstance(key, int))
            is_missing = isinstance(error.errors[0], RequiredFieldInvalid)
            keys = error.path[:-1] if is_missing else error.path
            raise self.error(keys, f"{name}: {error.msg}") from None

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
