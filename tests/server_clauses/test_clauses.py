"""Each clause's three verdicts, and the words and frames that go with them."""

from dataclasses import FrozenInstanceError

import pytest

from liarlab import LabError
from liarlab.contracts.server.clause import Advertised
from liarlab.contracts.server.clauses import CLAUSES, ONE_LIST
from liarlab.contracts.server.observation import Call, Change, Subscription, Walk
from liarlab.probe.inputs import FLAGS
from liarlab.transports.frames import ACKNOWLEDGED, Notification
from liarlab.transports.listings import PROMPTS, READ, RESOURCES, TEMPLATES, TOOLS
from tests.server_clauses.observations import (
    ABC,
    LOOP,
    REFUSED,
    copied,
    finding,
    holding,
    one,
    page,
    pages,
    readable,
    said,
    seen,
)

WORKED = {"result": {"content": []}}


def tool(name="a", **fields):
    return {"name": name, **fields}


def restarted(*walks, **rest):
    return seen(restarts=walks, **rest)


def called(reply=WORKED, after="abc", **rest):
    """Whatever differs does so again on a fresh connection."""
    rest = {"bare": one(), "call": Call("a", reply, one(after), one(after)), **rest}
    return seen(**{"bare_again": rest["bare"], **rest})


def triggered(*after, before=None, **rest):
    return seen(change=Change(before or one(), after), **rest)


def listening(*heard, since=0, until=None, refusal=None, method=TOOLS.notification, earlier=()):
    """The catalog changes between a list at 10 s and a list at 12 s."""
    return seen(
        one(at=10),
        one("ab", at=12),
        announces=True,
        subscriptions=(
            *earlier,
            Subscription(1, copied(TOOLS.notification), since, until, refusal),
        ),
        notifications=tuple(Notification(copied(method), 1, at) for at in heard),
    )


def hearing(*notifications):
    """Subscription 1 asked for tools, and 2 for prompts."""
    return seen(
        subscriptions=(Subscription(1, TOOLS.notification), Subscription(2, PROMPTS.notification)),
        notifications=tuple(
            Notification(copied(method), id, 0, *rest) for method, id, *rest in notifications
        ),
    )


def slow(tools, sent, received):
    return Walk("list", (page(tools),), sent, received)


TWICE = pages(page("ab"), page("bc"))
XY, YX = tool(x=1, y=2), tool(y=2, x=1)

ACK, CHANGED = (ACKNOWLEDGED, 1), (TOOLS.notification, 1)
DENIED = pages(end="refused", error="HTTP 403", denied=True)

