"""What a relay saw and what it really changed: events, one JSON object to a line.

A journal is a folder. Each relay process writes a file of its own there, named for its launch,
because on Windows two processes that append to one file overwrite each other. Each event is
written before the client gets the reply that it is about.
"""

import json
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from liarlab.errors import LabError
from liarlab.transports.frames import Json


@dataclass(frozen=True)
class Told:
    """One lie changed one message, and the client got something other than the truth."""

    lie: str
    method: str
    before: Json
    after: Json  # {"error": …} for a refusal, {"stdout": …} for a stray line, {} if swallowed


@dataclass
class Journal:
    methods: list[str] = field(default_factory=list)  # of the requests that came
    told: list[Told] = field(default_factory=list)
    not_applied: dict[str, str] = field(default_factory=dict)  # lie: why
    crashes: list[str] = field(default_factory=list)
    events: list[Json] = field(default_factory=list)

    def add(self, event: Json) -> None:
        self.events.append(event)
        match event["event"]:
            case "request":
                self.methods.append(event["message"]["method"])
            case "told":
                self.told.append(
                    Told(event["lie"], event["method"], event["before"], event["after"])
                )
            case "not-applied":
                self.not_applied.setdefault(event["lie"], event["why"])
            case "crash":
                self.crashes.append(event["text"])

    def told_by(self, lie: str) -> list[Told]:
        return [each for each in self.told if each.lie == lie]


def read(folder: Path) -> Journal:
    """The journal so far, relay by relay. It is empty if no relay has started."""
    journal = Journal()
    for file in sorted(folder.glob("*"), key=lambda file: int(file.name)):
        # What follows the last newline is still being written.
        for line in file.read_bytes().split(b"\n")[:-1]:
            journal.add({**json.loads(line), "relay": file.name})
    return journal


class Writer:
    """One relay's part of the journal. `launch` counts the relays that began before it."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._lock = folder, threading.Lock()
        with self._writing():
            folder.mkdir(exist_ok=True)
            self.launch = next(number for number in count() if self._claim(number))
        self.add({"event": "start"})

    def add(self, event: Json) -> None:
        with self._writing(), (self._folder / str(self.launch)).open("ab") as file:
            file.write(json.dumps({**event, "time": time.time()}).encode() + b"\n")

    def _claim(self, number: int) -> bool:
        with suppress(FileExistsError):
            (self._folder / str(number)).touch(exist_ok=False)
            return True
        return False

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            with self._lock:  # each old client's session has a thread of its own
                yield
        except OSError as error:
            why = error.strerror
            raise LabError(f"Could not write the journal {self._folder}: {why}.") from None
