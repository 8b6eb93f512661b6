"""How the words of a command line become options."""

import click
import pytest

from liarlab.cli.main import liarlab as group


def parsed(command, *words):
    return group.get_command(None, command).make_context(command, list(words)).params


def test_one_option_takes_several_words():
    assert parsed("lie", "--mutant", "a", "b", "--list")["mutant"] == ("a", "b")


def test_a_flag_that_is_cut_short_is_refused():
    with pytest.raises(click.NoSuchOption):
        parsed("lie", "--lis")


def test_the_words_of_a_servers_command_are_left_alone():
    assert parsed("audit", "--", "server", "--json")["rest"] == ["server", "--json"]