CASES = {
    "list-readable": [
        (seen(readable()), "pass: Every page has the fields"),
        (seen(readable(tools=[], unknown=1, nextCursor="")), "pass"),
        (seen(readable(resultType=...), protocol="2025-11-25"), "pass"),
        (seen(readable(resultType=...), protocol="2099-01-01"), "pass"),
        (seen(readable(), other=REFUSED, bare=REFUSED), "pass"),
        (seen(REFUSED), "fail: It refuses tools/list."),
        (seen(readable(), restarts=(REFUSED,)), "fail: It refuses tools/list."),
        (seen(readable(resultType=...)), "fail: resultType is missing."),
        (seen(readable(resultType="partial")), 'fail: resultType is "partial".'),
        *((seen(readable(nextCursor=x)), "fail: nextCursor is") for x in (None, 2, False)),
        (seen(pages({"resultType": "complete"})), "fail: There is no array `tools`."),
        (seen(pages({"resultType": "complete", "tools": None})), "fail: There is no array"),
        (seen(readable(tools=[{"name": 5}])), "fail: Tool 1 needs name, as a string."),
        (seen(readable(), other=readable(tools="a")), "fail: Tool 1 needs inputSchema"),
        (seen(readable(tools=[tool(inputSchema={})])), "fail: Tool 1 needs an inputSchema whose"),
        (seen(REFUSED, declared=False), "unproven: tools/list was refused"),
        (seen(DENIED), "unproven: tools/list was refused"),
        (seen(pages(end="refused"), other=pages(end="refused")), "fail: It refuses tools/list."),
        (seen(pages(end="refused", listing=PROMPTS)), "fail: It refuses prompts/list."),
        (seen(pages(end="refused", listing=READ)), "unproven: resources/read was refused"),
        (seen(holding(PROMPTS, {"name": "a", "arguments": [{"name": "x"}]})), "pass"),
        (
            seen(holding(PROMPTS, {"name": "a", "arguments": [{"name": "x"}, {}]})),
            "fail: Prompt 1 needs a name for each argument.",
        ),
        (seen(holding(RESOURCES, {"uri": "a:", "name": "a", "arguments": [{}]})), "pass"),
        (seen(holding(RESOURCES, {"name": "a"})), "fail: Resource 1 needs uri"),
        (seen(holding(TEMPLATES, {"uriTemplate": "a:{x}", "name": "a"})), "pass"),
        (seen(holding(TEMPLATES, {"uri": "a:", "name": "a"})), "fail: Template 1 needs uriT"),
        (seen(holding(READ, {"uri": "a:", "text": "", "arguments": [{}]})), "pass"),
        (seen(holding(READ, {"uri": "a:", "blob": ""})), "pass"),
        (seen(holding(READ, {"uri": "a:", "text": 5})), "fail: Content 1 needs text or blob"),
    ],
    "ttl-present": [
        (seen(), "pass: Every page has ttlMs."),
        (seen(one(ttlMs=None)), "pass"),
        (seen(one(ttlMs=...)), "fail: ttlMs is missing."),
        (seen(one(), pages(page(), page(ttlMs=...))), "fail"),
        (seen(REFUSED), 'unproven: tools/list was refused (list): {"code": -1}.'),
    ],
    "ttl-valid": [
        (seen(pages(page(ttlMs=7), page(ttlMs=8))), "pass: ttlMs is 7."),
        *((seen(one(ttlMs=ttl)), "pass") for ttl in (0, 60000.0, 10**400)),
        *((seen(one(ttlMs=ttl)), "fail") for ttl in (-1, 1.5, True, None, [], float("inf"))),
        (seen(one(), one(ttlMs="5")), 'fail: ttlMs is "5".'),
        (restarted(one(ttlMs=-1)), "fail"),
        (triggered(one("ab", ttlMs=-1)), "fail"),
        (seen(other=one(ttlMs=-1)), "fail"),
        (seen(one(ttlMs=...)), "unproven: It rests on ttl-present."),
    ],
    "ttl-positive": [
        (seen(one(ttlMs=1)), "pass"),
        (seen(one(ttlMs=0)), "fail"),
        (seen(one(ttlMs=-5)), "unproven: It rests on ttl-valid."),
        (seen(one(ttlMs=...)), "unproven: It rests on ttl-present."),
    ],
    "scope-present": [
        (seen(one(ttlMs=...)), "pass"),
        (seen(one(cacheScope=...)), "fail: cacheScope is missing."),
    ],
    "scope-valid": [
        (seen(one(cacheScope="private")), "pass"),
        *((seen(one(cacheScope=scope)), "fail") for scope in ("", "Public", None, ["public"])),
        (seen(one(cacheScope=...)), "unproven"),
    ],
    "scope-public": [
        (seen(pages(page(), page(cacheScope="private"))), "pass"),
        (seen(one(cacheScope="private")), "fail"),
        (seen(one(cacheScope="Public")), "unproven"),
    ],
    "catalog-names": [
        (seen(one("cbaa")), "pass: The list has the 3 advertised names."),
        (seen(one("ab")), "fail: Against the advertised catalog, missing: c."),
        (seen(one("abd")), "fail: Against the advertised catalog, missing: c; extra: d."),
        *(
            (seen(pages(page(), end=end)), "unproven: The walk never reached its end")
            for end in ("loop", "limit", "refused")
        ),
        (seen(REFUSED, REFUSED, declared=False), "fail: It refuses tools/list."),
        (restarted(one("ab")), "fail: Against the advertised catalog, missing: c."),
        (seen(REFUSED, one()), "unproven"),
        (seen(one([{"name": 5}])), "unproven: `tools` is not an array of named tools"),
    ],
    "catalog-order": [
        (seen(one("xacya")), "pass: In order: a, c."),
        (seen(one("acb")), "fail: Out of order: place 2 holds c, not b."),
        (seen(one("ba")), "fail: Out of order: place 1 holds b, not a."),
        (seen(other=one("cba")), "fail: Out of order: place 1 holds c, not a."),
        # An order that moves by itself is another clause's fault.
        (seen(one(), one("cba")), "pass"),
        (restarted(one("bac")), "pass"),
        (seen(one("bc"), one("acb")), "pass"),
        (seen(one("ax")), "unproven: Fewer than two tools"),
        (seen(one("")), "unproven"),
    ],
    "names-unique": [
        (seen(one("ab")), "pass: 2 names, each once."),
        (seen(one("abab"), one()), "fail: Listed twice: a, b."),
        (seen(one("aaab")), "fail: Listed twice: a."),
        (seen(TWICE, TWICE, one()), "fail: Listed twice: b."),
        (seen(TWICE, one(), one()), "unproven: A name came twice across pages"),
        (seen(one("a")), "unproven"),
    ],
    "order-repeatable": [
        (seen(one(), one(), one("ba"), one("dcba"), one(), one()), "pass: 4 lists agree in order."),
        (seen(), "pass: 2 lists agree in order."),
        (seen(one(), one(), one("acb")), "fail: The order moved: place 2 holds c, not b."),
        (seen(one("cba"), one()), "fail: The order moved: place 1 holds a, not c."),
        (
            seen(one(["get", "put", "ask"]), one(["get", "ask", "put"])),
            "fail: The order moved: place 2 holds ask, not put.",
        ),
        (seen(one(), one("ba")), "unproven: No two lists had the same set"),
        (seen(one(), pages(page("cba"), end="loop")), "unproven"),
        (seen(one("a"), one("a")), "unproven"),
    ],
    "order-survives-restart": [
        (restarted(one()), "pass: 2 processes agree in order."),
        (restarted(one(), one("cba")), "fail"),
        (seen(), "unproven: A server behind a URL cannot be restarted"),
        (seen(one(), one("cba"), restarts=(one("cba"),)), "unproven: It rests on order-repeatable"),
    ],
    "stamps-survive-restart": [
        (restarted(pages(page(), page(ttlMs=5))), "pass: 2 processes carry the same stamps."),
        (restarted(one(), one()), "pass: 3 processes"),
        (restarted(one(), one(ttlMs=5)), "fail"),
        (restarted(one(cacheScope="private")), "fail"),
        (seen(one(cacheScope=...), restarts=(one(),)), "unproven: It rests on scope-present."),
        (restarted(REFUSED), "unproven"),
    ],
    "definitions-survive-restart": [
        (restarted(one("cbad")), "pass: 2 processes send the same definitions."),
        (restarted(one(), one()), "pass: 3 processes"),
        (restarted(one([tool(x=1)])), "fail: It differs between processes, at a.x."),
        (seen(one([tool(x=1)]), restarts=(one([tool(x=2)]),)), "fail: It differs"),
        (seen(one([tool(x=2)]), restarts=(one([tool(x=1)]),)), "fail: It differs"),
        (
            seen(one([XY]), one([YX]), one("b"), restarts=(one([YX]),)),
            "fail: Only key order moved between processes, at the keys of a.",
        ),
        (
            seen(one([tool(s=YX)]), restarts=(one([tool(s=XY)]),)),
            "fail: Only key order moved between processes, at the keys of a.s.",
        ),
        (
            seen(one([tool(s=XY, t=1)]), restarts=(one([tool(s=YX, t=2)]),)),
            "fail: It differs between processes, at a.t.",
        ),
        *(
            (
                seen(one([tool(n=1)]), one([tool(n=n)]), restarts=(one([tool(n=3)]),)),
                "unproven: a changes within one process.",
            )
            for n in (0, 2)
        ),
        (
            seen(
                one(),
                one([tool(n=1), tool("b", n=1)]),
                restarts=(one([tool(n=2), tool("b", n=2)]),),
            ),
            "unproven: a changes within one process.",
        ),
        (restarted(one("xy")), "unproven: The processes have no tool in common."),
    ],
    "stateless": [
        (called(after="cba"), "pass: The same set without server/discover, and after calling a."),
        (seen(one(), one(), one(), bare=one(), call=Call("a", WORKED, one())), "pass"),
        (called(restarts=(one("cba"),)), "pass"),
        (called(after="abcd"), "fail: Calling a changed the set (extra: d)."),
        (called(bare=REFUSED), "fail: It lists only after server/discover."),
        (called(bare=one("ab")), "fail: Without server/discover the set differs (missing: c)."),
        *(
            (called(bare=one("ab"), restarts=(one(tools),)), "unproven: No two processes agree")
            for tools in ("ab", "abcd")
        ),
        *(
            (called(bare=odd, bare_again=again), "unproven: The list differed once")
            for odd in (REFUSED, one("ab"))
            for again in (None, one())
        ),
        (called(call=Call("a", WORKED, one("ab"), one())), "unproven: The list differed once"),
        (called(bare=None), "unproven: No two processes agree"),
        *(
            (seen(*lists, bare=one("a")), "unproven: The set of tools moves")
            for lists in ([one()], [one(), one("ab")], [one(), one("abcd")])
        ),
        (called(call=None), "unproven: It lists the same set without server/discover, but no tool"),
        *(
            (called(reply), "unproven: It lists the same set without server/discover, but a did")
            for reply in (
                {"error": {}},
                {"result": {"isError": True}},
                {"result": {"inputRequests": {"q": {}}}},
                {"result": {"resultType": "input_required", "requestState": "s"}},
            )
        ),
    ],
    "pages-end": [
        (seen(TWICE, REFUSED), "pass: The walk ended after 2 pages."),
        (seen(LOOP), "fail: A cursor came back"),
        (seen(pages(page(), end="limit")), "fail: There is still a cursor after 1 pages."),
        (seen(*[pages(page(), end="refused")] * 2), "fail: It refuses its own cursor."),
        (seen(pages(page(), end="refused"), one()), "unproven: A cursor was refused"),
        (seen(REFUSED), "unproven"),
    ],
    "scope-same-on-pages": [
        (seen(TWICE), "pass: All 2 pages say public."),
        (seen(pages(page(), page(), page(cacheScope="public"))), "pass: All 3 pages"),
        (seen(pages(page(), page(), page(cacheScope="private"))), "fail: Page 3 has another"),
        (seen(pages(page(cacheScope="private"), page())), "fail: Page 2 has another"),
        (seen(), "unproven: The list came in one page."),
        (seen(other=REFUSED), "unproven: The list came in one page."),
        (seen(TWICE, other=pages(*[page(cacheScope="private")] * 3)), "pass: All 2 pages say pub"),
    ],
    "stdout-clean": [
        (seen(), "pass"),
        (seen(noise=("",)), "fail"),
        (seen(stdio=False), "unproven: Over HTTP"),
    ],
    "ttl-kept": [
        (
            triggered(one(at=0.5, ttlMs=500), one("ab", at=1)),
            "pass: After the trigger, the list held",
        ),
        (
            triggered(one("ab", at=0.999)),
            "fail: It changed inside a TTL of 1000 ms (missing: c).",
        ),
        (seen(one(), one([tool(x=1), "b", "c"])), "fail: It changed inside a TTL of 1000 ms (a.x"),
        (seen(one([tool(x=2)]), one([tool(x=1)])), "fail: It changed inside a TTL of 1000 ms (a.x"),
        (seen(one([tool(x=1)]), one([tool(x=2)])), "fail: It changed inside a TTL of 1000 ms (a.x"),
        (seen(one("a"), one([tool(x=1), "a"])), "fail: It changed inside a TTL of 1000 ms (a rep"),
        # The last list from before the change renewed the promise.
        (triggered(one(at=0.9), one("ab", at=1.5)), "fail"),
        # Each page has its own TTL.
        (seen(pages(page("a"), page("b", ttlMs=0)), pages(page("x"), page("b"))), "fail"),
        (seen(pages(page("a"), page("b", ttlMs=0)), pages(page("a"), page("x"))), "unproven"),
        # Only the first list is still fresh.
        (seen(one(ttlMs=9000), one(at=1), one("ab", at=5)), "fail"),
        # A slow machine: the first reply came late, and the second was asked for early.
        (seen(slow("abc", 0, 0.8), slow("ab", 0.9, 1.1)), "unproven"),
        (
            seen(one([XY, "b"]), one(["b", YX])),
            "unproven: Declared, not falsified: no change was t",
        ),
        (seen(one(ttlMs=1)), "unproven: Declared"),
        (
            triggered(one(at=0.5), one(at=2)),
            "unproven: Declared, not falsified: no change was seen",
        ),
        (triggered(one("ab", at=1)), "unproven: The TTL ran out before the first look."),
        (triggered(one("ab", at=2)), "unproven: The TTL ran out before the first look."),
        (triggered(LOOP, one("ab", at=1)), "unproven: The TTL ran out"),
        (seen(one(ttlMs=0), one("ab")), "unproven: ttlMs is 0, which is valid"),
        (seen(one(), one("ab"), announces=True), "unproven: The server declares that it ann"),
    ],
    "change-announced": [
        *((listening(at), "pass: It changed, and the listener") for at in (10, 11, 13)),
        (listening(11, since=10), "pass"),
        *((listening(at), "fail") for at in (9.9, 13.1)),
        (listening(), "fail: It changed (missing: c), and no notification came."),
        (
            listening(since=None, refusal={"code": -32601}),
            'unproven: It changed while no listener was open. The server said: {"code": -32601}',
        ),
        (listening(11, method=PROMPTS.notification), "fail"),
        (listening(11, method="notifications/unknown"), "fail"),
        *(
            (listening(since=11, earlier=[Subscription(2, other, 0)]), "unproven")
            for other in (PROMPTS.notification, "notifications/unknown")
        ),
        (
            listening(since=None, refusal="No.", earlier=[Subscription(2, TOOLS.notification)]),
            'unproven: It changed while no listener was open. The server said: "No."',
        ),
        (
            seen(one(), one("ab"), announces=True),
            "unproven: It changed while no listener was open.",
        ),
        (listening(since=11), "unproven: It changed while no listener was open."),
        (listening(until=12.5), "unproven: It changed while no listener was open."),
        (seen(announces=True), "unproven: Declared, not falsified"),
        (seen(one(), one("ab")), "unproven: The server does not declare listChanged."),
    ],
    "listen-in-order": [
        (hearing(ACK, CHANGED), "pass: Acknowledged first, then 1 notification"),
        (hearing(("notifications/message", None), ACK, CHANGED), "pass"),
        (hearing(CHANGED, ACK), "fail: notifications/tools/list_changed came before the ack"),
        (hearing((ACKNOWLEDGED, 2), CHANGED), "fail: notifications/tools/list_changed came before"),
        *(
            (
                hearing(ACK, (TOOLS.notification, *ids)),
                "fail: notifications/tools/list_changed does",
            )
            for ids in ([None], ["1"], [7], [1, 2])
        ),
        (hearing(ACK, (PROMPTS.notification, 1)), "fail: notifications/prompts/list_changed is of"),
        (hearing((ACKNOWLEDGED, 2), (PROMPTS.notification, 2)), "pass"),
        (hearing((PROMPTS.notification, 2)), "fail: notifications/prompts/list_changed came bef"),
        (hearing(ACK), "unproven: No notification came."),
        (seen(), "unproven: The server does not declare listChanged."),
    ],
    "public-is-shared": [
        (seen(other=one("cba", cacheScope="public")), "pass"),
        (seen(other=one("abcd")), "fail: Both lists say public, yet they differ (extra: d)."),
        (seen(other=one([tool(x=1), "b", "c"])), "fail"),
        (seen(), "unproven: There was no second caller."),
        (seen(other=one("ab", cacheScope="private")), "unproven: A list is not stamped public"),
        (seen(other=one("ab", cacheScope="shared")), "unproven: It rests on scope-valid."),
        (seen(one(cacheScope="private"), other=one("ab")), "unproven"),
        (restarted(one("ab"), other=one("ab")), "unproven: One caller's own lists disagree."),
        (seen(one(), one("ab"), other=one("ab")), "unproven: One caller's own lists disagree."),
    ],
    "other-catalog": [
        (seen(other=one("ba")), "pass: The second caller gets the 2 names advertised."),
        (seen(other=one()), "fail: Against the second caller's catalog, extra: c."),
        (seen(other=one("a")), "fail: Against the second caller's catalog, missing: b."),
        (seen(other=REFUSED), "unproven"),
        (seen(), "unproven: There was no second caller."),
    ],
}


