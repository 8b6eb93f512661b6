"""A board on the other stamped methods, and in front of someone's own server."""

import os
import sys

import pytest

import liarlab as lab
from liarlab.bundled.foreign import foreign
from liarlab.transports.listings import LISTINGS
from tests.helpers import standalone, standalone_url
from tests.lessons.test_views import blank, marked_lines


@pytest.mark.parametrize("method", list(LISTINGS)[1:])
def test_a_lie_about_another_method_breaks_that_method_s_clause_alone(method):
    lie, clause = f"no-ttl@{method}", f"ttl-present@{method}"
    checks = dict.fromkeys([clause, "ttl-present@tools/list"], lambda result: "ttlMs" in result)
    board = lab.board(["no-ttl", lie], on=lie, checks=checks)
    assert f"Switched on: {lie}. Broken: {clause}." in board.text
    assert f"{clause}: ● catches the lie" in board.text
    assert "ttl-present: ✓ passes" in board.text
    assert marked_lines(board.html) == ["- ttlMs: 60000"] and f"— {method} —" in board.html
    assert marked_lines(board.move({"no-ttl": True}).html) == ["- ttlMs: 60000"] * 2


def test_both_contrast_tests_read_the_method_that_the_board_is_about():
    lies = ["no-ttl@prompts/list", "page-two-no-ttl@prompts/list"]
    text = lab.board(lies, on=lies[0], or_checker=lambda result: "ttlMs" not in result).text
    assert "OR test: ✓ Passes" in text and "Per-clause test: ✓ Passes" in text
    assert marked_lines(lab.board(lies, on=lies[1]).html) == ["- ttlMs: 60000"]


def test_a_learner_s_own_lie_about_another_method():
    @lab.mutant(breaks="unnamed@prompts/list")
    def soon(result):
        result["ttlMs"] = "soon"

    assert "Broken: ttl-valid@prompts/list." in lab.board([soon], on=soon).text


def test_a_lie_that_is_not_written_yet_says_so():
    assert "blank is not written yet" in lab.board(["no-ttl", blank], on=blank).text


def test_a_check_that_gets_no_result_is_not_passed():
    text = lab.board("refuses-list", on="refuses-list", checks={"ttl-present": bool}).text
    assert "ttl-present: ? can't tell" in text


def test_switches_in_front_of_a_foreign_server(diary):
    server = standalone("zero-private")
    board = lab.board(["missing-tool", "ttl-zero", "no-ttl@prompts/list"], server=server)
    assert "Switched on: none. Broken: none." in board.text
    board.move({"missing-tool": True})
    assert "Broken: catalog-names." in board.text
    assert [line[:7] for line in marked_lines(board.html)] == ["- right"]
    board.move({"missing-tool": False, "ttl-zero": True, "no-ttl@prompts/list": True})
    assert "Broken: none." in board.text
    assert "ttl-zero cannot be told to this server: ttlMs is 0 already." in board.text
    assert "no-ttl@prompts/list cannot be told to this server" in board.text
    assert (len(diary("pid")), diary("call")) == (1, [])
    foreign(server)


def test_a_board_judges_a_foreign_server_as_it_is_after_an_edit(tmp_path):
    script, mode = tmp_path / "server.py", tmp_path / "mode"
    real = standalone()[2]
    script.write_text(
        f"import runpy, sys; sys.argv[1:] = open({str(mode)!r}).read().split()\n"
        f"runpy.run_path({str(real)!r}, run_name='__main__')"
    )
    mode.write_text("")
    board = lab.board("chatty-stdout", server=[sys.executable, str(script)])
    assert "Broken: none." in board.text
    mode.write_text("banner")  # a file that its command does not name
    assert "Broken: stdout-clean." in board.move({}, again=True).text
    mode.write_text("")
    os.utime(script, (0, 0))
    assert "Broken: none." in board.move({}).text
    foreign([sys.executable, str(script)])


def test_a_foreign_server_s_own_fault_is_not_credited_to_a_lie():
    server = standalone("banner")
    text = lab.board(["chatty-stdout", "reversed"], on="reversed", server=server).text
    foreign(server)
    assert "With no lie on, this server breaks stdout-clean by itself." in text
    assert "Alone, chatty-stdout breaks no clause." in text and "stdout-clean: ✗ fails" in text


def test_a_foreign_server_that_goes_away_leaves_no_verdict_standing():
    with standalone_url() as url:
        board = lab.board("reversed", on="reversed", server=url)
    assert "Broken: catalog-order." in board.text
    board.move({"reversed": False})
    assert "No verdict" in board.text and "Broken" not in board.text


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"mutants": "no-ttl@prompts"}, "There is no method 'prompts'"),
        ({"mutants": "reversed@prompts/list"}, "no clause of prompts/list"),
        ({"mutants": "no-ttl", "checks": {"ttl-present@x": bool}}, "The ids of ttl-present are"),
        ({"mutants": [5]}, "neither an id nor a function"),
        ({"mutants": [["no-ttl"]]}, "neither an id nor a function"),
        ({"mutants": "no-ttl", "server": "no-such-program-here"}, "no-such-program-here"),
    ],
)
def test_a_slip_is_named(options, cause):
    with pytest.raises(lab.LabError, match=cause):
        lab.board(**options)
