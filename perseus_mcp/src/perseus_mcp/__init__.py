"""The installed plugins as an MCP server.

`stdio`, `http` and `listener` know nothing of directives, and serve any low-level `mcp` server.
"""
