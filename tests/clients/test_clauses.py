"""The client's clauses and experiments, on a clock that is wound by hand."""

import random
import re
from functools import cache

import pytest

from liarlab.clients.bundled import CLIENTS
from liarlab.clients.contract import ClientContract
from liarlab.clients.experiments import ROUNDS, observe
from liarlab.clients.honest import Honest, Refused, frame_for
from liarlab.clients.in_memory import InMemory, observe_in_memory
from liarlab.clients.server import INTERNAL_ERROR, Listener
from liarlab.clients.stage import GaveUp, Stage
from liarlab.contracts.client.clauses import CLIENT_CLAUSES, judge
from liarlab.contracts.client.observation import READ
from liarlab.contracts.client.remarks import remarks
from liarlab.transports.frames import LISTEN
from tests.helpers import ROOT

NEED_NO_CACHE = ["no-polling", "pages-followed", "cursor-opaque", "bad-cursor-restarts"]
TWINS = [id for id, variant in CLIENTS.items() if not variant.breaks]


def findings(code, world=None, caches=True):
    """One client serves every trial, as it does behind a driver."""
    world = world or InMemory()
    client = code(world)
    return judge(observe(Stage(world.server, world, lambda: client)), caches=caches)


def having(verdict, found):
    return [id for id, each in found.items() if each.state == verdict]


@cache
def matrix():
    return ClientContract().matrix()


def test_the_matrix_is_a_diagonal():
    assert matrix().problems == []
    assert all(matrix().rows["good"].verdicts.values())


@pytest.mark.slow
def test_real_processes_in_real_time_fail_the_same_clauses():
    real = ClientContract(fresh=True).matrix().rows
    assert {id: row.broken for id, row in real.items()} == {
        id: row.broken for id, row in matrix().rows.items()
    }
    assert all(real["good"].verdicts.values())


def test_a_client_with_no_cache_proves_only_what_needs_none():
    found = findings(CLIENTS.combined(["no-cache"]), caches=False)
    assert having("pass", found) == NEED_NO_CACHE
    assert having("fail", found) == []


@pytest.mark.parametrize(
    ("twin", "mutant"),
    [
        *(("lists-only", id) for id in ("ttl-as-seconds", "zero-for-ever", "polls", "one-slot")),
        *(("public-only", id) for id in ("ttl-as-seconds", "polls", "deaf", "first-page-ttl")),
        *(("shares-public", id) for id in ("ttl-as-seconds", "trusts-late-reply", "one-slot")),
        ("fetches-when-told", "trusts-late-reply"),
    ],
)
def test_a_fault_is_found_whatever_else_the_client_does(twin, mutant):
    assert having("fail", findings(CLIENTS.combined([twin, mutant]))) == [CLIENTS[mutant].breaks]


class Stalling(InMemory):
    """A machine that stops for up to five seconds, at random, around any request."""

    def __init__(self, seed):
        super().__init__()
        self.random = random.Random(seed)

    def stall(self):
        self._time += self.random.choice([0, 0, 0, 30, 450, 950, 5000])

    def wait(self, ms):
        super().wait(ms)
        self.stall()

    def send(self, request):
        self.stall()
        result = super().send(request)
        self.stall()
        return result


@pytest.mark.slow
@pytest.mark.parametrize("id", ["good", *TWINS])
def test_a_slow_machine_convicts_no_honest_client(id):
    for seed in range(10):
        found = findings(
            CLIENTS.combined([id]), Stalling(seed), CLIENTS.combined([id]).claims_to_cache
        )
        assert having("fail", found) == [], seed


class StallsAtFirst(InMemory):
    """Loses two seconds in each of its first waits, which are those of the expiry trials."""

    def __init__(self, stalled_waits):
        super().__init__()
        self.left = stalled_waits

    def wait(self, ms):
        self.left -= 1
        super().wait(ms + 2000 * (self.left >= 0))


