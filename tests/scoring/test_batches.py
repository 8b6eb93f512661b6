"""Lies that share a run get the outcomes that they would get one at a time."""

import json

import pytest

import liarlab as lab
from liarlab.inside.words import words_in
from tests.scoring.suites import PYTEST, project

SERVICE = """
    def serve(request):
        return Response(200, json=json.load(open("body.json")))
    import json
    def get(path="/order"):
        print(file=open("requests", "a"))
        return api.get(path).json()
    def test_another(): api.get("/other")
    """
# Each pair of lies would cancel out in one run: the body, the test, and the lies that it catches.
PAIRS = {
    "one field is checked only if another is there": (
        {"discount": 5, "reason": "loyal"},
        "o = get(); assert 'discount' not in o or 'reason' in o",
        ["/reason dropped"],
    ),
    "their names are in a constant": (
        {"discount": 5, "reason": "loyal"},
        "assert len(PAIR & get().keys()) != 1\nPAIR = {'discount', 'reason'}",
        ["/discount dropped", "/reason dropped"],
    ),
    "their names are in no code": (
        {"start": 1, "end": 6},
        "a, b = json.load(open('body.json')); o = get(); assert o[b] - o[a] == 5",
        ["/end changed", "/end dropped", "/start changed", "/start dropped"],
    ),
    "two objects are compared": (
        {"billing": {"city": "Oslo"}, "shipping": {"city": "Oslo"}},
        "o = get(); assert o['billing'] == o['shipping']",
        [
            f"/{address}{lie}"
            for address in ("billing", "shipping")
            for lie in (" dropped", "/city changed", "/city dropped")
        ],
    ),
    "a field is needed only if its object is there": (
        {"gift": {"note": "Hi"}, "total": 3},
        "assert all(x for x in get().values() if isinstance(x, dict))",
        ["/gift/note dropped"],
    ),
}


def score(folder, body, test):
    (folder / "body.json").write_text(json.dumps(body))
    project(folder, SERVICE)
    with (folder / "test_it.py").open("a") as file:
        file.write(f"def test_it(): {test}\n")
    return lab.score(PYTEST, folder=folder, mutants="GET /order 200 /")


@pytest.mark.slow
@pytest.mark.parametrize(("body", "test", "caught"), PAIRS.values(), ids=PAIRS)
def test_no_lie_hides_another_when(body, test, caught, tmp_path):
    result = score(tmp_path, body, test)
    assert list(result.having("caught")) == [f"GET /order 200 {lie}" for lie in caught]
    assert len(result.missed) == len(result.mutants) - len(caught)


@pytest.mark.slow
def test_twenty_fields_that_no_test_reads_take_two_runs(tmp_path):
    result = score(tmp_path, {f"field_{n}": n for n in range(20)}, "get()")
    assert len(result.missed) == len(result.mutants) == 40
    with_no_lie = 4
    assert (tmp_path / "requests").read_text().count("\n") == with_no_lie + 2


@pytest.mark.parametrize("name", ["first_name", "firstName", "First-Name", "FIRST_NAME"])
def test_a_name_is_the_same_words_in_any_style(name):
    assert words_in(name) == {"first", "name"}
