"""Our entry in a client's list of MCP servers. One that somebody wrote by hand is never touched."""

from __future__ import annotations

from coldstart.agents.activity.event import list_at, text_at, value_at
from coldstart.agents.editors import json_text, toml_table
from coldstart.agents.hosts import registry
from coldstart.agents.hosts.host import Host, ServerFile
from coldstart.agents.invocation import Invocation
from coldstart.agents.wiring import command_lines, guidance
from coldstart.agents.wiring.draft import Draft
from coldstart.text import jsonc, toml

NAME = "coldstart"


def update(draft: Draft, host: Host, file: ServerFile, invocation: Invocation, is_wanted: bool) -> str:
    """Add or refresh the entry, keeping the keys and flags that the user added. Returns what to tell them."""
    words = words_in(draft.as_found(file.path), file)
    if words is None and not is_wanted:
        draft.wrote.pop(_part(file), None)
        return ""
    # The Node tool's server is taken over, as its keeper would write to the same notebook.
    if words and not command_lines.is_node_server(words) and not _is_ours(draft, file, words):
        if command_lines.is_our_server(words):  # any other is told from ours by its looks
            draft.wrote[_part(file)] = False
        return f"The coldstart server in {file.path} stays as you wrote it."
    draft.wrote[_part(file)] = True
    if not is_wanted and not command_lines.is_node_server(words or []):
        return f"The coldstart server in {file.path} stays. Delete it to use the shell alone."
    values = host.server_entry(command_lines.server(invocation, file, words or []))
    if file.is_toml:
        draft.edit(file.path, lambda text: toml_table.put(text, (file.key, NAME), values))
    else:
        draft.edit(file.path, lambda text: _put_json(text, (file.key, NAME), values), start_with="{}\n")
    return host.left_for_mcp


def remove(draft: Draft, file: ServerFile) -> None:
    def change(text: str) -> str:
        entry = _entry_in(text, file)
        if entry is None or not _is_ours(draft, file, _words_of(entry)):
            return text
        place = (file.key, NAME)
        return toml_table.remove(text, place) if file.is_toml else json_text.remove(text, place)

    draft.strip(file.path, change, ("{}",))


def _is_ours(draft: Draft, file: ServerFile, words: list[str]) -> bool:
    """A hand-written entry can be the very same as ours, so its looks are not enough."""
    looks_ours = command_lines.is_our_server(words) or command_lines.is_node_server(words)
    readers = [host for host in registry.everyone() if any(f.path == file.path for f in host.server_files)]
    return looks_ours and draft.wrote.get(
        _part(file), any(guidance.was_wired_for_mcp(draft, h) for h in readers)
    )


def _part(file: ServerFile) -> str:
    return f"{file.path} {file.key}.{NAME}"


def _entry_in(text: str, file: ServerFile) -> object:
    return value_at(toml.parse(text) if file.is_toml else jsonc.parse(text), file.key, NAME)


def words_in(text: str, file: ServerFile) -> list[str] | None:
    """None if there is no entry, or if the file does not parse, which is only a fault for one who edits it."""
    try:
        entry = _entry_in(text, file)
    except ValueError:
        return None
    return None if entry is None else _words_of(entry)


def _words_of(entry: object) -> list[str]:
    return list(map(str, list_at(entry, "command") or [text_at(entry, "command"), *list_at(entry, "args")]))


def _put_json(text: str, place: tuple[str, str], values: dict[str, object]) -> str:
    json_text.get(text, place, dict)  # refuses a file of another shape
    for key, value in values.items():
        text = json_text.put(text, (*place, key), value)
    return text
