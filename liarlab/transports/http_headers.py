"""The headers of Streamable HTTP that take some working out."""

import re
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime

from liarlab.text import as_json
from liarlab.transports.frames import Json

NAMED_BY = {"tools/call": "name", "prompts/get": "name", "resources/read": "uri"}


def mirrored_headers(method: str, params: Json, schema: object) -> dict[str, str]:
    """What the spec makes a client copy from a request's body. `schema` is the called tool's."""
    name = params.get(NAMED_BY.get(method, ""))
    if not isinstance(name, str):
        return {}
    if re.fullmatch(r"[\w.:/@%+~-]+", name, re.ASCII) and "x-mcp-header" not in as_json(schema):
        return {"Mcp-Name": name}
    from mcp.shared import inbound  # takes a second, so only for the rare request that needs it

    marked = inbound.x_mcp_header_map(schema)
    arguments = inbound.mcp_param_headers(marked, params.get("arguments", {}))
    return {"Mcp-Name": inbound.encode_header_value(name), **arguments}


def seconds_until(retry_after: str) -> float:
    """Retry-After holds a number of seconds or a date. 0 if it holds neither."""
    with suppress(ValueError):
        if retry_after.isdecimal():
            return float(retry_after)
        return parsedate_to_datetime(retry_after).timestamp() - time.time()
    return 0
