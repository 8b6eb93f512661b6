"""The shop as a contract: anyone's clauses, on the real shop and on each of its variants."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import httpx2

from liarlab.contracts.shop.promises import PROMISES
from liarlab.contracts.shop.service import Shop
from liarlab.contracts.shop.variants import LIARS, TWINS
from liarlab.core.clause import ClauseSet
from liarlab.core.contract import BaseContract
from liarlab.core.front import Interceptor
from liarlab.core.matrix import Row
from liarlab.core.mutant import Mutant
from liarlab.core.written import WrittenContract
from liarlab.transports.http_api import AppApi, answer

api_of = cache(AppApi)


class ShopContract(BaseContract):
    subject = "shop"
    all_must_pass = True

    def __init__(self, clauses: ClauseSet[Any] = PROMISES.clauses) -> None:
        self.clauses, self.mutants = clauses, {each.id: each for each in LIARS + TWINS}

    def run(self, on: Sequence[Mutant[Any]], clauses: Iterable[str]) -> Row:
        """A variant is a shop of its own, so only one can be on."""
        shop = WrittenContract(api_of(on[0].edits if on else Shop))
        shop.clauses = self.clauses
        return replace(shop.run([], clauses), on=tuple(on))

    def difference(self, row: Row) -> list[str]:
        """Send the requests of the broken promise to both shops, and compare their replies."""
        [variant] = row.on
        other = httpx2.WSGITransport(variant.edits())

        def answered_by_the_variant(request: httpx2.Request, send: Any) -> httpx2.Response:
            send(request)
            return answer(other.handle_request, request)

        front = replace(variant, edits=Interceptor(answered_by_the_variant, around=True))
        return PROMISES.difference(PROMISES.run([front], [variant.breaks or "once"]))
