"""The ways through the course. Each lesson.toml says which of them its lesson is on."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Route:
    title: str
    summary: str


ROUTES = {
    "workshop": Route("The workshop", "The method in 90 minutes, and a pytest file to keep."),
    "any-api": Route("Any API", "The workshop, then the method on an HTTP API of your own."),
    "mcp": Route("MCP", "The workshop, then every claim that a cache stamp makes."),
}
# A learner's choice is kept with their answers to predictions, under this name.
ROUTE_QUESTION = "route"
