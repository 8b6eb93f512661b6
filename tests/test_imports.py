"""What a browser's kernel imports needs no processes and no threads."""

import pkgutil
import sys

import liarlab as lab
from tests.helpers import succeed

SCRIPT = """
import sys, threading
import IPython.display, ipywidgets, jinja2  # a browser's kernel brings builds that work there

sys.modules["psutil"] = sys.modules["subprocess"] = threading.Thread.start = None
import liarlab as lab
import liarlab.hosting.in_page

from liarlab.lessons.content import lessons
from liarlab.lessons.content.lesson import judges_in

judges = [judges_in(lessons()[number].folder) for number in (1, 2, 3, 4)]
print(lab.ask.__name__, lab.board.__name__, lab.check.__name__, len(judges))
"""


def test_ask_board_and_the_judges_of_the_workshop():
    assert succeed(sys.executable, "-c", SCRIPT).split() == ["ask", "board", "check", "4"]


def test_no_subpackage_hides_a_public_name():
    assert not {module.name for module in pkgutil.iter_modules(lab.__path__)} & set(lab.__all__)
