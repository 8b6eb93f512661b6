"""A throwaway copy of the servers, to edit and to run real pytest against."""

import ast
import re
import shutil
from contextlib import closing
from pathlib import Path

from liarlab.bundled.pool import Pool
from liarlab.bundled.pytest_process import PytestProcess
from liarlab.bundled.role import IdOrLie, Role
from liarlab.bundled.servers import first_page
from liarlab.core.pytest_run import TestRun
from liarlab.display.spinner import working
from liarlab.errors import interruptible
from liarlab.liar.library import load
from liarlab.paths import SERVERS, new_path
from liarlab.transports.frames import Json

MAIN = 'if __name__ == "__main__":'


class Scratch:
    def __init__(self) -> None:
        self.folder = new_path()
        self._servers = self.folder / "servers"
        self._servers.mkdir(parents=True)
        for file in [*SERVERS.glob("*.py"), *SERVERS.glob("*.toml")]:
            shutil.copyfile(file, self._servers / file.name)

    def __repr__(self) -> str:
        return "<a scratch copy of the servers>"

    def read(self, name: str) -> str:
        return (self.folder / name).read_text(encoding="utf-8")

    def write(self, name: str, text: str) -> Path:
        (self.folder / name).write_text(text, encoding="utf-8")
        return self.folder / name

    def edit_good(self, code: str) -> None:
        """Add code to good.py, just before it starts serving."""
        self.write("servers/good.py", self.read("servers/good.py").replace(MAIN, f"{code}\n{MAIN}"))

    def advertise(self, tool: str) -> None:
        """Add a tool to the end of the advertised catalog."""
        terms = self.read("servers/contract.toml")
        self.write("servers/contract.toml", re.sub(r"(?m)^(tools = .*)]", rf'\1, "{tool}"]', terms))

    def mend(self, *mutants: str) -> None:
        """Empty these mutants' functions, as a well-meaning colleague might."""
        names = {load().find(id).edit.__name__ for id in mutants}
        tree = ast.parse(self.read("servers/mutants.py"))
        for node in tree.body:
            if isinstance(node, ast.FunctionDef) and node.name in names:
                node.body = [ast.Pass()]
        self.write("servers/mutants.py", ast.unparse(tree))

    def retell(self, mutant: str, *lies: str) -> None:
        """Make a mutant tell these lies in place of its own. Each must be of another stage."""
        name, *others = (load().find(id).edit.__name__ for id in (mutant, *lies))
        edits = ", ".join(f"**{other}.edits" for other in others)
        line = f"import dataclasses; {name} = dataclasses.replace({name}, edits={{{edits}}})"
        self.write("servers/mutants.py", f"{self.read('servers/mutants.py')}\n{line}\n")

    @interruptible
    def ask(self, *server: IdOrLie) -> Json:
        """As `liarlab.ask`, from a new process of this copy."""
        with closing(Pool(self._servers)) as pool:
            return first_page(pool, Role.of(server))

    @interruptible
    def pytest(self, source: str, *options: str) -> TestRun:
        """Run `source` as a test file, in a pytest process whose servers are this copy's."""
        with working("Running pytest", 1) as step, closing(PytestProcess()) as process:
            process.begin(self.folder, source, *options)
            step("a real process")
            return process.result()


def scratch() -> Scratch:
    """A new temporary folder that holds a copy of `servers/`. It goes when the kernel does."""
    return Scratch()
