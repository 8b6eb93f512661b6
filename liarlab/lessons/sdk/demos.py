"""Two experiments on who gets hurt, with the SDK's real client and cache as the victim."""

from contextlib import AsyncExitStack
from dataclasses import dataclass, field

import anyio
from mcp import Client
from mcp.client.caching import CacheConfig, CacheEntry, CacheKey, InMemoryResponseCacheStore

from liarlab.bundled.role import Role
from liarlab.bundled.servers import launch
from liarlab.bundled.source import source
from liarlab.contracts.server.clauses.reuse import NOTICE_S
from liarlab.lessons.sdk import client as sdk
from liarlab.probe.steps import walk

END_MS = 4400
EVERY_MS = 400


@dataclass(frozen=True)
class Use:
    """The client looked at its list, and called the doomed tool if it was there."""

    at: int
    listed: bool
    worked: bool

    @property
    def failed(self) -> bool:
        return self.listed and not self.worked


@dataclass
class Story:
    change_at: int
    tool: str = ""
    replies: list[tuple[int, int]] = field(default_factory=list)  # (came, fresh until)
    gone_at: int | None = None  # when the server stopped listing the tool
    countdown: dict[int, int] = field(default_factory=dict)  # until then, its ttlMs at each time
    notified_at: int | None = None
    uses: list[Use] = field(default_factory=list)

    @property
    def stale(self) -> tuple[int, int] | None:
        """From the moment the tool went until the cache gave up the list that offered it."""
        if self.gone_at is None:
            return None
        if self.notified_at is not None and not any(use.failed for use in self.uses):
            return None
        until = min((use.at for use in self.uses if not use.listed), default=END_MS)
        return (self.gone_at, until) if until > self.gone_at else None


def live_through_change(server: str, change_at: int, listens: bool, *twins: str) -> Story:
    """Both sides read one hand-wound clock, so seconds take no time and every run is alike."""
    role = Role.of([server, "short-ttl", *twins])
    story, now = Story(change_at), 0

    class Recorder(InMemoryResponseCacheStore):
        async def set(self, key: CacheKey, entry: CacheEntry) -> None:
            story.replies.append((now, round((entry.expires_at or 0) * 1000)))
            await super().set(key, entry)

    async def use(client: Client) -> Use:
        names = [tool.name for tool in (await client.list_tools()).tools]
        story.tool = story.tool or names[-1]
        listed = story.tool in names
        worked = listed and (await sdk.call_text(client, story.tool, {"message": "hi"}))[0]
        return Use(now, listed, worked)

    def ask_the_server() -> None:
        with source().playing(role, http=True, clock=now / 1000) as link:
            truth = walk(link, "the truth")
        if story.tool in truth.names:
            story.countdown[now] = round(truth.ttl_ms)
        else:
            story.gone_at = now

    async def work() -> Story:
        nonlocal now
        cache = CacheConfig(Recorder(), partition="me", clock=lambda: now / 1000)
        async with AsyncExitStack() as stack:
            client = await stack.enter_async_context(sdk.client_for(source().url(role, 0), cache))
            tools, listener = client.server_capabilities.tools, None
            if listens and tools and tools.list_changed:
                listener = await stack.enter_async_context(client.listen(tools_list_changed=True))
            uses = range(0, END_MS + 1, EVERY_MS)
            for now in sorted({*uses, change_at}):
                source().url(role, now / 1000)
                if now in uses:  # a change at the very moment of a use comes just after it
                    story.uses.append(await use(client))
                if now == change_at:
                    role.change_file.touch()
                if now >= change_at and story.gone_at is None:
                    ask_the_server()
                if now == change_at and listener:
                    with anyio.move_on_after(NOTICE_S * 2):
                        await anext(listener)
                        story.notified_at = now
        return story

    return sdk.run(work)


@dataclass(frozen=True)
class Visit:
    caller: str
    scope: str
    served: list[str]  # through the shared cache
    own: list[str]  # what the server tells this caller

    @property
    def leaked(self) -> list[str]:
        """The tools that the cache showed this caller, and that the server would not have."""
        return [name for name in self.served if name not in self.own]

    @property
    def withheld(self) -> list[str]:
        """The caller's own tools that the cache left out."""
        return [name for name in self.own if name not in self.served]


def share_a_cache(server: str, callers: list[str], share_public: bool) -> list[Visit]:
    live, store = launch(server, http=True), InMemoryResponseCacheStore()
    visits = []
    for caller in callers:
        token = f"{caller}-token"
        cache = CacheConfig(store, partition=caller, share_public=share_public)
        client = sdk.sdk_client(live, token, cache=cache)
        served, own = client.names(), live.as_caller(token).list_tools()
        names = [tool["name"] for tool in own["tools"]]
        visits.append(Visit(caller, own["cacheScope"], served, names))
    return visits
