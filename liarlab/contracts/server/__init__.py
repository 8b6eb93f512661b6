"""What was observed of a server, and the clauses that judge it. Nothing here does I/O."""
