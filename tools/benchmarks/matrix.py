"""The matrix on warm processes, against new ones."""

import json
from collections.abc import Iterator

from liarlab.bundled.contract import ServerContract
from tools.benchmarks import LIARLAB, output, seconds

SAMPLE = 15  # every server on new processes would take a quarter of an hour


def run() -> Iterator[str]:
    printed: list[bytes] = []
    warm = seconds(lambda: printed.append(output(*LIARLAB, "matrix", "--json")), 1)
    rows = json.loads(printed[0])["servers"]
    sample = list(rows)[:: len(rows) // SAMPLE]
    again: dict[str, object] = {}
    contract = ServerContract(sample[1:], fresh=True)  # the first is the good server
    fresh = seconds(lambda: again.update(contract.matrix().to_json()["servers"]), 1)
    each_warm, each_fresh = warm / len(rows), fresh / len(sample)
    yield (
        f"matrix: {warm:.1f} s for {len(rows)} servers, {each_warm:.2f} s each, against "
        f"{each_fresh:.1f} s each for {len(sample)} of them on new processes, "
        f"{each_warm / each_fresh:.2f} of it (target: 0.2); "
        f"{'the same' if again.items() <= rows.items() else 'DIFFERENT'} verdicts"
    )
