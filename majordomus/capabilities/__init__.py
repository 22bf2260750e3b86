"""Each operation, declared once. The command line, MCP and HTTP all call these functions."""
