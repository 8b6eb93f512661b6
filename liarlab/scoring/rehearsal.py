"""Find out from a recorded run, without running the tests, whether a lie would change a reply.

Run as a module, this is the child process in which a user's own mutant is rehearsed.
"""

import pickle
import sys
from pathlib import Path

from liarlab.errors import ProbeError
from liarlab.liar.journal import Journal
from liarlab.liar.library import load
from liarlab.liar.replay import replay
from liarlab.paths import new_path
from liarlab.scoring.suite import Suite
from liarlab.transports.listings import split_id


def rehearse(id: str, recorded: Journal, suite: Suite, timeout: float) -> Journal:
    if split_id(id)[0] in load().lies:
        return replay(recorded, load().resolve([id]))
    # A user's own may loop, print or exit, and must not take the score with it.
    handed = new_path()
    handed.write_bytes(pickle.dumps(recorded))
    child = [sys.executable, "-P", "-m", __name__, id, str(suite.mutant_file), str(handed)]
    code, _ = suite.execute(child, {}, timeout)
    if code is None:
        raise ProbeError(f"{id} ran out of time on the replies of a recorded run.")
    if not (result := handed.with_suffix(".result")).exists():
        raise ProbeError(f"{id} ended its process, with exit code {code}.")
    rehearsal: Journal = pickle.loads(result.read_bytes())
    return rehearsal


def rehearse_here(id: str, mutant_file: str, handed: str) -> None:
    lies = load().with_file(Path(mutant_file)).resolve([id])
    rehearsal = replay(pickle.loads(Path(handed).read_bytes()), lies)
    Path(handed).with_suffix(".result").write_bytes(pickle.dumps(rehearsal))


if __name__ == "__main__":
    rehearse_here(*sys.argv[1:])
