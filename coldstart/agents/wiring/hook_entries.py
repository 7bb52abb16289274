"""Our handlers in a client's hooks file.

Codex keys the user's approvals by position, so an entry is updated where it stands or else appended.
"""

from __future__ import annotations

from typing import Any

from coldstart.agents.editors import json_text
from coldstart.agents.editors.json_text import Place
from coldstart.agents.wiring import command_lines
from coldstart.agents.wiring.clients import Client
from coldstart.agents.wiring.draft import Draft
from coldstart.system.errors import Refusal

_TIMEOUT_SECONDS = 10  # the clients' own defaults run to minutes; a hook gives up sooner by itself
_FLAT_FILE_VERSION = 1  # Cursor voids a file without it, and Codex one with it


def add(draft: Draft, client: Client, command: str, events: dict[str, str]) -> None:
    """``events`` maps each to its matcher."""

    def change(text: str) -> str:
        if client.flat_hooks and "version" not in json_text.get(text, (), dict):
            text = json_text.put(text, ("version",), _FLAT_FILE_VERSION)
        for event, matcher in events.items():
            text = _put_entry(text, event, _entry(client, command, matcher))
        return text

    draft.edit(client.hooks_file, change, start_with="{}\n")


def remove(draft: Draft, client: Client) -> None:
    def change(text: str) -> str:
        for event, entries in json_text.get(text, ("hooks",), dict).items():
            if isinstance(entries, list):
                text = _remove_all(text, _our_places(event, entries))
        return text

    draft.strip(client.hooks_file, change, ("{}", f'{{"version": {_FLAT_FILE_VERSION}}}'))


def is_wired(root: str, client: Client) -> bool:
    trial = Draft(root)
    try:
        remove(trial, client)
    except Refusal:
        return False
    return bool(trial.changes())


def _entry(client: Client, command: str, matcher: str) -> dict[str, Any]:
    handler = {"command": command, "timeout": _TIMEOUT_SECONDS}
    matching = {"matcher": matcher} if matcher else {}
    if client.flat_hooks:
        return {**handler, **matching}
    return {**matching, "hooks": [{"type": "command", **handler}]}


def _put_entry(text: str, event: str, entry: dict[str, Any]) -> str:
    entries = json_text.get(text, ("hooks", event), list)
    places = _our_places(event, entries)
    whole = next((place for place in places if len(place) == 3), None)
    if whole is None:
        text = json_text.put(text, ("hooks", event, len(entries)), entry)
    elif _essentials(entries[whole[2]]) != _essentials(entry):
        text = json_text.put(text, whole, entry)
    return _remove_all(text, [place for place in places if place != whole])


def _our_places(event: str, entries: list[Any]) -> list[Place]:
    """The entries that are all ours, and our single handlers in groups shared with the user's."""
    places: list[Place] = []
    for at, entry in enumerate(entries):
        ours = [command_lines.is_our_hook(command) for command in _commands(entry)]
        if ours and all(ours):
            places.append(("hooks", event, at))
        else:
            places += [("hooks", event, at, "hooks", inner) for inner, is_ours in enumerate(ours) if is_ours]
    return places


def _commands(entry: object) -> list[object]:
    handlers = entry.get("hooks", [entry]) if isinstance(entry, dict) else None
    if not isinstance(handlers, list):
        return []
    return [handler.get("command") if isinstance(handler, dict) else None for handler in handlers]


def _essentials(entry: dict[str, Any]) -> tuple[object, list[object]]:
    """All but what the user may have tuned, such as the timeout."""
    return entry.get("matcher", ""), _commands(entry)


def _remove_all(text: str, places: list[Place]) -> str:
    for place in reversed(places):
        text = json_text.remove(text, place)
    return text