@pytest.mark.parametrize(("stalled_waits", "verdict"), [(6, "fail"), (1000, "unproven")])
def test_a_slow_machine_acquits_no_client_that_renews_on_use(stalled_waits, verdict):
    found = findings(CLIENTS.combined(["renews-on-use"]), StallsAtFirst(stalled_waits))
    assert found["stale-refetched"].state == verdict


@pytest.mark.parametrize("ids", [["one-slot"], ["public-only", "shares-public"]], ids="+".join)
def test_what_one_trial_leaves_in_a_shared_cache_makes_no_verdict_depend_on_speed(ids):
    class Steady(Stalling):
        def stall(self):
            self._time += 150

    fast, slow = (findings(CLIENTS.combined(ids), world) for world in (InMemory(), Steady(0)))
    assert having("pass", fast) == having("pass", slow)
    assert "page-expires-alone" in having("pass", fast)


class HearsReads(Honest):
    """Listens to each URI that it reads, and takes two seconds to act on any notification."""

    def read(self, token, uri):
        def deliver(notification):
            if notification["method"] == "notifications/resources/updated":
                self.connection.later(2000, lambda: self.on_update(uri))

        params = {"notifications": {"resourceSubscriptions": [uri]}}
        request = frame_for({"method": LISTEN, "params": params})
        self.connection.server.listen(Listener(token, request, deliver))
        return super().read(token, uri)

    def on_change(self, token):
        self.connection.later(2000, self.forget)

    def on_update(self, uri):
        self.entries = {key: entry for key, entry in self.entries.items() if uri not in key}


def test_the_longest_audit_waits_less_than_ten_seconds():
    class Slowest(CLIENTS["public-only"].edits, HearsReads):
        pass

    world = InMemory()
    found = findings(Slowest, world)
    assert having("pass", found) == list(CLIENT_CLAUSES)
    assert READ in found["notification-invalidates"].evidence
    assert 8000 < world.now() <= 10_000


class DeafToReads(HearsReads):
    def on_update(self, uri):
        pass


class PublicListsForEver(Honest):
    def ttl(self, result):
        public_list = "tools" in result and result["cacheScope"] == "public"
        return super().ttl(result) * (1000 if public_list else 1)


class IgnoresTheQuery(Honest):
    def key(self, request):
        return tuple(str(part).split("?")[0] for part in super().key(request))


class EmptyCursorIsPageOne(Honest):
    def key(self, request):
        return tuple(part or "" for part in super().key(request))


class KeyedByTokenPrefix(Honest):
    def key(self, request):
        return super().key(request | {"token": request["token"][:16]})


class KeepsAnsweredForms(Honest):
    def is_retry(self, request):
        return "requestState" in request["params"]


class TrimsCursors(Honest):
    def get(self, request):
        return super().get(request | {"params": {k: trim(v) for k, v in request["params"].items()}})


def trim(value):
    return value.strip() if isinstance(value, str) else value


class NeverSendsAnEmptyCursor(Honest):
    def get(self, request):
        return super().get(request | {"params": {k: v for k, v in request["params"].items() if v}})


class DropsOnlyPageOne(Honest):
    def on_bad_cursor(self):
        self.entries = {key: entry for key, entry in self.entries.items() if key[-1] is not None}


class HidesTheRefusal(Honest):
    def get(self, request):
        try:
            return super().get(request)
        except Refused:
            if "cursor" not in request["params"]:
                raise
            return {"tools": []}


class RepeatsTheError(Honest):
    """As one that stores the pending request does."""

    def fetch(self, request):
        errors = vars(self).setdefault("errors", {})
        if self.key(request) in errors:
            raise errors[self.key(request)]
        try:
            return super().fetch(request)
        except Refused as error:
            if error.code == INTERNAL_ERROR:
                errors[self.key(request)] = error
            raise


class HandsOverToolsForPrompts(CLIENTS["ignores-method"].edits):
    def get(self, request):
        result = super().get(request)
        return {"prompts": result.get("tools", ())} | result


