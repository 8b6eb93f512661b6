"""One warm shop process, and clients that each get a fresh shop inside it."""

import atexit
import sys
import threading
import uuid
from collections.abc import Sequence

import httpx2

from liarlab.contracts.shop.relay import Mutant, edited
from liarlab.contracts.shop.unseen import REAL, VARIANTS, Variant
from liarlab.errors import LabError, ProbeError
from liarlab.transports.process import Process


class Service:
    def __init__(self) -> None:
        self._lock = threading.Lock()  # a board's callback may run beside a cell
        self._process: Process | None = None
        self._url = ""
        # A transport of our own ignores HTTP_PROXY. The shop has no TLS, so load no certificates.
        self.wire = httpx2.HTTPTransport(verify=False)

    @property
    def url(self) -> str:
        """Starts the process, if it is not running."""
        with self._lock:
            if not (self._process and self._process.running and self._url):
                self.close()
                self._process = Process(
                    [sys.executable, "-P", "-m", "liarlab.contracts.shop.unseen"]
                )
                self._url = self._process.stdout.readline().decode().strip()
                if not self._url:
                    self._process.close()
                    raise ProbeError(f"The shop did not start.\n{self._process.stderr}")
            return self._url

    def close(self) -> None:
        if self._process:
            self._process.close()
        self._process, self._url = None, ""


SERVICE = Service()
atexit.register(SERVICE.close)


class Front(httpx2.BaseTransport):
    """Stands between a client and its shop, and hands each real reply to the mutants."""

    def __init__(self, variant: Variant, mutants: Sequence[Mutant], limit: int | None) -> None:
        self._sandbox = f"{VARIANTS.index(variant)}/{uuid.uuid4().hex}"
        self._mutants = mutants
        self._limit = limit
        self._requests = 0

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        self._requests += 1
        if self._limit and self._requests > self._limit:
            raise LabError(f"More than {self._limit} requests in one check. Does a loop never end?")
        request.headers["X-Sandbox"] = self._sandbox
        try:
            reply = SERVICE.wire.handle_request(request)
        except httpx2.NetworkError:
            raise ProbeError("The shop stopped. Get a new client, and it starts again.") from None
        finally:
            del request.headers["X-Sandbox"]
        for mutant in self._mutants:
            reply.request = request
            reply = edited(reply, mutant)
        return reply


def client(
    variant: Variant = REAL, mutants: Sequence[Mutant] = (), limit: int | None = None
) -> httpx2.Client:
    return httpx2.Client(base_url=SERVICE.url, transport=Front(variant, mutants, limit))