@pytest.mark.parametrize(
    ("clause", "observation", "start"),
    [
        pytest.param(clause, *case, id=f"{clause}-{number}")
        for clause, cases in CASES.items()
        for number, case in enumerate(cases)
    ],
)
def test_verdict(clause, observation, start):
    assert said(clause, observation).startswith(start)
    found = finding(clause, observation)
    assert bool(found.frames) == (found.state == "fail")
    assert bool(found.not_proved) == (found.state != "fail")


def test_the_cases_cover_every_clause():
    assert sorted(CASES) == sorted(CLAUSES)
    assert list(CASES)[:10] == ONE_LIST


def test_the_advertised_order_need_not_be_alphabetical():
    backwards = Advertised(("c", "b", "a"), ABC.house)
    assert finding("catalog-order", seen(), backwards).state == "fail"


def test_the_protocol_is_compared_by_value():
    assert finding("ttl-present", seen(protocol="2026-07-28")).state == "pass"
    assert finding("ttl-present", seen(protocol="2099-01-01")).state == "unproven"


def test_a_legacy_server_owes_no_stamps_and_no_statelessness():
    findings = CLAUSES.judge(CLAUSES, seen(protocol="2025-11-25"), Advertised())
    excused = [id for id, found in findings.items() if "legacy" in found.evidence]
    assert excused == [id for id in CLAUSES if CLAUSES[id].modern]  # `lie` reads this flag
    assert excused == [
        *("ttl-present", "ttl-valid", "ttl-positive", "scope-present", "scope-valid"),
        *("scope-public", "stamps-survive-restart", "scope-same-on-pages", "stateless"),
        *("ttl-kept", "listen-in-order", "public-is-shared"),
    ]


