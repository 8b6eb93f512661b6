"""The docs agree with the code, and their links lead somewhere."""

import re

import click
import nbformat
import pytest

import liarlab as lab
from liarlab.cli.main import liarlab as group
from liarlab.lessons.course_copy import copy_course, lessons
from tests.helpers import ROOT, standalone
from tools import build_reference


def text_of(path):
    if path.suffix == ".md":
        return path.read_text(encoding="utf-8")
    cells = nbformat.read(path, as_version=4).cells
    return "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


def example(name, place=0):
    return re.findall(r"(?s)```python\n(.*?)```", text_of(ROOT / "docs" / name))[place]


def anchors(path):
    headings = re.findall(r"(?m)^#+ (.*)", text_of(path))
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("where", ["repo", "copy"])
def test_every_link_into_the_repo_resolves(where, tmp_path):
    root = ROOT if where == "repo" else tmp_path
    copy_course(tmp_path)
    patterns = "README.md", "docs/*.md", "notebooks/*.ipynb", "solutions/*.ipynb"
    links = [
        (page, *link.partition("#")[::2])
        for pattern in patterns
        for page in root.glob(pattern)
        for link in re.findall(
            r"]\((?!https?:)([^)]+)\)", re.sub(r"(?s)```.*?```", "", text_of(page))
        )
    ]
    assert len(links) > 50
    for page, name, anchor in links:
        target = page.parent / name if name else page
        assert target.exists(), (page, name)
        assert not anchor or anchor in anchors(target), (page, anchor)


def test_the_reference_is_what_the_code_would_write():
    assert text_of(build_reference.PAGE) == build_reference.page(), "run tools/build_reference.py"


def test_every_command_and_option_is_documented():
    page = text_of(ROOT / "docs" / "commands.md")
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        section = page.split(f"## liarlab {name}\n")[1].split("\n## ")[0]
        for linked in re.findall(r"]\((\w+\.md)\)", section):
            section += text_of(ROOT / "docs" / linked)
        options = [x for x in command.params if isinstance(x, click.Option) and not x.hidden]
        for flag in [flag for each in options for flag in each.opts]:
            assert flag in section, (name, flag)


@pytest.mark.parametrize("name", lab.__all__)
def test_every_public_name_exists_and_is_documented(name):
    assert callable(getattr(lab, name))
    assert re.search(rf"`{name}[`(]", text_of(ROOT / "docs" / "python.md"))


def test_the_readme_gives_each_lesson_the_minutes_that_it_asks_for():
    rows = re.findall(r"\((notebooks/.*?)\) \| (\d+) \|", text_of(ROOT / "README.md"))
    assert [ROOT / name for name, _ in rows] == lessons()
    for name, minutes in rows:
        assert f"*{minutes} minutes" in text_of(ROOT / name), name


def test_the_mutant_file_example(tmp_path):
    (tmp_path / "mine.py").write_text(example("lies.md", 1))
    liar = lab.lie(standalone(), "ttl-in-seconds", mutant_file=tmp_path / "mine.py")
    assert lab.audit(liar, only="ttl-present,ttl-valid").failed == ["ttl-valid"]


def test_the_pair_game_starts_with_a_point_for_the_liar():
    *setup, last = example("instructors.md").strip().splitlines()
    cell = {}
    exec("\n".join(setup), cell)
    assert eval(last, cell).text.count("✓ keeps") == 6
