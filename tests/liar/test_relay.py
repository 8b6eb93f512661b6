"""The relay and its engine, with no process: lines in, lines out."""

import json
import sys

import pytest

from liarlab import LabError, mutant
from liarlab.liar.account import Account
from liarlab.liar.engine import Engine
from liarlab.liar.journal import Journal
from liarlab.liar.library import load
from liarlab.liar.relay import Relay
from liarlab.liar.replay import replay
from liarlab.transports import frames

TOOLS = [{"name": name, "description": "x", "inputSchema": {}} for name in "abc"]
LIST = {"tools": TOOLS, "ttlMs": 60000, "cacheScope": "public"}
CHANGED = "notifications/tools/list_changed"
MODERN = {"_meta": frames.META}


class Bench:
    def __init__(self, *lies, launch=0, change_file=None):
        self.heard, self.forwarded, self.remarks, self.journal = [], [], [], Journal()
        ids = [lie for lie in lies if isinstance(lie, str)]
        lies = [*load().resolve(ids), *(lie for lie in lies if lie not in ids)]
        account = Account(self.remarks.append, self.journal.add)
        self.engine = Engine(lies, launch, "guest", change_file, account=account)
        self.relay = Relay(self.engine, self.forwarded.append, self.heard.append)

    def ask(self, method="tools/list", params=None, id=1):
        request = {"jsonrpc": "2.0", "id": id, "method": method, "params": params or {}}
        self.relay.from_client(frames.encode(request))

    def says(self, **message):
        self.relay.from_server(frames.encode({"jsonrpc": "2.0", **message}))

    def exchange(self, method="tools/list", params=None, result=LIST):
        self.ask(method, params)
        self.says(id=1, result=result)
        return self.last

    @property
    def last(self):
        return json.loads(self.heard[-1])


def names(reply):
    return "".join(tool["name"] for tool in reply["result"]["tools"])


@pytest.mark.parametrize(
    ("prefix", "value"),
    [
        (b"", b'"caf\xe9"'),
        (b"", b'"caf\xe9 \\ud83d"'),
        (b"", b"[1e400,-1E999,1e-400]"),
        (b"", b"0.12345678901234567890123"),
        (b"", b'[1e400,"Infinity"]'),
        (b"working... ", b"1"),
        (b"\xef\xbb\xbf", b"1"),
    ],
)
def test_a_lie_is_told_on_an_odd_reply_and_mends_nothing(prefix, value):
    bench = Bench("no-ttl")
    bench.ask()
    line = prefix + b'{"jsonrpc":"2.0","id":1,"result":{"tools":[],"x":%s,"ttlMs":5}}\n' % value
    bench.relay.from_server(line)
    assert (bench.heard, bench.remarks) == ([line.replace(b',"ttlMs":5', b"")], [])


@pytest.mark.parametrize(
    ("line", "why"),
    [
        (b'{"id":1,"result":{"tools":null,"ttlMs":5}}', "has no tools array"),
        (b'{"id":1,"result":null}', "has no tools array"),
        (b'{"id":1,"error":{"code":1,"message":"no"}}', "refused tools/list"),
        (b'{"id":"1","result":{"tools":[],"ttlMs":5}}', "another id"),
        (b'{"id":1,"result":{"tools":[],"ttlMs":5,}}', "is not JSON"),
        (b'  "tools": [],', "is not JSON"),
    ],
)
def test_a_reply_that_cannot_be_edited_goes_through_with_a_remark(line, why):
    bench = Bench("no-ttl")
    bench.ask()
    bench.relay.from_server(line)
    assert bench.heard == [line]
    assert why in bench.journal.not_applied["no-ttl"]
    assert bench.remarks == [f"no-ttl cannot apply: {bench.journal.not_applied['no-ttl']}."]


def test_a_batch_goes_through_with_a_remark():
    bench = Bench("no-ttl")
    bench.relay.from_client(b'[{"jsonrpc":"2.0","id":1,"method":"tools/list"}]')
    assert len(bench.forwarded) == 1 and "batch" in bench.remarks[0]


def test_a_mutant_that_changes_nothing_says_so():
    bench = Bench(mutant("idle", breaks="ttl-valid")(lambda result: None))
    bench.exchange()
    assert bench.remarks == ["idle cannot apply: it leaves this server's reply as it is."]


def test_at_the_end_each_untold_lie_is_named():
    bench = Bench("no-ttl", "rotates")
    bench.exchange()
    bench.engine.account.close(bench.engine.lies, other_launches_follow=False)
    assert bench.remarks == ["rotates was never told: nothing that was asked makes it lie."]


@pytest.mark.parametrize("stage", ["page", "call", "called", "notification"])
def test_sys_exit_is_a_crash_at_every_stage(stage):
    bench = Bench(mutant("quits", breaks="ttl-valid", on=stage)(lambda _: sys.exit(0)))
    with pytest.raises(LabError, match=r"quits crashed: SystemExit.*, at line \d+"):
        bench.exchange()
        bench.exchange("tools/call", {"name": "a"}, {"content": []})
        bench.says(method=CHANGED)


