"""Gemini CLI."""

from __future__ import annotations

from coldstart.agents.activity.event import (
    AFTER_TOOL,
    BEFORE_TOOL,
    EDIT,
    PROMPT,
    READ,
    SEARCH,
    START,
    STOP,
    Event,
    value_at,
)
from coldstart.agents.activity.tool_calls import SHELL, Tools
from coldstart.agents.hosts.host import HOOK_TIMEOUT_SECONDS, Host, RulesFile, ServerFile


class Gemini(Host):
    name, title = "gemini", "Gemini CLI"
    programs, own_folder = ("gemini",), ".gemini"
    rules_files = (RulesFile("GEMINI.md", "# Project guidance\n"),)
    command_file = ".gemini/commands/{}.toml"
    server_files = (ServerFile(".gemini/settings.json"),)
    hooks_file = ".gemini/settings.json"
    hook_timeout = {"timeout": HOOK_TIMEOUT_SECONDS * 1000}
    events = {
        "SessionStart": START, "BeforeTool": BEFORE_TOOL, "AfterTool": AFTER_TOOL, "BeforeAgent": PROMPT,
        "AfterAgent": STOP,
    }  # fmt: skip
    matchers = {
        BEFORE_TOOL: "^(run_shell_command|mcp_coldstart_find)$",
        AFTER_TOOL: "^(run_shell_command|read_file|grep_search|glob|replace|write_file|mcp_coldstart_.*)$",
    }
    project_variable = "GEMINI_PROJECT_DIR"
    tools = Tools(
        "mcp_coldstart_", run_shell_command=SHELL, read_file=READ, grep_search=SEARCH, glob=SEARCH, replace=EDIT,
        write_file=EDIT,
    )  # fmt: skip
    call_marks = ()  # its hooks tell of every call
    left_to_user = "Start Gemini CLI in this folder (a subfolder gets no hooks), and trust it."

    def command_text(self, name: str, summary: str, body: str) -> str:
        return f"description = \"{summary}\"\nprompt = '''\n{body}'''\n"

    def parse(self, payload: dict[str, object]) -> Event | None:
        event = super().parse(payload)
        if event:
            event.failed = bool(value_at(payload, "tool_response", "error"))
        return event

    def reply(self, event: Event, text: str) -> dict[str, object]:
        return (
            {"decision": "deny", "reason": text} if event.kind == BEFORE_TOOL else super().reply(event, text)
        )


HOST = Gemini()
