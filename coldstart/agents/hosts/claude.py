"""Claude Code."""

from __future__ import annotations

import os

from coldstart.agents.activity.event import (
    AFTER_TOOL,
    BEFORE_TOOL,
    MAIN_AGENT,
    PROMPT,
    START,
    STOP,
    SUBAGENT_STOP,
    Event,
    list_at,
    text_at,
)
from coldstart.agents.hosts.host import Host, RulesFile, ServerFile

_COMPACTOR = "acompact"  # opens the id of the agent that compacts the context


class ClaudeCode(Host):
    name, title = "claude", "Claude Code"
    programs, own_folder = ("claude",), ".claude"
    guidance_file = "coldstart.md"
    rules_files = (RulesFile("CLAUDE.md", "# Project guidance\n", imports=True, hides="AGENTS.md"),)
    command_file = ".claude/commands/{}.md"
    server_files = (ServerFile(".mcp.json"),)
    hooks_file = ".claude/settings.json"
    events = {
        "SessionStart": START, "PreToolUse": BEFORE_TOOL, "PostToolUse": AFTER_TOOL,
        "UserPromptSubmit": PROMPT, "Stop": STOP, "SubagentStop": SUBAGENT_STOP,
    }  # fmt: skip
    matchers = {
        BEFORE_TOOL: "Bash|PowerShell|mcp__coldstart__find",
        AFTER_TOOL: "^(Bash|PowerShell|Read|Grep|Glob|Edit|MultiEdit|Write|NotebookEdit|mcp__coldstart__.*)$",
    }
    project_variable = "CLAUDE_PROJECT_DIR"
    compaction_types = ("compact_boundary", "microcompact_boundary")
    left_to_user = (
        "Start Claude Code in this folder (a subfolder gets no hooks), trust it, and let it run coldstart."
    )
    left_for_mcp = (
        "Approve the coldstart server when asked. The permission rule mcp__coldstart covers its tools."
    )

    def server_entry(self, words: list[str]) -> dict[str, object]:
        return {**super().server_entry(words), "alwaysLoad": True}  # or the tools hide behind a tool search

    def parse(self, payload: dict[str, object]) -> Event | None:
        # Cursor and Copilot run Claude Code's hooks as well as their own, which would say everything twice.
        is_copilots = "timestamp" in payload and "permission_mode" not in payload
        event = None if "cursor_version" in payload or is_copilots else super().parse(payload)
        if event is None or event.agent.startswith(_COMPACTOR):
            return None
        if event.agent != MAIN_AGENT and event.kind != STOP and event.transcript:
            event.transcript = os.path.join(
                event.transcript.removesuffix(".jsonl"), "subagents", f"agent-{event.agent}.jsonl"
            )
        tasks = list_at(payload, "background_tasks")
        event.running_agents = [text_at(task, "id") for task in tasks if text_at(task, "status") == "running"]
        return event

    def subagent_transcripts(self, main: str) -> dict[str, str]:
        found = super().subagent_transcripts(main)
        return {agent: path for agent, path in found.items() if not agent.startswith(_COMPACTOR)}


HOST = ClaudeCode()
