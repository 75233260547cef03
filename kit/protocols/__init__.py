"""Other people's tools (MCP) and other people's agents (A2A), on the protocols' official SDKs."""
