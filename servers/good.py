"""The good server: three tools, a catalog that never moves, and stamps that say so.

python servers/good.py              # stdio
python servers/good.py --http 8000  # http://127.0.0.1:8000/mcp; port 0 picks a free one
"""

from typing import Annotated, get_args

import click
from mcp.server.caching import CacheableMethod, CacheHint
from mcp.server.mcpserver import Elicit, MCPServer, Resolve
from pydantic import BaseModel

server = MCPServer(
    "liarlab-good",
    version="1.0",
    instructions="A server to practise on.",
    # True only because every caller gets the same answers, for as long as the process lives.
    cache_hints=dict.fromkeys(get_args(CacheableMethod), CacheHint(ttl_ms=60_000, scope="public")),
    # Otherwise the SDK declares listChanged, a promise that this server has no use for.
    subscriptions=False,
)


@server.tool()
def health() -> dict[str, str]:
    """Say whether the server is up."""
    return {"status": "ok", "tier": "GOOD"}


@server.tool()
def echo(message: str) -> str:
    """Repeat a message."""
    return message


class Consent(BaseModel):
    confirm: bool


def ask_first(message: str) -> Elicit[Consent]:
    return Elicit(f"Repeat {message!r}?", Consent)


@server.tool()
def confirm_echo(message: str, consent: Annotated[Consent, Resolve(ask_first)]) -> str:
    """Repeat a message, once the user agrees."""
    return message if consent.confirm else "Not confirmed."


# The lessons are about the tools. These give the other stamped methods something to say.
for topic in ("about", "stamps"):
    server.prompt(f"explain_{topic}")(lambda: "Explain it.")
    server.resource(f"liarlab://{topic}", name=topic)(lambda: "The same for every caller.")
    server.resource(f"liarlab://{topic}/{{word}}", name=topic)(lambda word: word)


@click.command(help="The good server.")
@click.option("--http", "port", type=int, metavar="PORT", help="Serve HTTP on loopback, not stdio.")
def main(port: int | None) -> None:
    if port is None:
        server.run()
    else:
        server.run("streamable-http", host="127.0.0.1", port=port)


if __name__ == "__main__":
    main()
