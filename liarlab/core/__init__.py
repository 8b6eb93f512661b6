"""The method, with nothing of MCP or HTTP in it: clauses, mutants, verdicts and the matrix."""
