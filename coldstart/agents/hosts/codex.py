"""Codex."""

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
from coldstart.agents.hosts.host import Host, RulesFile, ServerFile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

_RULES_BYTES = 32 << 10


class Codex(Host):
    name, title = "codex", "Codex"
    programs, own_folder = ("codex",), ".codex"
    rules_files = (
        RulesFile("AGENTS.md", "# AGENTS.md\n", read_bytes=_RULES_BYTES),
        RulesFile("AGENTS.override.md", read_bytes=_RULES_BYTES),  # read in place of the first
    )
    command_file = ".agents/skills/{}/SKILL.md"
    server_files = (ServerFile(".codex/config.toml", "mcp_servers"),)
    hooks_file = ".codex/hooks.json"
    windows_command_key = "commandWindows"
    events = {
        "SessionStart": START, "PreToolUse": BEFORE_TOOL, "PostToolUse": AFTER_TOOL,
        "UserPromptSubmit": PROMPT, "Stop": STOP, "SubagentStop": SUBAGENT_STOP,
    }  # fmt: skip
    matchers = {
        BEFORE_TOOL: "Bash|mcp__coldstart__find",
        AFTER_TOOL: "^(Bash|apply_patch|mcp__coldstart__.*)$",
    }
    tools = Tools("mcp__coldstart__", exec_command=SHELL, apply_patch=PATCH)
    call_marks = ("item_completed", "exec_command", "patch_apply_end")
    compaction_types = ("compacted",)
    left_to_user = (
        "Start Codex here, trust the project and approve each hook. It skips unapproved hooks silently."
    )
    left_for_mcp = "Codex loads the coldstart server only once the project is trusted."

    def parse(self, payload: dict[str, object]) -> Event | None:
        event = super().parse(payload)
        if event and event.kind == AFTER_TOOL:
            # Codex reports failed calls too, and with their output alone.
            result = text_at(payload, "tool_response")
            if payload.get("tool_name") == "apply_patch":
                event.failed = bool(result) and "Success" not in result
            elif event.lone_find:
                event.failed = result.startswith("coldstart: ") or "command not found" in result[:200]
        return event

    def actions_in(self, rows: Iterable[object], folder: str) -> list[Action]:
        return [action for row in rows for action in self._actions_of(value_at(row, "payload"), folder)]

    def _actions_of(self, payload: object, folder: str) -> list[Action]:
        if text_at(payload, "type") == "function_call":
            return self.tools.actions_of(
                text_at(payload, "name"), json_in(text_at(payload, "arguments")), folder
            )
        item = value_at(payload, "item") or payload
        if text_at(item, "status") != "completed" and not value_at(item, "success"):
            return []
        changes, command = value_at(item, "changes"), list_at(item, "command")
        if isinstance(changes, dict):
            paths = [text_at(change, "move_path") or path for path, change in changes.items()]
            return [Action(EDIT, os.path.join(folder, path)) for path in paths]
        if command:
            where = path_of(text_at(item, "cwd")) or folder
            return self.tools.actions_of("Bash", {"command": command[-1]}, where)
        tool = f"mcp__{text_at(item, 'server')}__{text_at(item, 'tool')}"
        return self.tools.actions_of(tool, value_at(item, "arguments"), folder)


HOST = Codex()
