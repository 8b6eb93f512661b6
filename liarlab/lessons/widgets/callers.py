"""Lesson 8's view: what an admin and a guest each get from one shared cache."""

from liarlab.display.panel import Panel, Picture, Values
from liarlab.display.view import render
from liarlab.errors import LabError, interruptible
from liarlab.lessons.sdk.demos import Visit, share_a_cache

SERVERS = {"public-but-personal": "stamp public", "personal-private": "stamp private"}
CALLERS = ["admin", "guest"]


def headline(visits: list[Visit]) -> str:
    first, second = visits
    if leaked := second.leaked:
        return f"✗ LEAK: the {second.caller} was shown {', '.join(leaked)}."
    if lost := second.withheld:
        return f"✗ WRONG LIST: the {second.caller} got the {first.caller}'s, without {lost[0]}."
    return "✓ No leak: each caller got their own list."


class TwoCallers(Panel):
    kind = "callers"

    def draw(self, values: Values) -> Picture:
        callers = CALLERS if values["first"] == "admin" else CALLERS[::-1]
        visits = share_a_cache(values["server"], callers, values["share_public"])
        rows = [f"  {visit.caller} was served {', '.join(visit.served)}" for visit in visits]
        words = headline(visits)
        html = render("callers", headline=words, visits=visits, servers=SERVERS, values=values)
        return Picture("\n".join([words, *rows]), html, words)


@interruptible
def two_callers(server: str = "public-but-personal") -> Panel:
    """Two callers behind one cache. Moving a control runs the experiment again."""
    if server not in SERVERS:
        raise LabError(f"This view's servers are: {', '.join(SERVERS)}.")
    return TwoCallers(
        {"server": [*SERVERS], "first": CALLERS, "share_public": (False, True)},
        {"server": server, "first": "admin", "share_public": True},
    )
