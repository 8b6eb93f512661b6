"""The course's files as JupyterLite gets them."""

from xml.etree.ElementTree import canonicalize

from liarlab.hosting.browser_notebooks import write_notebooks
from liarlab.paths import COURSE


def test_each_diagram_is_the_same_picture_in_ascii(tmp_path):
    write_notebooks(tmp_path, [])
    diagrams = list(COURSE.glob("docs/diagrams/*.svg"))
    assert not all(diagram.read_bytes().isascii() for diagram in diagrams)
    for diagram in diagrams:
        copy = tmp_path / diagram.relative_to(COURSE)
        assert copy.read_bytes().isascii(), "or JupyterLite shows no picture"
        assert canonicalize(from_file=copy) == canonicalize(from_file=diagram)
