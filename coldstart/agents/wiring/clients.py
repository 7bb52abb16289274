"""Where each client keeps its settings, and which of its events we listen to."""

from __future__ import annotations

from typing import NamedTuple

GUIDANCE_FILE = "coldstart.md"
SLASH_COMMANDS = {
    "capture-notes": "Write notebook notes on the code that this session worked on",
    "repair-notes": "Mend notebook notes that are stale or cannot be found",
    "repair-aliases": "Review the names under which notebook notes are found",
}


class Client(NamedTuple):
    name: str
    hooks_file: str
    notebook_events: tuple[str, ...]  # enough for recall and capture
    other_events: dict[str, str]  # event -> matcher; each match costs a process
    flat_hooks: bool  # whether handlers stand directly under the event, and not in groups
    project_variable: str  # names the project's folder to a hook
    mcp_file: str
    command_file: str  # with {} for the name
    left_to_user: str  # for the hooks to run
    left_for_mcp: str


CLAUDE = Client(
    name="claude",
    hooks_file=".claude/settings.json",
    notebook_events=("UserPromptSubmit", "Stop", "SubagentStop"),
    other_events={
        "SessionStart": "",
        "PreToolUse": "Bash|mcp__coldstart__find",
        "PostToolUse": "^(Bash|Read|Grep|Glob|Edit|MultiEdit|Write|NotebookEdit|mcp__coldstart__.*)$",
    },
    flat_hooks=False,
    project_variable="CLAUDE_PROJECT_DIR",
    mcp_file=".mcp.json",
    command_file=".claude/commands/{}.md",
    left_to_user="Start Claude Code in this folder (a subfolder gets no hooks), trust it, and let it run coldstart.",
    left_for_mcp="Approve the coldstart server when asked. The permission rule mcp__coldstart covers its tools.",
)
CODEX = Client(
    name="codex",
    hooks_file=".codex/hooks.json",
    notebook_events=("UserPromptSubmit", "Stop", "SubagentStop"),
    other_events={
        "SessionStart": "",
        "PreToolUse": "Bash|mcp__coldstart__find",
        "PostToolUse": "^(Bash|apply_patch|mcp__coldstart__.*)$",
    },
    flat_hooks=False,
    project_variable="",
    mcp_file=".codex/config.toml",
    command_file=".agents/skills/{}/SKILL.md",
    left_to_user="Start Codex here, trust the project and approve each hook. It skips unapproved hooks silently.",
    left_for_mcp="Codex loads the coldstart server only once the project is trusted.",
)
CURSOR = Client(
    name="cursor",
    hooks_file=".cursor/hooks.json",
    notebook_events=("beforeSubmitPrompt", "stop", "subagentStop"),
    other_events={
        "sessionStart": "",
        "preToolUse": "^(Shell|MCP:find)$",
        "postToolUse": "^(Shell|Read|Grep|Write|MCP:(find|gs|impact|kb_.*))$",
    },
    flat_hooks=True,
    project_variable="CURSOR_PROJECT_DIR",
    mcp_file=".cursor/mcp.json",
    command_file=".cursor/commands/{}.md",
    left_to_user="Trust this workspace in Cursor, or it does not run the hooks.",
    left_for_mcp="Enable the coldstart server in Cursor's MCP settings.",
)

CLIENTS = {client.name: client for client in (CLAUDE, CODEX, CURSOR)}
