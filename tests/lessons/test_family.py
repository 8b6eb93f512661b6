"""The servers that answers are judged on."""

from contextlib import closing

import psutil
import pytest

from liarlab.bundled.pool import Pool
from liarlab.bundled.role import Role
from liarlab.errors import ProbeError
from liarlab.lessons.checking import family


def test_a_server_that_stops_answering_behind_its_relay_is_replaced(monkeypatch):
    with closing(Pool()) as pool:
        monkeypatch.setattr(family, "source", lambda: pool)
        monkeypatch.setattr(family, "FIRST_REPLIES", {})
        with pool.playing(Role()) as link:
            link.request("tools/list")
            link.timeout = 1
        behind = psutil.Process(link.process.popen.pid).children()
        (good,) = (each for each in behind if each.cmdline()[-1].endswith("good.py"))
        good.suspend()
        try:
            with pytest.raises(ProbeError, match="The next try starts a new server"):
                family.first_reply("no-ttl")
        finally:
            good.kill()
        assert "ttlMs" not in family.first_reply("no-ttl")
