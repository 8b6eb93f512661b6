"""A server for a judge to hand to an answer, which keeps track of what the answer does."""

from liarlab.bundled.servers import Server
from liarlab.lessons.checking.cases import about
from liarlab.lessons.checking.checker import Rejected
from liarlab.lessons.checking.family import role
from liarlab.transports.frames import Json

MAX_REQUESTS = 200


class Watched(Server):
    """Remembers the looks that were taken, and stops an answer that never would.

    `advice` is what this exercise has to say to such an answer.
    """

    def __init__(self, server: str, advice: str) -> None:
        super().__init__(role(server))
        self.looks: list[Json] = []
        self._name, self._advice = server, advice
        self._requests = 0
        self.request("server/discover")  # a change made before the first look must count

    def look(self) -> Json:
        self.looks.append(super().look())
        return self.looks[-1]

    def request(self, method: str, params: Json | None = None) -> Json:
        self._requests += 1
        if self._requests > MAX_REQUESTS:
            sentence = f"On {self._name}, your code was still going after {MAX_REQUESTS} requests."
            raise Rejected("wrong", f"{sentence} {self._advice}", about(self._name).strip())
        return super().request(method, params)