@pytest.mark.parametrize("protocol", ["2025-11-25", "2099-01-01"])
def test_only_the_known_revision_can_be_cacheable(protocol):
    findings = CLAUSES.judge(CLAUSES, seen(protocol=protocol), ABC)
    failed = [id for id, found in findings.items() if "sends no stamps" in found.evidence]
    assert failed == ["ttl-positive", "scope-public", "stamps-survive-restart"]
    assert {findings[id].state for id in failed} == {"fail"}


@pytest.mark.parametrize(
    ("protocol", "verdict"),
    [("2025-11-25", "unproven"), ("2026-07-28", "fail"), ("2099-01-01", "unproven")],
)
def test_order_is_owed_only_in_the_2026_revision(protocol, verdict):
    assert finding("order-repeatable", seen(one(), one("cba"), protocol=protocol)).state == verdict


@pytest.mark.parametrize(
    ("clause", "observation", "option"),
    [
        ("catalog-names", seen(), "--tools"),
        ("catalog-order", seen(), "--tools"),
        ("ttl-positive", seen(), "--cacheable"),
        ("scope-public", seen(), "--cacheable"),
        ("stamps-survive-restart", seen(), "--cacheable"),
        ("stateless", called(call=None), "--call"),
        ("ttl-kept", seen(), "--change"),
        ("other-catalog", seen(), "--other-tools"),
        ("public-is-shared", seen(), "--other-env"),
        ("public-is-shared", seen(stdio=False), "--other-header"),
    ],
)
def test_unproven_names_the_option_that_would_prove_it(clause, observation, option):
    assert option in finding(clause, observation, Advertised()).not_proved.format_map(FLAGS)


