"""The ways through the course. Each lesson.toml says which of them its lesson is on."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Route:
    title: str
    gist: str  # a few words, for wherever the route is named in passing
    summary: str


ROUTES = {
    "workshop": Route(
        "The workshop", "lessons 1 to 4", "The method in 90 minutes, and a pytest file to keep."
    ),
    "any-api": Route(
        "Any API",
        "test your own HTTP API",
        "The workshop, then the method on an HTTP API of your own.",
    ),
    "mcp": Route(
        "MCP",
        "test cache stamps in depth",
        "The workshop, then every claim that a cache stamp makes.",
    ),
}
# A learner's choice is kept with their answers to predictions, under this name.
ROUTE_QUESTION = "route"
