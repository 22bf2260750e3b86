"""The repository's one server (MCP, HTTP API, Cockpit), and the relay that agents reach it through."""
