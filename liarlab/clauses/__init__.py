"""One pure predicate per clause: an observation goes in, a finding comes out."""

# isort: off
from liarlab.clauses.core import CLAUSES, Clause, Finding, Verdict, judge, select
from liarlab.clauses import one_list, more_looks, reuse  # noqa: F401  (they register, in order)

ONE_LIST = [id for id, c in CLAUSES.items() if c.predicate.__module__ == one_list.__name__]

__all__ = ["CLAUSES", "ONE_LIST", "Clause", "Finding", "Verdict", "judge", "select"]
