"""Play a recorded honest run through some lies, with no process, to see if they could be told."""

from collections.abc import Sequence

from liarlab.errors import LabError
from liarlab.liar.account import Account
from liarlab.liar.engine import Engine
from liarlab.liar.journal import Journal
from liarlab.liar.mutant import Lie
from liarlab.liar.relay import Relay
from liarlab.transports import frames


def replay(honest: Journal, lies: Sequence[Lie]) -> Journal:
    """What a relay with these lies would record, if the client went on as it did with none.

    A client may well act otherwise once it is lied to. So only an empty `told` is certain.
    """
    journal = Journal()
    relays: dict[str, Relay] = {}
    account = Account(record=journal.add)
    possible = account.without_a_trigger(lies)
    try:
        for event in honest.events:
            if "message" not in event:
                continue
            if (relay := relays.get(who := event.get("relay", ""))) is None:
                engine = Engine(possible, event["launch"], account=account, http=event["http"])
                relay = relays[who] = Relay(engine, nowhere, nowhere)
            line = frames.encode(event["message"])
            if event["event"] == "request":
                relay.from_client(line, caller=event["caller"])
            else:
                relay.from_server(line)
    except LabError as error:
        journal.crashes.append(str(error))
    return journal


def nowhere(line: bytes) -> None:
    pass
