"""Lies in front of a stranger's server that is kept warm, as a board puts them."""

from contextlib import closing, suppress
from unittest.mock import Mock

import pytest

import liarlab as lab
from liarlab.bundled.foreign import foreign
from liarlab.bundled.role import Role, script_command
from liarlab.contracts.server.clauses import CLAUSES, EVERY_CLAUSE
from liarlab.liar.library import load
from liarlab.transports.listings import id_on
from tests.helpers import all_end, standalone, standalone_url

MUTANTS = [lie for lie in load().lies.values() if lie.breaks]


def failed(flip):
    return [id for id, finding in flip.verdicts.items() if finding.state == "fail"]


def test_each_mutant_is_caught_on_three_processes_and_no_tool_is_called(diary):
    mine = foreign(standalone())
    assert failed(mine.judge(Role(), CLAUSES)) == []
    flips = {lie: mine.judge(Role.of([lie.id]), [lie.breaks]) for lie in MUTANTS}
    missed = {lie.id: flip.untold for lie, flip in flips.items() if failed(flip) != [lie.breaks]}
    assert [*missed] == [*missed["unlocks-after-call"]] == ["unlocks-after-call"]
    assert (len(diary("pid")), diary("call")) == (3, [])
    foreign(standalone())
    assert all_end(diary("pid"))


@pytest.mark.parametrize(
    ("quirks", "mutant", "why"),
    [
        ("one-tool", "reversed", "too few tools"),
        ("zero-private", "ttl-zero", "0 already"),
        ("legacy exits-on-unknown", "no-ttl", "legacy era"),
    ],
)
def test_a_lie_that_cannot_be_told_is_named_and_breaks_nothing(quirks, mutant, why):
    mine = foreign(standalone(quirks))
    flip = mine.judge(Role.of([mutant]), [load().find(mutant).breaks])
    assert (why in flip.untold[mutant], failed(flip)) == (True, [])
    assert failed(mine.judge(Role.of(["missing-tool"]), ["catalog-names"])) == ["catalog-names"]
    mine.close()


def test_the_server_s_own_fault_shows_with_no_lie_on():
    mine = foreign(standalone("banner hash-order"))
    clauses = ["order-survives-restart", "stdout-clean"]
    assert sorted(failed(mine.judge(Role(), clauses))) == clauses
    mine.close()


@pytest.mark.parametrize("quirks", ["", "legacy sse"])
def test_a_url(quirks):
    with standalone_url(quirks) as url:
        mine = foreign(url)
        flip = mine.judge(Role.of(["reversed", "chatty-stdout"]), ["catalog-order", "stateless"])
    assert (failed(flip), [*flip.untold]) == (["catalog-order"], ["chatty-stdout"])
    with pytest.raises(lab.LabError, match="Is it running"):
        mine.judge(Role(), ["catalog-order"])


@pytest.mark.slow
@pytest.mark.parametrize("quirks", ["", "legacy", "paged", "one-tool", "announces", "zero-private"])
def test_every_twin_is_honest_on_any_server(quirks):
    mine = foreign(standalone(quirks))
    own = failed(mine.judge(Role(), CLAUSES))
    # counts-down waits out its TTL, except where it cannot apply.
    waits = "counts-down" if quirks not in ("announces", "zero-private") else None
    twins = [id for id in load().ids(mutants=False) if id != waits]
    added = {id: set(failed(mine.judge(Role.of([id]), CLAUSES))) - set(own) for id in twins}
    mine.close()
    assert added == dict.fromkeys(twins, set())


def test_flips_share_one_subscription_to_the_server(monkeypatch):
    mine = foreign(standalone("announces"))
    real = mine.upstream(0).link
    monkeypatch.setattr(real, "listen", Mock(wraps=real.listen))
    flips = [mine.judge(Role.of([id]), ["change-announced"]) for id in ["announces", "paged"] * 2]
    mine.close()
    verdicts = [flip.verdicts["change-announced"].state for flip in flips]
    assert (verdicts, real.listen.call_count) == (["pass", "unproven"] * 2, 1)


def test_a_lie_about_another_method():
    mine = foreign(standalone())
    flip = mine.judge(Role.of(["changes-early@prompts/list"]), ["ttl-kept@prompts/list"])
    mine.close()
    assert (failed(flip), [*flip.untold]) == ([], ["changes-early@prompts/list"])


@pytest.mark.slow
@pytest.mark.parametrize("method", ["prompts/list", "server/discover"])
def test_on_another_method_each_lie_breaks_just_its_clause_or_says_why_not(method):
    aimed = []
    for id in load().lies.keys() - {"counts-down"}:  # it waits out its TTL
        with suppress(lab.LabError):
            load().resolve([id_on(id, method)])
            aimed.append(load().find(id_on(id, method)))
    with closing(foreign(script_command("good.py"))) as mine:
        flips = {lie: mine.judge(Role.of([lie.id]), EVERY_CLAUSE) for lie in aimed}
    told = {lie: flip for lie, flip in flips.items() if lie.breaks and not flip.untold}
    assert len(told) >= 9
    assert {lie.id: failed(flip) for lie, flip in flips.items()} == {
        lie.id: [lie.breaks] * (lie in told) for lie in aimed
    }
