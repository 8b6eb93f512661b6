"""Serve a built site as a static host would, and drive JupyterLab or JupyterLite in Chromium."""

import copy
import functools
import os
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

PREFIX = "/some/prefix"
# Another name for this machine. A browser trusts it no more than any host on plain HTTP.
CLASSROOM = "classroom.test"
PANEL = "window.jupyterapp?.shell.currentWidget"


class Host(ThreadingHTTPServer):
    """Serves a folder under PREFIX only, uncompressed, and counts the bytes."""

    def __init__(self, folder: Path) -> None:
        super().__init__(("127.0.0.1", 0), functools.partial(Handler, directory=folder))
        self.url = f"http://127.0.0.1:{self.server_port}{PREFIX}/"
        self.sent: list[tuple[str, int]] = []  # a path, and its size


class Handler(SimpleHTTPRequestHandler):
    server: Host

    def do_GET(self) -> None:
        if self.path.startswith(f"{PREFIX}/"):
            self.path = self.path.removeprefix(PREFIX)
            super().do_GET()
        else:
            self.send_error(404)

    def copyfile(self, source: Any, outputfile: Any) -> None:
        self.server.sent.append((urlsplit(self.path).path, outputfile.write(source.read())))

    def log_message(self, format: str, *args: Any) -> None:
        pass


@contextmanager
def hosted(folder: Path) -> Iterator[Host]:
    with Host(folder) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        try:
            yield host
        finally:
            host.shutdown()


@contextmanager
def chromium() -> Iterator[Any]:
    """A browser that can reach no host but this one."""
    from playwright.sync_api import sync_playwright

    rules = f"MAP {CLASSROOM} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    flags = [f"--host-resolver-rules={rules}", "--no-proxy-server"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


def can_run(*programs: str) -> bool:
    """In CI a missing program is a failure, and not a reason to skip."""
    return "CI" in os.environ or all(map(shutil.which, programs))


class Learner:
    """One person's browser profile, and one of its tabs."""

    def __init__(self, browser: Any, width: int = 1280, **options: object) -> None:
        context = browser.new_context(viewport={"width": width, "height": 720}, **options)
        context.set_default_timeout(240_000)
        self.requested: list[str] = []  # by the page and by its workers
        context.on("request", lambda request: self.requested.append(request.url))
        self.page = context.new_page()

    def in_a_new_tab(self) -> "Learner":
        other = copy.copy(self)
        other.page = self.page.context.new_page()
        return other

    def command(self, name: str, **args: object) -> None:
        script = "([name, args]) => window.jupyterapp.commands.execute(name, args).then(() => {})"
        self.page.evaluate(script, [name, args])

    def wait_for_kernel(self, path: str) -> None:
        self.page.wait_for_function(
            f"""path => {PANEL}?.context?.path === path
                && {PANEL}.sessionContext.session?.kernel?.status === 'idle'""",
            arg=path,
            polling=100,
        )

    def wait_for_autosave(self) -> None:
        self.page.wait_for_function(f"!{PANEL}.context.model.dirty", polling=100)

    def move_on_to(self, path: str) -> None:
        """Open first, then close: closing the last tab brings up a launcher, which takes focus."""
        self.wait_for_autosave()
        last = self.page.evaluate_handle(PANEL)
        last.evaluate("panel => panel.sessionContext.shutdown()")
        self.command("docmanager:open", path=path)
        self.wait_for_kernel(path)
        last.evaluate("panel => panel.dispose()")

    def code_cells(self) -> list[Any]:
        cells = self.page.evaluate(f"{PANEL}.content.model.toJSON().cells")
        return [cell for cell in cells if cell["cell_type"] == "code"]

    def write(self, sources: dict[str, str]) -> None:
        """Replace the text of the cells with these ids."""
        self.page.evaluate(
            f"""sources => [...{PANEL}.content.model.cells]
                .filter(cell => cell.id in sources)
                .forEach(cell => cell.sharedModel.setSource(sources[cell.id]))""",
            sources,
        )

    def scroll_to(self, *texts: str) -> None:
        """To the first code cell that holds all of `texts`. Cells off screen are not drawn."""
        self.page.evaluate(
            f"""texts => {{
                const notebook = {PANEL}.content
                notebook.activeCellIndex = [...notebook.model.cells].findIndex(
                    cell => cell.type === 'code'
                        && texts.every(text => cell.sharedModel.getSource().includes(text)))
                return notebook.scrollToItem(notebook.activeCellIndex, 'start')
            }}""",
            list(texts),
        )

    def run(self, text: str, *, and_above: bool = False) -> None:
        self.scroll_to(text)
        if and_above:
            self.command("notebook:run-all-above")
            self.scroll_to(text)
        self.command("notebook:run-cell")

    def flip(self, mutant: str) -> str:
        """Click a switch of the lesson's board, and return the headline that it leads to."""
        self.scroll_to(f'"{mutant}"', "board(")
        board = self.page.locator(".liarlab-live .liarlab-board:visible").first
        headline = board.locator(".ll-title")
        board.locator(f"input[name='{mutant}']").click()
        try:
            board.and_(self.page.locator("[data-state=ready]")).wait_for()
        except Exception as error:
            error.add_note(f"The boards say: {self.page.locator('.ll-notice').all_inner_texts()}")
            raise
        return str(headline.text_content())
