"""The MCP server: ``transport`` frames messages, ``protocol`` answers them, ``tools`` runs the commands."""
