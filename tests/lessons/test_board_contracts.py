"""The one board and the matrix's view, on a contract that is not MCP's."""

import json
import re
import sys

import pytest

import liarlab as lab
from liarlab.boards.matrix import matrix_view
from liarlab.core.diff import folded, reply_diff


def app(environ, start_response):
    start_response("200 OK", [("Content-Type", "application/json")])
    return [b'{"total": 3, "unit": "EUR"}']


@pytest.fixture
def contract():
    contract = lab.Contract(app=lambda: app)
    contract.clause(lambda api: api.get("/").json()["total"] == 3, id="total")
    contract.mutant(lambda reply, body: body.update(total=4), breaks="total", id="one-more")
    contract.twin(lambda reply, body: body.update(extra=1), id="extra")
    return contract


def test_a_twin_is_marked_and_is_no_lie(contract):
    board = contract.board(on="extra")
    assert "Switched on: extra (a twin)." in board.text and "Verdict: ✓ Passes" in board.text
    assert "tells no lie" in board.html and ">twin<" in board.html


def test_a_clause_that_no_mutant_breaks_is_untested(contract):
    contract.clause(lambda api: api.get("/").json()["unit"] == "EUR", id="unit")
    text = contract.board(on=()).text
    assert "unit: ◌ untested" in text and "Verdict: ◌ Untested" in text


def test_a_mutant_that_only_another_clause_notices_is_missed(contract):
    contract.clause(lambda api: bool(api.get("/")), id="unit")
    contract.mutant(lambda reply, body: body.update(total=0), breaks="unit", id="astray")
    assert "Verdict: ✗ Missed. unit" in contract.board(on="astray").text


def test_a_mutant_that_changes_nothing_is_not_caught(contract):
    contract.mutant(lambda reply, body: None, breaks="total", id="idle")
    text = contract.board(on=["idle", "one-more"]).text
    assert "idle changed nothing" in text and "Verdict: ◌ Not caught" in text


def test_a_flip_uses_the_clauses_and_mutants_as_they_are_now(contract):
    board = contract.board()
    assert "Verdict: ✓ Caught" in board.text
    contract.mutant(lambda reply, body: body.update(unit="USD"), breaks="total", id="one-more")
    assert "Verdict: ✗ Missed" in board.move({}).text
    contract.clause(lambda api: api.get("/").json()["unit"] == "EUR", id="total")
    assert "Verdict: ✓ Caught" in board.move({}).text


def test_a_board_follows_its_variable_to_the_contract_that_its_cell_makes_anew(
    contract, monkeypatch
):
    notebook = vars(sys.modules["__main__"])
    monkeypatch.setitem(notebook, "orders", contract)
    board = contract.board()
    notebook["orders"] = edited = lab.Contract(app=contract.target.make) | contract
    edited.clause(lambda api: bool(api.get("/")), id="total")
    assert "Verdict: ✗ Missed" in board.move({}).text
    del edited.mutants["extra"]
    assert "No verdict. orders no longer has extra" in board.move({}).text


def test_a_recording_holds_what_each_live_flip_shows(contract):
    board = contract.board()
    recording = json.loads(re.search(r'json">(.*)</script>', board.playable())[1])
    assert len({tuple(state["values"].values()) for state in recording["states"]}) == 4
    for state in recording["states"]:
        html = "\n".join(recording["lines"][number] for number in state["html"])
        assert html == board.move(state["values"]).picture.html


def test_the_matrix_shows_its_problems_and_what_is_not_proved(contract):
    html = matrix_view(contract.matrix()).html
    assert "✓ Each clause" in html and "● catches the lie" in html and "GET /" in html
    contract.clause(lambda api: api.get("/").json() == {"total": 3, "unit": "EUR"}, id="exact")
    html = matrix_view(contract.matrix()).html
    assert "✗ 3 problems" in html and "exact has no mutant." in html and "✗ false alarm" in html


def test_a_diff_shows_an_order_of_keys_and_folds_only_what_is_unchanged():
    assert reply_diff({"a": 1, "b": 2}, {"b": 2, "a": 1}) == ["- keys: a, b", "+ keys: b, a"]
    lines = [*(f"  {n}" for n in range(8)), "  — later —", "- x"]
    assert folded(lines) == ["  …", "  7", "  — later —", "- x"]
