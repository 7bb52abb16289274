"""What an adapter says of its client. It overrides what differs from the contract that most clients share.

Every hook imports this and its adapter, so they import nothing slow and read no settings.
"""

from __future__ import annotations

import os

from coldstart.agents.activity.event import (
    AFTER_TOOL,
    BEFORE_TOOL,
    MAIN_AGENT,
    STOP,
    SUBAGENT_STOP,
    Action,
    Event,
    list_at,
    text_at,
    value_at,
)
from coldstart.agents.activity.tool_calls import Tools

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

# The clients' own defaults run to minutes. A hook gives up sooner by itself.
HOOK_TIMEOUT_SECONDS = 10


class RulesFile:
    """A file of the user's that the client always reads. It gets the guidance as a marked block."""

    def __init__(
        self, path: str, heading: str = "", imports: bool = False, hides: str = "", read_bytes: int = 0
    ) -> None:
        self.path = path
        self.heading = heading  # starts a new file; without one, the file is only used if it exists
        self.imports = imports  # it gets the line `@<guidance_file>` in place of the block
        self.hides = hides  # a file that the client stops reading once this one exists
        self.read_bytes = read_bytes  # how far the client reads, if it has a limit


class ServerFile:
    """A list of MCP servers, in TOML if the path says so and else in JSON with comments."""

    def __init__(self, path: str, key: str = "mcpServers", root_variable: str = "") -> None:
        self.path = path
        self.is_toml = path.endswith(".toml")
        self.key = key  # of the object that holds the servers by name
        self.root_variable = root_variable  # one that the client expands to the project's folder


class Host:
    """Paths are relative to the root. An empty one means that the client has no such thing."""

    name: str  # that of its module
    title: str
    programs: tuple[str, ...] = ()  # one of these on PATH shows that the client is installed
    own_folder = ""  # and so does this, in the user's home or in the repository

    guidance_file = ""  # all ours
    guidance_head = ""  # its front matter
    rules_files: tuple[RulesFile, ...] = ()
    command_file = ""  # of a slash command, with {} for its name
    server_files: tuple[ServerFile, ...] = ()

    hooks_file = ""  # JSON, with a list of entries for each event under "hooks"
    hooks_script = ""  # or else it is a plugin, all ours, made from this file in texts/
    hooks_file_keys: dict[str, object] = {}  # what else it must have at the top
    hook_command_key = "command"
    windows_command_key = ""  # of a second command, for PowerShell; without one, the first must suit it too
    wraps_hook_command = False  # it feeds the payload to one simple command, by a pipe or a here-document
    hook_timeout: dict[str, object] = {"timeout": HOOK_TIMEOUT_SECONDS}
    groups_hooks = True  # an entry is a matcher with a list of handlers, and not a handler itself
    events: dict[str, str] = {}  # the client's name -> the kind of Event
    matchers: dict[str, str] = {}  # by kind of Event, the tools that matter: each match costs a process
    project_variable = ""  # names the project's folder to a hook
    tools = Tools("mcp__coldstart__")

    call_marks: tuple[str, ...] = ("tool_use", "is_error")  # a transcript's rows about calls have one
    compaction_types: tuple[str, ...] = ()  # the type or subtype of a row that marks a loss of context

    left_to_user = ""  # for the guidance and hooks to take effect
    left_for_mcp = ""

    def command_text(self, name: str, summary: str, body: str) -> str:
        return f"---\nname: {name}\ndescription: {summary}\n---\n{body}"

    def server_entry(self, words: list[str]) -> dict[str, object]:
        """The entry that starts this command line. The words go under "command", or that and "args"."""
        return {"command": words[0], "args": words[1:]}

    def hook_entry(self, command: str, matcher: str, on_windows: str = "") -> dict[str, object]:
        handler = {"type": "command", self.hook_command_key: command, **self.hook_timeout}
        handler |= {self.windows_command_key: on_windows} if self.windows_command_key and on_windows else {}
        return {
            **({"matcher": matcher} if matcher else {}),
            **({"hooks": [handler]} if self.groups_hooks else handler),
        }

    def parse(self, payload: dict[str, object]) -> Event | None:
        """None for an event that is not for us."""
        name, session = (
            text_at(payload, "hook_event_name", "hookEventName"),
            text_at(payload, "session_id", "sessionId", "conversation_id"),
        )
        kind = next((kind for known, kind in self.events.items() if known.lower() == name.lower()), "")
        if not kind or not session:
            return None
        folder = self.folder_of(payload) or os.getcwd()
        event = Event(self.name, STOP if kind == SUBAGENT_STOP else kind, name, session, folder)
        event.agent = text_at(payload, "agent_id", "subagent_id") or MAIN_AGENT
        event.turn = text_at(payload, "prompt_id", "turn_id", "generation_id")
        own_file = "agent_transcript_path" if kind == SUBAGENT_STOP else "transcript_path"
        event.transcript = text_at(payload, own_file)
        event.resumed = payload.get("source") in ("resume", "fork")
        event.prompt = text_at(payload, "prompt")
        event.can_continue = not payload.get("stop_hook_active") and payload.get("permission_mode") != "plan"
        if kind in (BEFORE_TOOL, AFTER_TOOL):
            call = text_at(payload, "tool_name"), payload.get("tool_input"), folder
            event.lone_find = self.tools.lone_find(*call)
            event.actions = self.tools.actions_of(*call) if kind == AFTER_TOOL else []
        return event

    def folder_of(self, payload: dict[str, object]) -> str:
        return text_at(payload, "cwd")

    def reply(self, event: Event, text: str) -> dict[str, object]:
        """Before a tool the text denies it, at a stop it continues the turn, and otherwise it is context."""
        if event.kind == STOP:
            return {"decision": "block", "reason": text}
        denial = {"permissionDecision": "deny", "permissionDecisionReason": text}
        details = denial if event.kind == BEFORE_TOOL else {"additionalContext": text}
        return {"hookSpecificOutput": {"hookEventName": event.name, **details}}

    def actions_in(self, rows: Iterable[object], folder: str) -> list[Action]:
        """What the calls in these rows of a transcript did, without those known to have failed."""
        calls: dict[object, list[Action]] = {}
        for row in rows:
            for block in list_at(row, "message", "content"):
                if text_at(block, "type") == "tool_use":
                    given, where = value_at(block, "input"), text_at(row, "cwd") or folder
                    done = self.tools.actions_of(text_at(block, "name"), given, where)
                    calls[text_at(block, "id") or object()] = done  # some have no ids, and no results
                elif value_at(block, "is_error"):
                    calls.pop(text_at(block, "tool_use_id"), None)
        return [action for done in calls.values() for action in done]

    def subagent_transcripts(self, main: str) -> dict[str, str]:
        """By agent id, those that are kept near the main one."""
        return {
            name.removesuffix(".jsonl").removeprefix("agent-"): os.path.join(folder, name)
            for base in (main.removesuffix(".jsonl"), os.path.dirname(main))
            for folder, _, names in os.walk(os.path.join(base, "subagents"))
            for name in names
            if name.endswith(".jsonl")
        }