@pytest.mark.parametrize("stage", ["call", "called"])
def test_a_refused_call_is_an_error_reply(stage):
    bench = Bench(mutant("no", breaks="stateless", on=stage)(lambda _, wire: wire.refuse("No.")))
    bench.ask("tools/call", {"name": "a"})
    if bench.forwarded:
        bench.says(id=1, result={"content": []})
    assert (bench.last["error"]["message"], len(bench.forwarded)) == ("No.", stage == "called")
    assert [told.after for told in bench.journal.told] == [{"error": "No."}]


def test_the_journal_holds_each_lie_s_own_change():
    bench = Bench("no-ttl", "no-scope", "chatty-stdout", "rotates")
    bench.exchange()
    told = {each.lie: (set(each.before), set(each.after)) for each in bench.journal.told}
    assert told == {
        "no-ttl": ({"tools", "ttlMs", "cacheScope"}, {"tools", "cacheScope"}),
        "no-scope": ({"tools", "cacheScope"}, {"tools"}),
        "chatty-stdout": (set(), {"stdout"}),
    }
    assert bench.journal.methods == ["tools/list"]


def test_lies_that_cancel_out_are_not_told():
    bench = Bench("public-but-personal")
    assert bench.exchange()["result"] == LIST
    assert bench.journal.told == []


@pytest.mark.parametrize(("lists", "launch"), [(1, 0), (2, 0), (1, 1)])
@pytest.mark.parametrize("id", ["no-ttl", "rotates", "restart-order", "unlocks-after-call"])
def test_a_replay_foresees_what_a_run_tells(id, lists, launch):
    honest, lying = Bench(launch=launch), Bench(id, launch=launch)
    for bench in [honest, lying] * lists:
        bench.exchange()
    assert replay(honest.journal, load().resolve([id])).told == lying.journal.told


def test_an_old_client_does_not_silence_a_lie_for_a_new_one():
    bench = Bench("no-ttl")
    bench.exchange("initialize", result={"capabilities": {}})
    assert "ttlMs" in bench.exchange()["result"]
    assert "ttlMs" not in bench.exchange(params=MODERN)["result"]


@pytest.mark.parametrize(("lie", "notices"), [("announces", 1), ("silent-change", 0)])
def test_announces_notifies_an_old_client(lie, notices, tmp_path):
    bench = Bench(lie, change_file=tmp_path / "go")
    hello = bench.exchange("initialize", result={"capabilities": {"tools": {}}})
    assert hello["result"]["capabilities"]["tools"] == {"listChanged": True}
    (tmp_path / "go").touch()
    assert names(bench.exchange()) == "ab"
    assert [json.loads(line)["method"] for line in bench.heard[1:-1]] == [CHANGED] * notices


def test_announces_adds_to_the_server_s_own_subscription(tmp_path):
    bench = Bench("announces", change_file=tmp_path / "go")
    wanted = {"toolsListChanged": True, "promptsListChanged": True}
    meta = {"_meta": {frames.SUBSCRIPTION: 7}}
    bench.ask(frames.LISTEN, {"notifications": wanted}, id=7)
    assert len(bench.forwarded) == 1
    theirs = {**meta, "notifications": {"promptsListChanged": True}}
    bench.says(method=frames.ACKNOWLEDGED, params=theirs)
    assert bench.last["params"]["notifications"] == wanted
    bench.says(method=CHANGED, params=meta)
    (tmp_path / "go").touch()
    bench.relay.check_trigger()
    assert [json.loads(line)["params"] for line in bench.heard[1:]] == [meta, meta]


@pytest.mark.parametrize("cancelled", [False, True])
def test_announces_serves_a_subscription_that_the_server_refuses(cancelled, tmp_path):
    bench = Bench("announces", change_file=tmp_path / "go")
    bench.ask(frames.LISTEN, {"notifications": {"toolsListChanged": True}})
    bench.says(id=1, error={"code": -32601, "message": "Method not found"})
    if cancelled:
        cancel = {"method": "notifications/cancelled", "params": {"requestId": 1}}
        bench.relay.from_client(frames.encode(cancel))
    (tmp_path / "go").touch()
    bench.relay.check_trigger()
    methods = [json.loads(line)["method"] for line in bench.heard]
    assert methods == [frames.ACKNOWLEDGED] + [CHANGED] * (not cancelled)


@pytest.mark.parametrize("twin", ["paged", "empty-cursor"])
def test_a_cursor_works_in_a_new_process(twin):
    walked, params = "", {}
    for _ in range(3):
        bench = Bench(twin)
        reply = bench.exchange(params=params)
        assert json.loads(bench.forwarded[0])["params"] == {}
        walked, params = walked + names(reply), {"cursor": reply["result"].get("nextCursor")}
    assert (walked, params) == ("abc", {"cursor": None})


@pytest.mark.parametrize("twin", ["short-ttl", "counts-down"])
def test_no_twin_promises_more_than_the_server(twin):
    assert Bench(twin).exchange(result=LIST | {"ttlMs": 0})["result"]["ttlMs"] == 0


@pytest.mark.parametrize("id", ["restart-order", "restart-schema", "restart-ttl"])
def test_each_launch_differs_from_the_first_and_from_the_one_before(id):
    first, *later = (json.dumps(Bench(id, launch=n).exchange()) for n in range(13))
    assert first not in later
    assert all(a != b for a, b in zip(later, later[1:], strict=False))
