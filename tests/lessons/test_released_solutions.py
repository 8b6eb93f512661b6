"""The solution notebooks of both releases, on today's library. The JSON has their code cells.

A notebook of 1e7e1b2 is left out if 48f00ef's has every one of its cells.
"""

import json
import re
import shutil
from pathlib import Path

import pytest

from liarlab.paths import SERVERS
from tests.kernel import kernel

RELEASED = json.loads(Path(__file__).with_name("released_solutions.json").read_bytes())
CHECK = re.compile(r'(?m)^lab\.check\("([\w-]+)"')


def test_all_41_exercises_are_there():
    assert len({id for cells in RELEASED.values() for id in CHECK.findall("\n".join(cells))}) == 41


@pytest.mark.slow
@pytest.mark.parametrize("name", RELEASED)
def test_no_cell_fails_and_each_exercise_earns_its_tick(name, tmp_path):
    shutil.copytree(SERVERS, tmp_path / "servers")  # as in a learner's copy of the course
    (tmp_path / "notebooks").mkdir()
    with kernel(tmp_path / "notebooks") as lesson:
        for cell in RELEASED[name]:
            said = lesson.run(cell)
            assert lesson.run("print(hasattr(__import__('sys'), 'last_value'))") == "False", said
            if CHECK.search(cell):
                assert re.search(r"(?m)^✓ (Caught|Right)\.", said), said
