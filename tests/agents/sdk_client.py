"""Drives the server named by the arguments with the official MCP SDK, and prints what it saw as JSON."""

import asyncio
import json
import os
import sys

from mcp import Client, StdioServerParameters


async def session(mode):
    server = StdioServerParameters(command=sys.argv[1], args=sys.argv[2:], env=dict(os.environ))
    async with Client(server, mode=mode) as client:
        return {
            "revision": client.protocol_version,
            "tools": [tool.name for tool in (await client.list_tools()).tools],
            "find": (await client.call_tool("find", {"query": "total"})).content[0].text,
            "refused": (await client.call_tool("gs", {})).is_error,
        }


if __name__ == "__main__":
    print(json.dumps([asyncio.run(session(mode)) for mode in ("legacy", "auto")]))
