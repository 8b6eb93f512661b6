"""How each way in which a test can end is read."""

from liarlab.core.pytest_run import run_pytest

TESTS = """\
import pytest
@pytest.fixture
def untidy():
    yield
    {}["left"]
def test_passes(): pass
def test_asserts(): assert 1 == 2
def test_in_a_group():
    try: assert False, "inner"
    except AssertionError as error: raise ExceptionGroup("outer", [error])
def test_passes_and_then_its_fixture_crashes(untidy): pass
@pytest.mark.xfail
def test_expected(): assert False
def test_skips(): pytest.skip()
class Case(__import__("unittest").TestCase):
    def test_it(self): self.assertEqual(1, 2)
"""


def test_each_ending():
    sources = [TESTS, "\ndef test_(:", "", "def test_it(): pass"]
    runs = [run_pytest("test_it.py", source, "--tb=no") for source in sources]
    mixed, broken = runs[:2]
    assert mixed.passed == 1
    assert mixed.failed == {
        "test_asserts": "assert 1 == 2",
        "test_in_a_group": "inner",
        "Case::test_it": "1 != 2",
    }
    assert list(mixed.crashed.values()) == ["KeyError: 'left' (line 5 of the file)"]
    assert [(each.error, each.line) for each in broken.problems] == [("SyntaxError", 2)]
    assert [bool(run) for run in runs] == [False, False, False, True]
