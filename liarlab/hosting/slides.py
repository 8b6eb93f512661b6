"""Turn a lesson into slides: its code and pictures are shown, and its prose is the notes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from liarlab.hosting.reading import OF_THE_SOLUTION
from liarlab.lessons.content import questions

LEFT_OUT = re.compile(r"lab\.(ready|progress)\(")
SHOWN = re.compile(r"!\[|\||[-*] |\d+\. |```")  # a picture, a table, a list or code
BLOCK = re.compile(r"(?s)```.*?```|\S.*?(?=\n\n|\Z)")
MOST_LINES = 16  # of code on one slide, unless one cell has more


@dataclass
class Slide:
    heading: str  # Markdown, as the notes are
    kind: str = ""
    cells: list[NotebookNode] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def parts_of(lesson: NotebookNode) -> Iterator[NotebookNode]:
    """Its required path: each code cell, each fold, and each paragraph as a cell of its own."""
    for cell in lesson.cells:
        if cell.source.startswith("## Extras") or cell.id == "links":
            return
        if cell.cell_type == "markdown" and not cell.source.startswith("<details>"):
            yield from map(new_markdown_cell, BLOCK.findall(cell.source))
        elif cell.source.strip() and not (LEFT_OUT.search(cell.source) and lines_in(cell) < 5):
            yield cell


def lines_in(*cells: NotebookNode) -> int:
    return sum(len(cell.source.splitlines()) for cell in cells)


def as_shown(cell: NotebookNode) -> tuple[str, NotebookNode]:
    """The kind of slide that a code cell makes, and what the room sees of it."""
    source, outputs, kind = cell.source.replace("\n\n\n", "\n\n"), cell.outputs, "code"
    if cell.metadata.get("fold") == OF_THE_SOLUTION:
        outputs = []
    elif "lab.predict(" in source:
        source, kind = re.sub(r"(?m)^lab\.predict\(.*", "", source).strip(), "question"
    elif "liarlab-recorded" in str(outputs):
        source, kind = "", "board"
    return kind, new_code_cell(source, outputs=outputs)


def key_to(id: str) -> str:
    right = next(choice for choice in questions()[id]["choices"] if choice.get("right"))
    return f"*The answer:* {right['say']} *Why:* {right['why']}"


def slides_of(lesson: NotebookNode) -> list[Slide]:
    slides = [Slide("", "title")]
    said: list[str] = []  # prose that leads up to the next slide

    def show(cell: NotebookNode, kind: str, joins: bool = False) -> None:
        if slides[-1].cells and not joins:
            slides.append(Slide([x for x in slides if x.kind != "exercise"][-1].heading))
        slides[-1].kind = kind
        slides[-1].cells.append(cell)
        slides[-1].notes += said
        said.clear()

    for part in parts_of(lesson):
        last = slides[-1]
        is_task = last.kind == "exercise" and all(x.cell_type != "code" for x in last.cells)
        if heading := re.match(r"(#+) +(.*)", part.source if part.cell_type != "code" else ""):
            last.notes += [f"*Then:* {each}" if last.cells else each for each in said]
            said.clear()
            if last.cells:
                slides.append(last := Slide(""))
            last.heading = heading[2]
            last.kind = "exercise" if re.match(r"(Extra e|E)xercise", heading[2]) else last.kind
        elif is_task:
            last.cells.append(as_shown(part)[1] if part.cell_type == "code" else part)
        elif last.kind == "title" and not last.cells and part.cell_type != "code":
            last.cells.append(part)
        elif part.cell_type == "code":
            kind, cell = as_shown(part)
            joins = last.kind == "code" and kind != "board" and not last.cells[-1].outputs
            joins = joins and lines_in(*last.cells, cell) <= MOST_LINES
            if kind == "question" and last.kind == "code" and not (joins or cell.source):
                cell.source = last.cells[-1].source  # which is what "this check" means
            show(cell, kind, joins)
            slides[-1].notes += map(key_to, re.findall(r'lab\.predict\("(.+?)"', part.source))
        elif part.source.startswith("<details>"):
            last.notes.append(part.source)
        elif SHOWN.match(part.source):
            show(part, "text")
        else:
            said.append(part.source)
    slides[-1].notes += said
    return [slide for slide in slides if slide.cells]
