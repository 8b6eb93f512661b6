"""Offer a file in a cell's output. A browser's kernel may have no other way to hand it over."""

from urllib.parse import quote

from liarlab.display.view import render


def download(said: str, name: str, content: str | bytes) -> str:
    """HTML, whose link holds the file whole. A text can be read there too."""
    text = content if isinstance(content, str) else ""
    return render("download", said=said, name=name, data=quote(content), text=text)
