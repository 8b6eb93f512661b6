"""Lesson 10's patient: a server with the SDK's defaults. Its fault is left in on purpose."""

import threading
import time
from pathlib import Path

from mcp.server.mcpserver import MCPServer

server = MCPServer("notes")
notes: list[str] = []


@server.tool()
def add_note(text: str) -> int:
    """Keep a note, and return how many there are."""
    notes.append(text)
    return len(notes)


@server.tool()
def read_notes() -> list[str]:
    """Return every note."""
    return notes


def export_notes() -> str:
    """Return every note as one text."""
    return "\n".join(notes)


def watch_feature_flag() -> None:
    while not Path(__file__).with_name("export.on").exists():
        time.sleep(0.05)
    server.add_tool(export_notes)


if __name__ == "__main__":
    threading.Thread(target=watch_feature_flag, daemon=True).start()
    server.run()
