"""Naming lies, and reading the advertised contract."""

import pytest

from liarlab import LabError, mutant
from liarlab.liar.library import aimed_at, load, read_terms
from liarlab.paths import SERVERS

TERMS = (SERVERS / "contract.toml").read_text(encoding="utf-8")


def test_a_mutant_and_its_twin_are_aimed_at_one_method():
    lies = load().resolve(["cursor-loop@prompts/list", "no-ttl@tools/list", "no-ttl"])
    assert [(lie.id, lie.listing.method, lie.breaks) for lie in lies] == [
        ("paged@prompts/list", "prompts/list", None),
        ("no-ttl", "tools/list", "ttl-present"),
        ("cursor-loop@prompts/list", "prompts/list", "pages-end@prompts/list"),
    ]


def test_a_mutant_is_about_the_method_of_its_clause():
    mine = mutant("mine", breaks="pages-end@prompts/list", base="paged")(print)
    assert (mine.listing.method, mine.base) == ("prompts/list", "paged@prompts/list")
    again = aimed_at(mine, "tools/list")
    assert (again.listing.method, again.base, again.breaks) == ("tools/list", "paged", "pages-end")


@pytest.mark.parametrize(
    ("id", "cause"),
    [
        ("no-ttl@prompts", "There is no method 'prompts'"),
        ("no-ttl@", "There is no method ''"),
        ("no-tll@prompts/list", "Did you mean 'no-ttl'"),
        ("reversed@prompts/list", "no clause of prompts/list"),
        ("announces@server/discover", "has no change notification"),
        ("page-two-no-ttl@resources/read", "paged cannot be aimed at resources/read"),
    ],
)
def test_a_bad_id(id, cause):
    with pytest.raises(LabError, match=cause):
        load().resolve([id])


@pytest.mark.parametrize("id", ["my lie", "a,b", "a@b"])
def test_an_id_that_could_not_be_typed(id):
    with pytest.raises(LabError, match="cannot be an id"):
        mutant(id, breaks="ttl-valid")(print)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('["health", "echo", "confirm_echo"]', '"health"', "line 3: tools: expected a list"),
        ('readable = "liarlab://about"', "", "line 1: readable: required key"),
        ('"ttl-positive"', '"ttl-valid"', "line 4: 'ttl-valid' is no HOUSE clause"),
        ('harmless = "health"', 'harmless = "Health"', "line 6: 'Health' is not in tools"),
        ("readable =", "readible =", "readible: no such key. The keys are: tools, house"),
    ],
)
def test_a_mistake_in_the_contract(old, new, cause, tmp_path):
    (tmp_path / "contract.toml").write_text(TERMS.replace(old, new), encoding="utf-8")
    with pytest.raises(LabError, match=cause):
        read_terms(tmp_path / "contract.toml")


def test_the_contract_as_windows_saves_it(tmp_path):
    (tmp_path / "contract.toml").write_text(TERMS, encoding="utf-8-sig", newline="\r\n")
    assert read_terms(tmp_path / "contract.toml") == read_terms(SERVERS / "contract.toml")
