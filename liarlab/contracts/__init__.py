"""The course's three contracts: an MCP server's, an MCP client's and the shop's."""
