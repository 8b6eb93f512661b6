"""`lab.Contract`: choose a subject, and show the contract as a board or run it as tests."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any

from liarlab.core.front import Front, Subject
from liarlab.core.learner_code import Function
from liarlab.core.matrix import Matrix
from liarlab.core.mutant import Mutant
from liarlab.core.written import WrittenContract
from liarlab.errors import LabError
from liarlab.transports.http_api import AppApi, HttpApi


class ShownMatrix(Matrix):
    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        from liarlab.boards.matrix import matrix_view  # a test file needs no widgets

        return matrix_view(self)._repr_mimebundle_()


class Contract(WrittenContract):
    """Clauses, mutants and twins of your own. docs/contract.md describes it.

    `url` is an HTTP API, `app` a function that makes a WSGI or ASGI app, and `server` an MCP
    server's command or URL. `reset(client)` is called before each run of a check.
    """

    def __init__(
        self,
        url: str | None = None,
        *,
        app: Callable[[], Any] | None = None,
        server: Any = None,
        headers: Mapping[str, str] | None = None,
        reset: Function | None = None,
    ) -> None:
        if sum(given is not None for given in (url, app, server)) != 1:
            raise LabError("Name one subject: url= or app= for HTTP, or server= for MCP.")
        for name, value in (headers or {}).items():
            if not isinstance(value, str):
                raise LabError(f"The header {name} must be a str, and is a {type(value).__name__}.")
        target: Subject
        if server is not None:
            from liarlab.own.mcp_server import McpServer  # needs processes, which a browser lacks

            target = McpServer(server, headers)
        else:
            target = AppApi(app, headers) if app else HttpApi(str(url), headers)
        super().__init__(target, reset)

    def matrix(self, step: Callable[[str], None] = lambda _: None) -> Matrix:
        """True only if the real subject and the twins keep every clause, and each clause has a
        mutant that breaks it alone."""
        return ShownMatrix(**vars(super().matrix(step)))

    def board(self, on: str | Iterable[str] | None = None) -> Any:
        """A switch for each mutant and twin. The first is on, unless `on` names others."""
        from liarlab.boards.live import NotebookBoard  # a test file needs no widgets
        from liarlab.display.view import View

        if not (self.clauses and self.mutants):
            return View("The board needs a check and a mutant. Write them, and run this again.")
        ids = list(self.mutants)[:1] if on is None else [on] if isinstance(on, str) else list(on)
        return NotebookBoard(self, [mutant.id for mutant in self._named(ids)])

    def client(self, *on: str) -> AbstractContextManager[Any]:
        """A client as a check gets it, behind these mutants: `with orders.client() as api:`."""
        return self.target.client(Front(self.target, self._named(on)))

    def _named(self, ids: Sequence[str]) -> list[Mutant[Any]]:
        if unknown := [id for id in ids if id not in self.mutants]:
            raise LabError(f"There is no {unknown[0]!r}. There are: {', '.join(self.mutants)}.")
        return [self.mutants[id] for id in ids]

    def tests(self) -> Callable[..., None]:
        """The matrix as pytest tests. End a test file with `test_orders = orders.tests()`."""
        from liarlab.own.as_tests import as_tests  # a browser has no pytest

        return as_tests(self)
