"""Cursor."""

from __future__ import annotations

import os

from coldstart.agents.activity.addresses import path_of
from coldstart.agents.activity.event import (
    AFTER_TOOL,
    BEFORE_TOOL,
    EDIT,
    PROMPT,
    START,
    STOP,
    SUBAGENT_STOP,
    Action,
    Event,
    json_in,
    list_at,
    text_at,
    value_at,
)
from coldstart.agents.activity.tool_calls import PATCH, SHELL, Tools
from coldstart.agents.hosts.host import HOOK_TIMEOUT_SECONDS, Host, ServerFile


class Cursor(Host):
    name, title = "cursor", "Cursor"
    programs, own_folder = ("cursor", "cursor-agent"), ".cursor"
    guidance_file = ".cursor/rules/coldstart.mdc"
    guidance_head = "---\ndescription: Code navigation and the notebook\nalwaysApply: true\n---\n"
    command_file = ".cursor/commands/{}.md"
    # Where Cursor starts a server is unknown.
    server_files = (ServerFile(".cursor/mcp.json", root_variable="workspaceFolder"),)
    hooks_file = ".cursor/hooks.json"
    hooks_file_keys = {"version": 1}
    wraps_hook_command = True
    events = {
        "sessionStart": START, "preToolUse": BEFORE_TOOL, "postToolUse": AFTER_TOOL,
        "beforeSubmitPrompt": PROMPT, "stop": STOP, "subagentStop": SUBAGENT_STOP,
    }  # fmt: skip
    matchers = {
        BEFORE_TOOL: "^(Shell|MCP:find)$",
        AFTER_TOOL: "^(Shell|Read|Grep|Write|MCP:(find|gs|impact|kb_.*))$",
    }
    project_variable = "CURSOR_PROJECT_DIR"
    # It leaves the server's name out.
    tools = Tools("MCP:", Shell=SHELL, ApplyPatch=PATCH, StrReplace=EDIT, SearchReplace=EDIT)
    left_to_user = "Trust this workspace in Cursor, or it does not run the hooks."
    left_for_mcp = "Enable the coldstart server in Cursor's MCP settings."

    def command_text(self, name: str, summary: str, body: str) -> str:
        return body

    def server_entry(self, words: list[str]) -> dict[str, object]:
        return {**super().server_entry(words), "type": "stdio"}

    def hook_entry(self, command: str, matcher: str, on_windows: str = "") -> dict[str, object]:
        return {
            "command": command,
            "timeout": HOOK_TIMEOUT_SECONDS,
            **({"matcher": matcher} if matcher else {}),
        }

    def parse(self, payload: dict[str, object]) -> Event | None:
        event = super().parse(payload)
        if event is None:
            return None
        event.context_may_be_lost = event.kind == PROMPT
        event.failed = value_at(json_in(text_at(payload, "tool_output")), "isError") is True
        if event.kind == STOP:
            count = payload.get("loop_count")
            event.continuations = count if isinstance(count, int) else 0
            event.can_continue = payload.get("status") == "completed"
            changed = [path for path in list_at(payload, "modified_files") if isinstance(path, str)]
            event.actions = [Action(EDIT, os.path.join(event.folder, path)) for path in changed]
        return event

    def folder_of(self, payload: dict[str, object]) -> str:
        roots = [path_of(root) for root in list_at(payload, "workspace_roots") if isinstance(root, str)]
        # Of several workspace folders, a project's hooks are started in their own.
        here = [root for root in roots if os.path.isdir(root) and os.path.samefile(root, ".")]
        return path_of(text_at(payload, "cwd")) or next(iter(here + roots), "")

    def reply(self, event: Event, text: str) -> dict[str, object]:
        if event.kind == BEFORE_TOOL:  # the model is shown user_message
            return {"permission": "deny", "user_message": text, "agent_message": text}
        return {"followup_message" if event.kind == STOP else "additional_context": text}


HOST = Cursor()
