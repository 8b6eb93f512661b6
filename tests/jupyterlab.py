"""Drive a real JupyterLab, started as a learner starts it."""

import json
import os
import re
from contextlib import contextmanager

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from liarlab.transports.process import Process
from tests.helpers import LIARLAB, eventually
from tools.browser import chromium

WINDOW = {"width": 1280, "height": 720}
CELLS = "window.jupyterapp.shell.currentWidget.content"


class Lab:
    def __init__(self, page, folder, server):
        self.page, self.folder, self.server = page, folder, server

    def command(self, name, **args):
        self.page.evaluate(f"void window.jupyterapp.commands.execute('{name}', {json.dumps(args)})")

    def open(self, path):
        self.close()
        self.command("docmanager:open", path=path)
        self.page.wait_for_function(
            """path => {
                const panel = window.jupyterapp.shell.currentWidget
                return panel?.context?.path === path
                    && panel.sessionContext.session?.kernel?.status === 'idle'
            }""",
            arg=path,
        )

    def close(self):
        self.page.evaluate(
            """async () => {
                for (const panel of [...window.jupyterapp.shell.widgets('main')]) {
                    await panel.context?.ready
                    await panel.sessionContext?.ready
                    await panel.sessionContext?.shutdown()
                    panel.dispose()
                }
            }"""
        )

    def create(self, name, *sources):
        """Open a new notebook of these cells."""
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python"}}
        notebook = new_notebook(cells=[*map(new_code_cell, sources)], metadata=kernel)
        nbformat.write(notebook, self.folder / "notebooks" / name)
        self.open(f"notebooks/{name}")

    def run_all(self):
        self.page.evaluate("window.jupyterapp.commands.execute('notebook:run-all-cells')")

    def cell(self, text):
        return self.page.locator(".jp-Cell").filter(has_text=text).first

    def restart(self):
        self.page.evaluate(
            "window.jupyterapp.shell.currentWidget.sessionContext.restartKernel().then(() => 0)"
        )

    def choose(self, menu, item):
        self.page.get_by_role("menuitem", name=menu, exact=True).click()
        self.page.get_by_role("menuitem", name=item).click()

    def cells(self):
        cells = self.page.evaluate(f"{CELLS}.model.toJSON().cells")
        return [cell for cell in cells if cell["cell_type"] == "code"]

    def height(self):
        """Of the part of the window that shows the notebook."""
        return self.page.locator(".jp-NotebookPanel .jp-WindowedPanel-outer").bounding_box()[
            "height"
        ]

    def theme(self, name):
        self.command("apputils:change-theme", theme=f"JupyterLab {name}")
        self.page.wait_for_function(f"document.body.dataset.jpThemeName == 'JupyterLab {name}'")
        self.wait_until_loaded()

    def wait_until_loaded(self):
        self.page.wait_for_function(
            """!!window.jupyterapp?.shell.currentWidget?.context?.isReady
                && !document.querySelector('#jupyterlab-splash')"""
        )


@contextmanager
def chromium_page():
    with chromium() as browser:
        page = browser.new_page(color_scheme="no-override")  # or a frame could not follow a theme
        page.set_default_timeout(90_000)
        yield page


@contextmanager
def jupyterlab(folder, page, env=None):
    settings = folder / "settings" / "@jupyterlab" / "notebook-extension"
    settings.mkdir(parents=True)
    # Otherwise cells that are off screen are not in the page.
    (settings / "tracker.jupyterlab-settings").write_text('{"windowingMode": "none"}')
    env = {
        "JUPYTERLAB_SETTINGS_DIR": str(folder / "settings"),
        "JUPYTERLAB_WORKSPACES_DIR": str(folder / "workspaces"),
        "JUPYTER_RUNTIME_DIR": str(folder / "runtime"),
        "JUPYTER_DATA_DIR": str(folder / "data"),
        "LIARLAB_PROGRESS": ".liarlab-progress",
        **(env or {}),
    }
    flags = ["--no-browser", "--ip=127.0.0.1", "--port=0", "--LabApp.expose_app_in_browser=True"]
    start = [*LIARLAB, "start", os.fspath(folder / "my-lab"), "--", *flags]
    server = Process(start, env)

    def urls():
        return re.findall(r"http://127\.0\.0\.1:[1-9]\S+token=\w+\s", server.stderr)

    try:
        eventually(lambda: urls() or not server.running, 90)
        assert urls(), server.stderr
        page.set_viewport_size(WINDOW)
        page.goto(urls()[0].strip())
        lab = Lab(page, folder / "my-lab", server)
        lab.wait_until_loaded()
        yield lab
    finally:
        server.close()
