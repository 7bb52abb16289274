"""Our handlers in a client's hooks file.

Codex keys the user's approvals by position, so an entry is updated where it stands or else appended.
"""

from __future__ import annotations

import json

from coldstart.agents import wording
from coldstart.agents.activity.event import json_in, list_at, text_at, value_at
from coldstart.agents.editors import json_text
from coldstart.agents.editors.json_text import Place
from coldstart.agents.hosts.host import Host
from coldstart.agents.invocation import Invocation
from coldstart.agents.wiring import command_lines, guidance
from coldstart.agents.wiring.draft import Draft
from coldstart.system.errors import Refusal


def add(draft: Draft, host: Host, invocation: Invocation, events: list[str]) -> None:
    if host.hooks_script:
        _put_script(draft, host, invocation, events)
        return
    command, on_windows = command_lines.hook(invocation, host)

    def change(text: str) -> str:
        for key, value in host.hooks_file_keys.items():
            if key not in json_text.get(text, (), dict):
                text = json_text.put(text, (key,), value)
        for event in events:
            entry = host.hook_entry(command, host.matchers.get(host.events[event], ""), on_windows)
            text = _put_entry(text, host, event, entry)
        return text

    draft.edit(host.hooks_file, change, start_with="{}\n")


def remove(draft: Draft, host: Host) -> None:
    if host.hooks_script:
        guidance.remove_own_file(draft, host.hooks_file)
        return

    def change(text: str) -> str:
        for event, entries in json_text.get(text, ("hooks",), dict).items():
            if isinstance(entries, list):
                text = _remove_all(text, _our_places(host, event, entries))
        return text

    draft.strip(host.hooks_file, change, ("{}", json.dumps(host.hooks_file_keys)))


def is_wired(root: str, host: Host) -> bool:
    trial = Draft(root)
    try:
        remove(trial, host)
    except Refusal:
        return False
    return bool(trial.changes())


def programs(draft: Draft, host: Host) -> dict[str, str]:
    """Each wired event -> what it starts, as ``program_of_hook`` gives it. Raises ValueError for a broken file."""
    if host.hooks_script:
        wiring = _wiring_of_script(draft, host)
        starts = [
            str(words[-1]) for words in list_at(wiring, "programs") if words and isinstance(words, list)
        ]
        return {
            event: starts[0]
            for event in host.events
            if starts and value_at(wiring, "events", event) is not None
        }
    text = draft.read(host.hooks_file) or ""
    return {
        event: command_lines.program_of_hook(command)
        for event in host.events
        for entry in json_text.get(text if text.strip() else "{}", ("hooks", event), list)
        for command in _commands(host, entry)
        if command_lines.is_marked_hook(command) or command_lines.runs_our_hook(command, host)
    }


def _put_script(draft: Draft, host: Host, invocation: Invocation, events: list[str]) -> None:
    wanted = {*events, *programs(draft, host)}
    matchers = {event: host.matchers.get(kind, "") for event, kind in host.events.items() if event in wanted}
    wiring = json.dumps({"programs": invocation.everywhere(), "events": matchers})
    script = wording.load(host.hooks_script, STAMP=guidance.STAMP, WIRING=wiring)
    guidance.put_own_file(draft, host.hooks_file, script + "\n")


def _wiring_of_script(draft: Draft, host: Host) -> object:
    return json_in(draft.as_found(host.hooks_file).partition("WIRING = ")[2].partition("\n")[0])


def _put_entry(text: str, host: Host, event: str, entry: dict[str, object]) -> str:
    entries = json_text.get(text, ("hooks", event), list)
    places = _our_places(host, event, entries)
    if not places and any(command_lines.runs_our_hook(c, host) for e in entries for c in _commands(host, e)):
        return text  # the user has wired this event by hand, and it must not fire twice
    whole = next((place for place in places if len(place) == 3), None)
    if whole is None:
        text = json_text.put(text, ("hooks", event, len(entries)), entry)
    elif _essentials(host, entries[whole[2]]) != _essentials(host, entry):
        text = json_text.put(text, whole, entry)
    return _remove_all(text, [place for place in places if place != whole])


def _our_places(host: Host, event: str, entries: list[object]) -> list[Place]:
    """The entries that are all ours, and our single handlers in groups shared with the user's."""
    places: list[Place] = []
    for at, entry in enumerate(entries):
        # A bare command has no mark, so it counts only in the very entry that we would write.
        ours = [
            command_lines.is_marked_hook(command)
            or (
                command_lines.is_bare_hook(command)
                and entry == host.hook_entry(command, text_at(entry, "matcher"))
            )
            for command in _commands(host, entry)
        ]
        if all(ours):
            places.append(("hooks", event, at))
        else:
            places += [("hooks", event, at, "hooks", inner) for inner, is_ours in enumerate(ours) if is_ours]
    return places


def _commands(host: Host, entry: object, key: str = "") -> list[str]:
    """An entry is a group of handlers, or a handler itself."""
    return [text_at(handler, key or host.hook_command_key) for handler in list_at(entry, "hooks") or [entry]]


def _essentials(host: Host, entry: object) -> list[str]:
    """All but what the user may have tuned, such as the timeout."""
    return [
        text_at(entry, "matcher"),
        *_commands(host, entry),
        *_commands(host, entry, host.windows_command_key),
    ]


def _remove_all(text: str, places: list[Place]) -> str:
    for place in reversed(places):
        text = json_text.remove(text, place)
    return text
