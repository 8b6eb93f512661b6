"""One journal, written by several relays at once."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from liarlab import LabError
from liarlab.liar import journal


def test_relays_that_write_at_once_lose_nothing(tmp_path):
    texts = ["x" * length for length in range(50)]

    def relay(_):
        writer = journal.Writer(tmp_path / "journal")
        for text in texts:
            writer.add({"event": "crash", "text": text})
        return writer.launch

    with ThreadPoolExecutor(12) as threads:
        assert sorted(threads.map(relay, range(12))) == list(range(12))
    read = journal.read(tmp_path / "journal")
    assert read.crashes == texts * 12
    assert [int(x["relay"]) for x in read.events if x["event"] == "start"] == list(range(12))


def test_no_relay_has_started(tmp_path):
    assert journal.read(tmp_path / "journal") == journal.Journal()


def test_a_journal_that_cannot_be_written(tmp_path):
    (tmp_path / "a-file").touch()
    with pytest.raises(LabError, match="Could not write the journal"):
        journal.Writer(tmp_path / "a-file")
