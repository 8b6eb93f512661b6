"""Lesson 6's timeline, drawn from what the SDK's client and cache really did."""

from functools import cache

from liarlab.display.panel import Panel, Picture, Values
from liarlab.display.view import render
from liarlab.errors import LabError, interruptible
from liarlab.lessons.sdk.demos import END_MS, Story, live_through_change
from liarlab.text import count

SERVERS = ("changes-early", "counts-down", "announces", "silent-change")
EARLIEST, LATEST, STEP = 100, 3900, 100
RECORDED_STEP = 600  # each state takes a real experiment, so a recording has fewer
TIMES = range(EARLIEST, LATEST + 1, STEP)


def summary(server: str, story: Story) -> str:
    told = "" if story.notified_at is None else " The client was notified."
    start = f"{server}, triggered at {story.change_at} ms.{told}"
    if story.countdown:
        stamp = story.countdown[story.change_at]
        start += f" It then stamped ttlMs: {stamp}, and kept {story.tool} until {story.gone_at} ms."
    if story.stale is None:
        return f"{start} No call failed."
    since, until = story.stale
    failed = count(sum(use.failed for use in story.uses), "call")
    return f"{start} The cached list was wrong for {until - since} ms, and {failed} failed."


class Timeline(Panel):
    kind = "timeline"
    experiment = staticmethod(live_through_change)

    def draw(self, values: Values) -> Picture:
        story = self.experiment(values["server"], values["change_at"], values["listens"])
        words, times = summary(values["server"], story), self.options["change_at"]
        scales = {"servers": SERVERS, "times": times, "end": END_MS}
        html = render("timeline", story=story, summary=words, **scales, **values)
        return Picture(words, html, words)

    def playable(self) -> str:
        first = EARLIEST + (self.values["change_at"] - EARLIEST) % RECORDED_STEP
        times = range(first, LATEST + 1, RECORDED_STEP)
        return Panel.playable(RecordedTimeline({**self.options, "change_at": times}, self.values))


class RecordedTimeline(Timeline):
    experiment = staticmethod(cache(live_through_change))  # a page has several timelines


@interruptible
def timeline(server: str = "changes-early", *, change_at: int = 700, listens: bool = True) -> Panel:
    """A client that lives through a change. Moving a control runs the experiment again."""
    if server not in SERVERS:
        raise LabError(f"The timeline's servers are: {', '.join(SERVERS)}.")
    if not (isinstance(change_at, int) and EARLIEST <= change_at <= LATEST):
        raise LabError(f"change_at is a whole number of ms, from {EARLIEST} to {LATEST}.")
    return Timeline(
        {"server": SERVERS, "change_at": TIMES, "listens": (False, True)},
        {"server": server, "change_at": change_at, "listens": listens},
    )