@pytest.mark.parametrize(
    ("clause", "observation", "frames"),
    [
        (
            "ttl-present",
            seen(pages(page(), page(ttlMs=..., _meta={"big": 1}))),
            [("list, page 2", {"tools": "…", "cacheScope": "public", "_meta": "…"})],
        ),
        (
            "scope-public",
            seen(pages({"cacheScope": "private"}, {"cacheScope": "public"})),
            [("list, page 1", {"cacheScope": "private"})],
        ),
        (
            "scope-same-on-pages",
            seen(pages(*[{"cacheScope": "public"}] * 2, {"cacheScope": "private"})),
            [
                ("list, page 1", {"cacheScope": "public"}),
                ("list, page 3", {"cacheScope": "private"}),
            ],
        ),
        (
            "pages-end",
            seen(pages({"nextCursor": "1"}, {"nextCursor": "2"}, {"nextCursor": "3"}, end="loop")),
            [("list, page 3", {"nextCursor": "3"})],
        ),
        (
            "definitions-survive-restart",
            seen(one([tool(s={"r": [1, 2]})]), restarts=(one([tool(s={"r": [2, 1]})], label="B"),)),
            [("list", {"a.s.r": [1, 2]}), ("B", {"a.s.r": [2, 1]})],
        ),
        (
            "definitions-survive-restart",
            seen(one([tool(s={})]), restarts=(one([tool()], label="B"),)),
            [("list", {"a.s": {}}), ("B", {"a.s": "(absent)"})],
        ),
        (
            "stdout-clean",
            seen(noise=("1", "1", "2", "3", "4")),
            [("stdout", "1"), ("stdout", "2"), ("stdout", "3")],
        ),
    ],
)
def test_the_frames_that_convict(clause, observation, frames):
    assert list(finding(clause, observation).frames) == frames


def test_an_unknown_clause_lists_the_known_ones():
    with pytest.raises(LabError, match="no clause 'ttl'.*ttl-present"):
        CLAUSES.judge(["ttl-present", "ttl", "zzz"], seen(), ABC)


def test_a_clause_on_the_wrong_method_lists_its_own_ids():
    with pytest.raises(LabError) as refusal:
        CLAUSES.select(["stateless@prompts", "zzz"])
    assert str(refusal.value).endswith("The ids of stateless are: stateless.")


def test_a_view_cannot_rewrite_a_verdict_or_a_rule():
    with pytest.raises(FrozenInstanceError):
        finding("ttl-present", seen()).state = "fail"
    with pytest.raises(FrozenInstanceError):
        CLAUSES["ttl-positive"].rule = "MUST"
    with pytest.raises(FrozenInstanceError):
        ABC.tools = ()
