"""The browser's Python: Pyodide from npm, and the few wheels that the kernel needs.

npm's Pyodide has a lock file that lists hundreds of packages, and holds none of them. So fetch
the ones that we need from PyPI, at the lock's versions, and make the lock list only those.
"""

import hashlib
import json
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath
from typing import Any

from packaging.utils import canonicalize_name, parse_wheel_filename

from liarlab.hosting.tools import from_npm, run
from liarlab.hosting.wheels import repack

Packages = dict[str, dict[str, Any]]

PYODIDE_VERSION = "314.0.8"  # the one that pyproject.toml's jupyterlite-pyodide-kernel is built for
SITE_PACKAGES = PurePosixPath("/lib/python3.14/site-packages")  # in that Pyodide
PYODIDE_LOCK = "pyodide-lock.json"
FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", PYODIDE_LOCK)
FROM_THE_LOCK = ("micropip", "ipython", "jedi", "jinja2", "packaging", "cloudpickle")
# httpx2 imports this in a browser only, so it is neither in the lock nor in this environment.
FROM_PYPI: Packages = {"httpx2-jsfetch": {"version": "1.0", "depends": []}}
# With what each imports. The lock lacks these, or has an older version, or no pure wheel.
# The widgets must match their JupyterLab extensions, which also come from this environment.
FROM_THIS_ENVIRONMENT = {
    "anywidget": ["ipywidgets", "psygnal", "typing-extensions"],
    "comm": [],
    "httpx2": ["httpx2-jsfetch", "idna"],
    "idna": [],
    "iniconfig": [],
    "ipywidgets": ["comm", "ipython"],
    "lazy-loader": ["packaging"],
    "markupsafe": [],
    "pluggy": [],
    "psygnal": [],
    "pytest": ["iniconfig", "packaging", "pluggy", "pygments"],
    "rich": ["pygments"],
    "typing-extensions": [],
    "voluptuous": [],
}
PRECOMPILE = """
import { readFileSync, writeFileSync } from "node:fs";
import { loadPyodide } from "./pyodide.mjs";
process.on("uncaughtException", (error) => { // or Node prints a line of a megabyte
  console.error(error.message);
  process.exit(1);
});
const pyodide = await loadPyodide({ packages: ["liarlab", "micropip", "jedi"] });
pyodide.runPython(readFileSync(process.argv[1], "utf8"));
writeFileSync("python_stdlib.zip", pyodide.FS.readFile("/compiled.zip"));
"""


def fetch_runtime(folder: Path) -> None:
    folder.mkdir(parents=True)
    for name, content in from_npm("pyodide", PYODIDE_VERSION, FILES).items():
        (folder / name).write_bytes(content)

    lock = json.loads((folder / PYODIDE_LOCK).read_bytes())
    needed = with_dependencies(FROM_THE_LOCK, lock["packages"]) | FROM_PYPI
    (folder / PYODIDE_LOCK).write_text(json.dumps({**lock, "packages": {}}), encoding="utf-8")
    pins = [f"{name}=={package['version']}" for name, package in needed.items()]
    flags = ["--no-deps", "--only-binary=:all:", "--platform=any", "--dest", str(folder)]
    flags += ["--python-version", lock["info"]["python"]]
    download = [sys.executable, "-m", "pip", "download"]
    run("fetch the kernel's wheels", *download, *flags, *pins, cwd=folder)
    for wheel in sorted(folder.glob("*.whl")):
        add_to_lock(wheel, needed[parse_wheel_filename(wheel.name)[0]]["depends"])
    for name, depends in FROM_THIS_ENVIRONMENT.items():
        add_to_lock(repack(name, folder), depends)


def with_dependencies(names: Iterable[str], locked: Mapping[str, Any]) -> Packages:
    found: Packages = {}
    for name in map(canonicalize_name, names):
        if name not in FROM_THIS_ENVIRONMENT:
            found |= {name: locked[name], **with_dependencies(locked[name]["depends"], locked)}
    return found


def add_to_lock(wheel: Path, depends: Iterable[str]) -> None:
    """List a wheel in the lock beside it, so that `import` loads it with no %pip cell."""
    name, version, *_ = parse_wheel_filename(wheel.name)
    path = wheel.with_name(PYODIDE_LOCK)
    lock = json.loads(path.read_bytes())
    lock["packages"][name] = {
        "name": name,
        "version": str(version),
        "file_name": wheel.name,
        "sha256": hashlib.sha256(wheel.read_bytes()).hexdigest(),
        "depends": [canonicalize_name(each) for each in depends],
        "imports": [name.replace("-", "_")],
        "install_dir": "site",
        "package_type": "package",
        "unvendored_tests": False,
    }
    path.write_text(json.dumps(lock), encoding="utf-8")


def precompile(folder: Path) -> None:
    """Only that Pyodide can write its own bytecode, so Node runs it."""
    script = Path(__file__).with_name("precompile.py")
    node = ["node", "--input-type=module", "--eval", PRECOMPILE]
    run("compile the browser's Python", *node, script, cwd=folder)


def bytes_to_fetch(folder: Path) -> int:
    """What Pyodide fetches as it starts. Its own scripts are imported, which nothing can count."""
    return sum(file.stat().st_size for file in folder.iterdir() if file.suffix != ".mjs")
