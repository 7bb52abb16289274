"""What makes a coding agent use coldstart: wiring, hooks and the MCP server. May import all but ``cli``."""
