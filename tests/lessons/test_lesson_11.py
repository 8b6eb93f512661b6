"""Lesson 11's judges and its board. nbval runs the solutions and the stubs."""

from copy import deepcopy

import pytest

import liarlab as lab
from liarlab.lessons.caches.histories import REQUESTS
from liarlab.lessons.checking.check import outcome_of
from tests.helpers import code_cells, lessons

[CELLS] = [code_cells(book) for name, book in lessons("solutions").items() if name[:2] == "11"]
SOLUTIONS = "\n".join(c.source.split("lab.check")[0] for c in CELLS if "BEGIN SOLUTION" in c.source)
ANSWER = {
    "small-cache": "Cache",
    "cache-key": "Keyed",
    "cache-lifetime": "Timed",
    "cache-forgets": "Listening",
    "stale-refetched": "stale_refetched",
}
KEY = 'request["token"], request["method"], str(request["params"])'
STORE = "self.entries[self.key(request)] = result, self.now() + self.lifetime(request, result)"
TTL = 'max(result.get("ttlMs", 0), 0)'
RETRY = '"requestState" in request["params"] or "inputResponses" in request["params"]'
POP = 'request["params"].pop("requestState", None) is not None'
HALF = "client.wait(client.ttl_ms / 2)"


def edited(id, old="", new=""):
    assert old in SOLUTIONS
    names = {}
    exec(SOLUTIONS.replace(old, new), names)
    return names[ANSWER[id]]


@pytest.mark.parametrize(
    ("id", "old", "new", "state", "words"),
    [
        ("small-cache", "self.now() >= expires", "True", "wrong", "had a fresh result"),
        ("small-cache", "self.now() >= expires", "not result", "wrong", "after 1000 ms"),
        ("small-cache", ">= expires", "> expires or not result", "wrong", "after 1000 ms"),
        ("small-cache", STORE, f"{STORE} / 1000", "wrong", "had a fresh result"),
        ("small-cache", "self.key(request)", 'request["method"]', "wrong", "in its params"),
        ("small-cache", "self.lifetime(request, result)", 'result["ttlMs"]', "wrong", "We mended"),
        ("small-cache", "        return result\n", "        return result, 0\n", "wrong", "gave ("),
        ("small-cache", "        return result\n", "", "wrong", "`return`"),
        ("small-cache", "self.send(request)", "self.send(request['params'])", "crashed", "whole"),
        ("cache-key", KEY, 'request["token"], request["method"]', "wrong", "keyed-by-request"),
        ("cache-key", KEY, 'request["token"], str(request["params"])', "wrong", "in its method"),
        ("cache-key", KEY, "super().key(request)", "wrong", "private-not-shared"),
        ("cache-key", KEY, "True", "wrong", "keyed-by-request"),
        ("cache-key", KEY, "object()", "wrong", "fresh-reused"),
        ("cache-key", KEY, "tuple(request.values())", "crashed", "unhashable"),
        ("cache-key", KEY, KEY.replace('"params"]', '"params"].values()'), "wrong", "its params"),
        ("cache-key", KEY, "repr(request)", "right", ""),
        ("cache-lifetime", TTL, "0", "wrong", "fresh-reused"),
        ("cache-lifetime", TTL, 'abs(result.get("ttlMs", 0))', "wrong", "negative-is-stale"),
        ("cache-lifetime", TTL, 'result.get("ttlMs", 1)', "wrong", "missing-is-stale"),
        ("cache-lifetime", TTL, f"min({TTL}, 1000)", "wrong", "had a fresh result"),
        ("cache-lifetime", '"requestState" in', '"x" in', "wrong", "retry-not-cached"),
        ("cache-lifetime", '"inputResponses" in', '"x" in', "wrong", "retry-not-cached"),
        ("cache-lifetime", RETRY, 'len(request["params"]) > 1', "wrong", "had a fresh result"),
        ("cache-lifetime", TTL, 'result.get("ttlMs") or 0', "right", ""),
        ("cache-forgets", "self.changes != before", "False", "wrong", "overtaken"),
        ("cache-forgets", "+= 1\n        self.entries.clear()", "+= 1", "wrong", "a notification"),
        ("cache-forgets", "self.changes != before", "self.changes", "wrong", "had a fresh result"),
        ("cache-forgets", "self.changes += 1", "self.changes = 1", "wrong", "overtaken"),
        ("stale-refetched", "True if reused else None", "True", "wrong", "no-cache"),
        ("stale-refetched", "True if reused else None", "reused", "false alarm", "no-cache"),
        ("stale-refetched", f"{HALF}\n    reused", "reused", "false alarm", "good"),
        ("stale-refetched", HALF, "client.wait(500)", "wrong", "ttl_ms 200"),
        ("stale-refetched", "ttl_ms / 2", "ttl_ms * 0.9", "missed", "a-quarter-late"),
        ("stale-refetched", HALF, "client.wait(-1)", "crashed", "0 or more"),
        ("stale-refetched", HALF, "client.wait(client.ttl_ms * 0.51)", "missed", "one-ms-late"),
    ],
)
def test_an_answer_that_is_one_edit_from_the_solution(id, old, new, state, words):
    outcome = outcome_of(id, edited(id, old, new))
    assert outcome.state == state and words in outcome.sentence + outcome.evidence, outcome


def test_an_experiment_may_not_blame_a_reuse_of_the_middle_answer():
    def experiment(client):
        answers = []
        for _ in range(3):
            answers.append(client.ask())
            client.wait(client.ttl_ms / 2)
        first, middle, last = answers
        return False if last == middle else (middle == first or None)

    outcome = outcome_of("stale-refetched", experiment)
    assert outcome.state == "false alarm" and "skips-the-first" in outcome.sentence


def test_a_cache_that_changes_its_requests_spoils_no_later_check():
    before = deepcopy(REQUESTS)
    pops = RETRY.replace('"requestState" in request["params"]', POP)
    assert outcome_of("cache-lifetime", edited("cache-lifetime", RETRY, pops)).solved
    assert before == REQUESTS


@pytest.mark.parametrize("id", ANSWER)
@pytest.mark.parametrize("constant", [True, False])
def test_a_constant_is_refused(id, constant):
    class Constant:
        def __init__(self, send, now):
            pass

        def get(self, request):
            return constant

    assert not outcome_of(id, lambda *_: constant).solved
    assert not outcome_of(id, Constant).solved


def test_a_flip_of_the_board_judges_the_client_again():
    board = lab.client_board(["deaf", "no-cache"])
    assert "Broken: none" in board.text
    assert "Broken: notification-invalidates" in board.move({"deaf": True}).text
    assert "Users keep what the server has withdrawn" in board.html


def test_the_board_shows_a_crash_in_the_learners_cache_as_a_sentence():
    board = lab.client_board(cache=edited("small-cache", "self.now() >=", "self.nwo() >="))
    assert board.text.startswith("✗ Crashed.") and "nwo" in board.text


@pytest.mark.parametrize("arguments", [{}, {"mutants": "def"}, {"on": "deaf", "cache": dict}])
def test_the_board_names_bad_input(arguments):
    with pytest.raises(lab.LabError, match="Give one of|There is no client 'def'"):
        lab.client_board(**arguments)


def test_the_board_says_when_one_switch_hides_another():
    text = lab.client_board(on=["stores-nothing", "one-slot"]).text
    assert "Beside stores-nothing, its lie is" in text and "Beside one-slot" not in text
