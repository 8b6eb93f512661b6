"""Seeded properties: no JSON value breaks a clause, and no mix of mutants breaks the liar."""

from hypothesis import given, settings
from hypothesis import strategies as st

import liarlab as lab
from liarlab.bundled.judge import judge_bundled
from liarlab.bundled.role import Role
from liarlab.contracts.server.clauses import CLAUSES
from liarlab.contracts.server.observation import Call, Change, Observation, Subscription, Walk
from liarlab.contracts.server.remarks import remarks
from liarlab.liar.library import load
from liarlab.probe.inputs import FLAGS
from liarlab.report.report import report
from liarlab.transports.frames import Notification
from liarlab.transports.listings import TOOLS
from tests.server_clauses.observations import ABC

SEEDED = settings(derandomize=True, database=None, deadline=None)
TEXT = st.text('a0 {<"\\\n\x00\x1b\x85\u202e\ud800é😀', max_size=4)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.just(10**400) | st.floats() | TEXT,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(TEXT, inner, max_size=2),
    max_leaves=3,
)
ABSENT = object()
PAGE_FIELDS = ["resultType", "tools", "ttlMs", "cacheScope", "nextCursor", "_meta"]
FIELDS = [*PAGE_FIELDS, "tool", "name", "inputSchema", "reply", "error"]
PLACES = ["first", "second", "restart", "bare", "call", "other", "before", "after"]


@settings(SEEDED, max_examples=200)
@given(
    st.dictionaries(st.sampled_from(FIELDS), JSON | st.just(ABSENT), min_size=1, max_size=2),
    st.sets(st.sampled_from(PLACES), min_size=1),
    st.sampled_from(["end", "end", "loop", "limit", "refused"]),
    st.booleans(),
)
def test_no_clause_raises_on_any_json_value_in_any_field(odd, places, end, announces):
    """The rest of the observation is sound, so that the odd value gets past the first guards."""

    def walk(place):
        here = odd if place in places else {}

        def fill(**fields):
            return {k: v for k in fields if (v := here.get(k, fields[k])) is not ABSENT}

        tools = [*fill(tool=fill(name="a", inputSchema={"type": "object"})).values(), {"name": "b"}]
        page = fill(tools=tools, ttlMs=1000, cacheScope="public", nextCursor="", _meta={})
        page |= fill(resultType="complete")
        rest = fill(tools=[{"name": "c"}], ttlMs=1000, cacheScope="public")
        return Walk(place, (page, rest), 0, 0, end if here else "end", value("error"))

    def value(field):
        return None if odd.get(field) is ABSENT else odd.get(field)

    seen = Observation(
        (walk("first"), walk("second")),
        announces=announces,
        restarts=(walk("restart"),),
        bare=walk("bare"),
        call=Call("a", {"result": value("reply")}, walk("call")),
        other=walk("other"),
        change=Change(walk("before"), (walk("after"),)),
        subscriptions=(Subscription(1, TOOLS.notification, answer=value("error")),),
        notifications=(Notification(TOOLS.notification, value("_meta"), 0),),
    )
    shown = report(
        seen.protocol, CLAUSES, CLAUSES.judge(CLAUSES, seen, ABC), remarks(seen), inputs=FLAGS
    )
    assert set(shown.verdicts.values()) <= {"pass", "fail", "unproven"}
    assert shown.to_text(verbose=True).replace("\n", "").isprintable()
    assert shown._repr_html_().encode()


@settings(SEEDED, max_examples=25)
@given(st.sets(st.sampled_from(sorted(load().lies))))
def test_any_set_of_mutants_starts_and_answers(ids):
    assert lab.launch(*ids).call("echo", message="hi")["content"][0]["text"] == "hi"
    waits_for_nothing = [id for id, clause in CLAUSES.items() if "change" not in clause.needs]
    seen, _ = judge_bundled(Role(tuple(ids)), waits_for_nothing)
    assert seen.first.pages or "refuses-list" in ids


@settings(SEEDED, max_examples=20)
@given(st.permutations(["missing-tool", "reversed", "swap-two", "extra-tool", "no-ttl"]))
def test_mutants_combine_in_one_order(ids):
    assert lab.ask(*ids) == lab.ask(*sorted(ids))