class ListensAndLivesOnIt(Honest):
    """Ignores the TTL of a list, so only a notification makes it fetch. Then it loses the race."""

    def fetch(self, request):
        result = super().fetch(request)
        entry = self.entries[self.key(request)]
        entry.changes, entry.lifetime = self.changes, entry.lifetime or 1e9 * bool(self.changes)
        return result


@pytest.mark.parametrize(
    ("code", "clause"),
    [
        (DeafToReads, "notification-invalidates"),
        (PublicListsForEver, "stale-refetched"),
        (IgnoresTheQuery, "keyed-by-request"),
        (EmptyCursorIsPageOne, "keyed-by-request"),
        (KeyedByTokenPrefix, "private-not-shared"),
        (KeepsAnsweredForms, "retry-not-cached"),
        (TrimsCursors, "cursor-opaque"),
        (NeverSendsAnEmptyCursor, "cursor-opaque"),
        (RepeatsTheError, "error-not-cached"),
        (HandsOverToolsForPrompts, "keyed-by-method"),
        (DropsOnlyPageOne, "bad-cursor-restarts"),
        (HidesTheRefusal, "bad-cursor-restarts"),
    ],
)
def test_a_fault_that_no_bundled_mutant_has(code, clause):
    assert having("fail", findings(code)) == [clause]


def test_a_client_that_fetches_only_when_told_is_still_raced():
    found = findings(ListensAndLivesOnIt)["notification-invalidates"]
    assert found.state == "fail" and "overtaken" in found.evidence


def test_the_evidence_tells_a_client_that_fetched_from_one_that_did_not():
    said = {
        id: findings(CLIENTS.combined([id]))["stale-refetched"].evidence
        for id in ("uses-the-old", "ttl-as-seconds")
    }
    assert "it fetched a new" in said["uses-the-old"]
    assert "it did not fetch a new" in said["ttl-as-seconds"]


def test_a_client_that_does_not_page_breaks_no_must():
    broken = matrix().rows["first-page-only"].broken
    assert [CLIENT_CLAUSES[id].rule for id in broken] == ["SHOULD"]


def test_errors_prove_nothing():
    class FailsAfterOneAsk(Honest):
        def __call__(self, token, method, uri):
            if token in self.tokens:
                raise GaveUp("timed out")
            return super().__call__(token, method, uri)

    found = findings(FailsAfterOneAsk)
    assert having("fail", found) == []
    assert set(having("pass", found)) <= set(NEED_NO_CACHE)


class CannotRead(Honest):
    def read(self, token, uri):
        raise GaveUp("reads are off")


@pytest.mark.parametrize(
    ("code", "words"),
    [
        (Honest, []),
        (CLIENTS["refuses-malformed"].edits, []),
        (CLIENTS["no-cache"].edits, ["reuse a result of tools/list or resources/read."]),
        (CLIENTS["never-listens"].edits, ["no subscriptions/listen"]),
        (CannotRead, ["reads are off", "reuse a result of resources/read."]),
    ],
)
def test_the_closing_lines_say_why_less_was_proved(code, words):
    notes = remarks(observe_in_memory(code))
    assert all(word in note for word, note in zip(words, notes, strict=True))


def test_the_progress_bar_has_a_step_for_each_round():
    world, steps = InMemory(), []
    observe(Stage(world.server, world, lambda: Honest(world), steps.append))
    assert len(steps) == ROUNDS


def test_the_manual_has_each_clause_with_its_rule_and_its_mutants_and_each_twin():
    page = (ROOT / "docs" / "clients.md").read_text(encoding="utf-8")
    assert re.findall(r"(?m)^\| `(\S+)` \| (MUST|SHOULD|PRACTICE) \| .* \| (.*) \|$", page) == [
        (id, clause.rule, ", ".join(f"`{m.id}`" for m in CLIENTS.values() if m.breaks == id))
        for id, clause in CLIENT_CLAUSES.items()
    ]
    assert all(f"`{id}`" in page for id in TWINS)
