"""Build a JupyterLite that asks no other host for anything."""

import json
import shutil
import sys
from pathlib import Path

from jupyter_core.paths import jupyter_path

from liarlab.errors import LabError
from liarlab.hosting.jupyter_setup import SAVES_EXTENSION, SETTINGS, WIDGET_EXTENSIONS
from liarlab.hosting.templating import SCRIPTS, render
from liarlab.hosting.tools import run

KERNEL = "@jupyterlite/pyodide-kernel-extension"
# Only these: whatever else is installed here may be large, or may need a server.
EXTENSIONS = (KERNEL, *WIDGET_EXTENSIONS)
# Where JupyterLite looks, in the folder that it builds from.
RUNTIME = Path("static", "pyodide")
CONTENTS = Path("files")
# JupyterLite adds its own by script. Until then, a browser may ask the host's root for one.
NO_ICON = '<link rel="icon" href="data:,">'
# The way back from run/lab/index.html to the pages.
PAGES = {"Front Page": "../../index.html", "Install the Course": "../../install.html"}
MENU = {
    "id": "liarlab-course",
    "label": "Course",
    "rank": 2000,
    "items": [
        {"command": "help:open", "args": {"text": text, "url": url, "newBrowserTab": True}}
        for text, url in PAGES.items()
    ],
}


def extension_folder(name: str) -> str:
    for folder in jupyter_path("labextensions", name):
        if Path(folder).is_dir():
            return folder
    raise LabError(f'The extension {name} is not installed. Run: pip install -e ".[site]"')


def build_lite(source: Path, output: Path, **pyodide_options: object) -> None:
    """`source` holds RUNTIME and CONTENTS. The options are those of `loadPyodide`."""
    kernel = {"disablePyPIFallback": True, "loadPyodideOptions": pyodide_options}
    overrides = json.loads((SETTINGS / "overrides.json").read_bytes())
    # A save in the page is quick, and a reload must keep what was just typed.
    overrides["@jupyterlab/docmanager-extension:plugin"]["autosaveInterval"] = 1
    overrides["@jupyterlab/mainmenu-extension:plugin"] = {"menus": [MENU]}
    page = {
        "appName": "Liarlab",
        "exposeAppInBrowser": True,
        # The default name holds the URL's path, so moving the site would lose everyone's work.
        "contentsStorageName": "Liarlab",
        "litePluginSettings": {f"{KERNEL}:kernel": kernel},
        "settingsOverrides": overrides,
    }
    build = {
        "apps": ["lab"],
        "no_sourcemaps": True,
        "no_unused_shared_packages": True,
        "ignore_sys_prefix": True,
        "federated_extensions": [*map(extension_folder, EXTENSIONS), str(SAVES_EXTENSION)],
        "output_dir": str(output),
    }
    settings = {
        "jupyter-lite.json": {"jupyter-lite-schema-version": 0, "jupyter-config-data": page},
        "jupyter_lite_config.json": {"LiteBuildConfig": build},
    }
    for name, content in settings.items():
        (source / name).write_text(json.dumps(content), encoding="utf-8")
    run("build JupyterLite", sys.executable, "-m", "jupyterlite_core", "build", cwd=source)


def add_our_scripts(lite: Path) -> None:
    """To a JupyterLite that is built. Its own addon would overrule a `pyodideUrl` set earlier."""
    for name in ("lab.js", "one-tab.js", "progress.js", "python.js"):
        shutil.copyfile(SCRIPTS / name, lite / name)

    file = lite / "jupyter-lite.json"
    config = json.loads(file.read_bytes())
    kernel = config["jupyter-config-data"]["litePluginSettings"][f"{KERNEL}:kernel"]
    kernel["pyodideUrl"] = "./python.js"
    file.write_text(json.dumps(config), encoding="utf-8")

    page = lite / "lab" / "index.html"
    html = page.read_text(encoding="utf-8").replace("</head>", f"{NO_ICON}</head>")
    page.write_text(html.replace("</body>", f"{render('lab.html')}</body>"), encoding="utf-8")
