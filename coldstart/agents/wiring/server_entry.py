"""Our entry in a client's list of MCP servers. Keys that the user added to it, such as ``env``, stay."""

from __future__ import annotations

from coldstart.agents.editors import json_text, toml_table
from coldstart.agents.invocation import Invocation
from coldstart.agents.wiring import command_lines
from coldstart.agents.wiring.clients import CLAUDE, CODEX, CURSOR, Client
from coldstart.agents.wiring.draft import Draft, Unsuitable

_JSON_PLACE = ("mcpServers", "coldstart")
_TOML_TABLE = ("mcp_servers", "coldstart")
_NODE_SERVERS = ("coldstart/dist/index.js", "coldstart-mcp/dist/index.js", "@cstart/coldstart")
_EXTRA_KEYS: dict[str, dict[str, object]] = {
    CLAUDE.name: {"alwaysLoad": True},  # otherwise the tools hide behind a tool search
    CURSOR.name: {"type": "stdio"},
}


def add(draft: Draft, client: Client, invocation: Invocation) -> None:
    root_variable = "workspaceFolder" if client is CURSOR else ""  # where Cursor starts a server is unknown
    command, *arguments = command_lines.server(invocation, client.mcp_file, root_variable)
    values: dict[str, object] = {"command": command, "args": arguments, **_EXTRA_KEYS.get(client.name, {})}
    if client is CODEX:
        draft.edit(client.mcp_file, lambda text: toml_table.put(text, _TOML_TABLE, values))
    else:
        draft.edit(client.mcp_file, lambda text: _put_json(text, values), start_with="{}\n")


def remove(draft: Draft, client: Client) -> None:
    if client is CODEX:
        draft.strip(client.mcp_file, lambda text: toml_table.remove(text, _TOML_TABLE))
    else:
        draft.strip(client.mcp_file, _remove_json, ("{}",))


def starts_node_tool(draft: Draft, client: Client) -> bool:
    try:
        text = (draft.read(client.mcp_file) or "").replace("\\\\", "/")
    except Unsuitable:
        return False
    return any(mark in text for mark in _NODE_SERVERS)


def _put_json(text: str, values: dict[str, object]) -> str:
    json_text.get(text, _JSON_PLACE, dict)  # refuses a file of another shape
    for key, value in values.items():
        text = json_text.put(text, (*_JSON_PLACE, key), value)
    return text


def _remove_json(text: str) -> str:
    present = _JSON_PLACE[1] in json_text.get(text, _JSON_PLACE[:1], dict)
    return json_text.remove(text, _JSON_PLACE) if present else text
