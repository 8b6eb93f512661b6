"""Why an audit of a client proved less than it might. No clause says this of the whole run."""

from collections.abc import Iterator

from liarlab.contracts.client.observation import LIST, READ, ClientObservation
from liarlab.text import clip

# In these the server sends what a client may refuse, so an error there is no news.
MAY_BE_REFUSED = {"missing", "negative", "retry", "bad cursor", "error"}


def remarks(seen: ClientObservation) -> Iterator[str]:
    asks = [ask for t in seen.trials if t.experiment not in MAY_BE_REFUSED for ask in t.asks]
    if empty := [ask for ask in asks if not ask.handed]:
        errors = [f" The first error was: {clip(ask.error, 200)}" for ask in empty if ask.error]
        yield (
            f"Of {len(asks)} ordinary asks, {len(empty)} gave nothing that the server had sent, "
            f"and prove nothing.{''.join(errors[:1])}"
        )
    cached = {kind.method for kind in seen.cached}
    if uncached := [method for method in (LIST, READ) if method not in cached]:
        yield (
            f"It was not seen to reuse a result of {' or '.join(uncached)}. "
            "So the passes above say nothing about caching those."
        )
    if cached and not any(ask.listening for ask in asks):
        yield "It opened no subscriptions/listen request, so it was told of no change."
