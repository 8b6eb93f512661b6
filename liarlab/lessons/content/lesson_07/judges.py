"""The judges of lesson 7: checks that look twice."""

from collections.abc import Callable, Iterator

from liarlab.bundled.judge import judge_bundled
from liarlab.contracts.server.observation import Observation
from liarlab.lessons.checking.cases import about
from liarlab.lessons.checking.checker import Case, Outcome, predicate, reader
from liarlab.lessons.checking.family import holds_still, observed, role, servers
from liarlab.lessons.checking.watched import Watched
from liarlab.text import count

MAX_PAGES = 20


def experiment(
    answer: object,
    clause: str,
    tried: list[str],
    decided: Callable[[Observation], bool] = lambda _: True,
) -> Outcome:
    """Judge a check that runs its own experiment. The lesson comes to pages only later."""

    def cases() -> Iterator[Case]:
        for server in tried:
            seen, verdicts = observed(server)
            want = verdicts[clause].holds
            if want is not None and len(seen.first.pages) == 1 and decided(seen):
                live = Watched(server, "A few looks are enough.")
                yield Case(server, (live,), want, about(server) + verdicts[clause].evidence)

    return predicate(answer, cases())


def order_repeatable(answer: object) -> Outcome:
    return experiment(answer, "order-repeatable", servers("later lists"))


def order_survives_restart(answer: object) -> Outcome:
    return experiment(answer, "order-survives-restart", servers("restarts"))


def definitions_survive_restart(answer: object) -> Outcome:
    def decided(seen: Observation) -> bool:
        """If a definition moves within a process, the answer depends on which looks are taken."""
        return all(walk.fingerprint == seen.first.fingerprint for walk in seen.repeats)

    tried = [*servers("restarts"), "restart-order + each-launch-3rd-description"]
    return experiment(answer, "definitions-survive-restart", tried, decided)


def stateless(answer: object) -> Outcome:
    def decided(seen: Observation) -> bool:
        """The exercise is the half of the clause that is about a call."""
        return seen.bare is not None and set(seen.bare.names) == set(seen.first.names)

    return experiment(answer, "stateless", servers("after a call"), decided)


def walk_pages(answer: object) -> Outcome:
    def cases() -> Iterator[Case]:
        for server in dict.fromkeys(["paged", *servers("pages")]):
            seen, _ = judge_bundled(role(server), ["order-repeatable"])  # two walks
            walk = seen.first
            if walk.end == "loop" or (walk.readable and holds_still(seen)):
                ends = walk.readable and len(walk.pages) <= MAX_PAGES
                length = count(len(walk.pages), "page") if walk.readable else "no last page"
                live = Watched(server, f"Return None if there is more after {MAX_PAGES} pages.")
                want = walk.names if ends else None
                yield Case(server, (live,), want, f"{about(server)}Its list has {length}.")

    return reader(answer, cases())
