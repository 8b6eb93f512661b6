"""What was observed of a client, and the clauses that judge it. Nothing here does I/O."""
