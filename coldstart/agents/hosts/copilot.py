"""GitHub Copilot: its CLI, and its chat in VS Code. They read the same guidance, skills and hooks."""

from __future__ import annotations

from coldstart.agents.activity.event import (
    AFTER_TOOL,
    BEFORE_TOOL,
    EDIT,
    MAIN_AGENT,
    PROMPT,
    READ,
    SEARCH,
    START,
    STOP,
    SUBAGENT_STOP,
    Event,
    text_at,
)
from coldstart.agents.activity.tool_calls import PATCH, SHELL, Tools
from coldstart.agents.hosts.host import HOOK_TIMEOUT_SECONDS, Host, RulesFile, ServerFile


class Copilot(Host):
    name, title = "copilot", "GitHub Copilot (CLI and VS Code)"
    programs, own_folder = ("copilot",), ".copilot"
    rules_files = (RulesFile(".github/copilot-instructions.md", "# Project guidance\n"),)
    command_file = ".github/skills/{}/SKILL.md"
    server_files = (
        ServerFile(".mcp.json"),
        ServerFile(".vscode/mcp.json", "servers", "workspaceFolder"),
    )
    hooks_file = ".github/hooks/coldstart.json"
    hooks_file_keys = {"version": 1}
    hook_command_key, windows_command_key = "bash", "powershell"
    hook_timeout = {"timeoutSec": HOOK_TIMEOUT_SECONDS}
    groups_hooks = False
    # With these names the CLI sends the payloads that VS Code does, and Claude Code's names for its tools.
    events = {
        "SessionStart": START, "PreToolUse": BEFORE_TOOL, "PostToolUse": AFTER_TOOL,
        "UserPromptSubmit": PROMPT, "Stop": STOP, "SubagentStop": SUBAGENT_STOP,
    }  # fmt: skip
    matchers = {BEFORE_TOOL: "Bash|PowerShell|coldstart-find"}
    project_variable = "COPILOT_PROJECT_DIR"
    tools = Tools(
        "coldstart-", "mcp_coldstart_", powershell=SHELL, run_in_terminal=SHELL, read_file=READ, grep_search=SEARCH,
        file_search=SEARCH, create_file=EDIT, replace_string_in_file=EDIT, multi_replace_string_in_file=EDIT,
        insert_edit_into_file=EDIT, edit_notebook_file=EDIT, apply_patch=PATCH,
    )  # fmt: skip
    call_marks = ()  # its hooks tell of every call
    compaction_types = ("session.compaction_complete",)
    left_to_user = "Trust this folder in Copilot's CLI or in VS Code, or it does not run the hooks."
    left_for_mcp = "In VS Code, start the coldstart server and trust it when asked."

    def parse(self, payload: dict[str, object]) -> Event | None:
        event = super().parse(payload)
        if event is None or (event.kind == PROMPT and event.agent != MAIN_AGENT):  # a subagent's brief
            return None
        event.session = text_at(payload, "parent_agent_id") or event.session
        event.context_may_be_lost = event.kind == PROMPT and "transcript_path" in payload  # in VS Code
        return event

    def reply(self, event: Event, text: str) -> dict[str, object]:
        """The CLI reads context and a stop's verdict at the top, and VS Code reads them nested."""
        if event.kind == STOP:
            verdict = super().reply(event, text)
            return {**verdict, "hookSpecificOutput": {"hookEventName": event.name, **verdict}}
        return super().reply(event, text) | ({} if event.kind == BEFORE_TOOL else {"additionalContext": text})


HOST = Copilot()
