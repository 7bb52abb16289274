"""Our entry in a client's list of MCP servers. Keys and flags that the user added to it stay."""

from __future__ import annotations

from typing import Any

from coldstart.agents.editors import json_text, toml_table
from coldstart.agents.invocation import Invocation
from coldstart.agents.wiring import command_lines
from coldstart.agents.wiring.clients import CLAUDE, CODEX, CURSOR, Client
from coldstart.agents.wiring.draft import Draft, Unsuitable
from coldstart.text import jsonc, toml

_JSON_PLACE = ("mcpServers", "coldstart")
_TOML_TABLE = ("mcp_servers", "coldstart")
_NODE_SERVERS = ("dist/index.js", "@cstart/coldstart")
_EXTRA_KEYS: dict[str, dict[str, object]] = {
    CLAUDE.name: {"alwaysLoad": True},  # otherwise the tools hide behind a tool search
    CURSOR.name: {"type": "stdio"},
}


def add(draft: Draft, client: Client, invocation: Invocation) -> None:
    root_variable = "workspaceFolder" if client is CURSOR else ""  # where Cursor starts a server is unknown
    earlier = arguments_of(draft, client) or []
    command, *arguments = command_lines.server(invocation, client.mcp_file, root_variable, earlier)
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


def arguments_of(draft: Draft, client: Client) -> list[str] | None:
    """Those of the entry that is there; None if there is none, or none that can be read."""
    try:
        text = draft.read(client.mcp_file) or ""
        settings: Any = toml.parse(text) if client is CODEX else jsonc.parse(text)
        servers, name = _TOML_TABLE if client is CODEX else _JSON_PLACE
        return [str(word) for word in settings[servers][name].get("args", [])]
    except (Unsuitable, ValueError, LookupError, TypeError, AttributeError):
        return None


def starts_node_tool(draft: Draft, client: Client) -> bool:
    line = " ".join(arguments_of(draft, client) or []).replace("\\", "/")
    return any(mark in line for mark in _NODE_SERVERS)


def _put_json(text: str, values: dict[str, object]) -> str:
    json_text.get(text, _JSON_PLACE, dict)  # refuses a file of another shape
    for key, value in values.items():
        text = json_text.put(text, (*_JSON_PLACE, key), value)
    return text


def _remove_json(text: str) -> str:
    present = _JSON_PLACE[1] in json_text.get(text, _JSON_PLACE[:1], dict)
    return json_text.remove(text, _JSON_PLACE) if present else text
