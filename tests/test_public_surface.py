"""What was released keeps working. public_surface.toml pins it, and may only grow."""

import inspect
import tomllib

import pytest

import liarlab as lab
from liarlab.cli.main import liarlab as group
from liarlab.contracts.server.clauses import EVERY_CLAUSE
from liarlab.lessons.content import exercises, questions
from liarlab.liar.library import load
from tests.helpers import ROOT, standalone

PINNED = tomllib.loads((ROOT / "tests" / "public_surface.toml").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def returned():
    """One of each kind of object that the functions hand out."""
    server = lab.launch("good", http=True)
    with lab.connect(standalone()) as connection:
        yield {
            "Report": lab.audit(standalone(), only="ttl-present"),
            "Connection": connection,
            "Server": server,
            "Scratch": lab.scratch(),
            "SdkClient": lab.sdk_client(server),
            "Wire": lab.Wire,
        }


def breaks(pinned, function):
    """The ways in which a call that fitted `pinned` could now fail, or mean something else."""
    old = inspect.signature(eval(f"lambda {pinned}: None")).parameters
    new = inspect.signature(function).parameters
    for place, (name, was) in enumerate(old.items()):
        now = new.get(name)
        if now is None or now.kind != was.kind:
            yield f"{name} is gone, or is passed in another way"
        elif was.kind < was.KEYWORD_ONLY and list(new)[place] != name:
            yield f"{name} has moved"
        elif was.default not in (was.empty, ..., now.default):
            yield f"{name} has another default"
    for name, now in new.items():
        if name not in old and now.default is now.empty:
            yield f"{name} is new, and has no default"


@pytest.mark.parametrize(
    "changed",
    [
        lambda a, *, c=2: 0,
        lambda b, a=1, *, c=2: 0,
        lambda a, b=1, *, c=3: 0,
        lambda a, b, *, c=2: 0,
        lambda a, *, b=1, c=2: 0,
        lambda a, b=1, *, c=2, d: 0,
    ],
)
def test_the_comparison_can_fail(changed):
    assert list(breaks("a, b=1, *, c=2", changed))


def test_each_function_takes_what_it_took():
    assert sorted([*PINNED["functions"], "LabError", "Wire"]) == sorted(lab.__all__)
    for name, pinned in PINNED["functions"].items():
        assert list(breaks(pinned, getattr(lab, name))) == [], name


@pytest.mark.parametrize("name", PINNED["methods"])
def test_each_object_has_what_it_had(name, returned):
    kind = lab.Wire if name == "Wire" else type(returned[name])
    has = {*dir(returned[name]), *inspect.get_annotations(kind)}
    assert set(PINNED["attributes"].get(name, ())) <= has
    for method, pinned in PINNED["methods"][name].items():
        assert list(breaks(pinned, getattr(kind, method))) == [], method


def test_each_command_has_the_flags_that_it_had():
    flags = {
        name: {x for each in group.get_command(None, name).params for x in each.opts if x[0] == "-"}
        for name in group.list_commands(None)
    }
    assert flags == {name: set(pinned) for name, pinned in PINNED["flags"].items()}


def test_each_id_that_a_notebook_may_name_is_still_there():
    today = {"clauses": EVERY_CLAUSE, "lies": load().lies}
    today |= {"exercises": exercises(), "questions": questions()}
    for kind, ids in PINNED["ids"].items():
        assert set(ids) <= set(today[kind]), kind
