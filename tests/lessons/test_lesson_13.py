"""Lesson 13's judges refuse a suite that checks too little, or too much."""

from dataclasses import replace

import pytest

from liarlab.lessons.authoring.solutions import solutions
from liarlab.lessons.checking.check import outcome_of

pytestmark = pytest.mark.slow
TITLES = ' == ["Emma", "Ulysses", "Walden"]'
THREE = "len(reply.json()['titles']) == 3"
SAME_SET = f"sorted(reply.json()['titles']){TITLES}"


def told(id, old, new):
    cells = solutions()[id].cells
    assert any(old in cell for cell in cells)
    edited = replace(solutions()[id], cells=[cell.replace(old, new) for cell in cells])
    outcome = edited.outcome(*edited.parts)
    return outcome.state, f"{outcome.sentence}\n{outcome.evidence}"


@pytest.mark.parametrize(
    ("id", "old", "new", "state", "words"),
    [
        ("mend-tests", "== 404", "!= 200", "missed", "an unknown id gets a 404"),
        ("mend-tests", '["total"] == 3 * 750', ' == {"total": 2250}', "false alarm", "twin"),
        ("mend-tests", TITLES, f"[0] == 'Emma' and {THREE}", "missed", "second title"),
        ("mend-tests", TITLES, f"[:2] == ['Emma', 'Ulysses'] and {THREE}", "missed", "last title"),
        ("mend-tests", TITLES, f"[0] == 'Emma' and {SAME_SET}", "missed", "out of order"),
        ("mend-tests", "== 404", "in (404, 410)", "missed", "410 for an unknown id"),
        ("mend-tests", "== 201", "in (201, 204)", "missed", "204 for an order"),
        ("mend-tests", "== 200", "in (200, 206)", "missed", "206 for the list"),
        ("mend-tests", "3", "1", "missed", "the price of one copy"),
        ("mend-tests", '["total"]', '["sum"]', "crashed", "KeyError"),
        ("accept-the-rest", "  # which machine answered", "", "wrong", "Say why"),
        ("accept-the-rest", "/served_by changed,dropped", "/served_by changed", "wrong", "red"),
        ("guard-the-stock", "== 4", "<= 4", "missed", "a lower in_stock"),
        ("guard-the-stock", "== 4", "> 0", "missed", "in_stock changed"),
    ],
)
def test_a_near_miss(id, old, new, state, words):
    got, said = told(id, old, new)
    assert got == state and words in said, said


def test_a_promise_cannot_be_accepted():
    tests = (
        "from app import app\nfrom starlette.testclient import TestClient\n"
        "def test_it(): TestClient(app).get('/books')"
    )
    outcome = outcome_of("accept-the-rest", tests, ["GET /books 200 status changed  # too hard"])
    assert not outcome and "breaks a promise" in outcome.sentence
