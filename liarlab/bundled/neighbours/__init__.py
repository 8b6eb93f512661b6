"""Servers one small step from the good one, made by rule, for the exercise checks.

A neighbour does not say which clause it breaks. That is worked out from what it sends.
"""

from liarlab.bundled.neighbours import one_reply, several_replies
from liarlab.liar.mutant import Lie

FAMILIES: dict[str, list[Lie]] = {
    "stamps": [*one_reply.stamps()],
    "catalogs": [*one_reply.catalogs()],
    "decoys": [*one_reply.stamp_decoys(), *one_reply.name_decoys()],
    "later lists": [*several_replies.later_lists()],
    "restarts": [*several_replies.restarts()],
    "after a call": [*several_replies.after_a_call()],
    "pages": [*several_replies.pages()],
    "callers": [*several_replies.callers()],
    "locks": [*several_replies.locks()],
}
