"""OpenCode. It has plugins in place of hooks, so ours passes its events on, in the usual form."""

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
)
from coldstart.agents.activity.tool_calls import PATCH, SHELL, Tools
from coldstart.agents.hosts.host import Host, ServerFile


class OpenCode(Host):
    name, title = "opencode", "OpenCode"
    programs, own_folder = ("opencode",), ".opencode"
    # The plugin loads it. A new AGENTS.md would keep OpenCode from reading an existing CLAUDE.md.
    guidance_file = ".opencode/coldstart.md"
    command_file = ".opencode/commands/{}.md"
    server_files = (ServerFile(".opencode/opencode.json", "mcp"),)
    hooks_file, hooks_script = ".opencode/plugins/coldstart.js", "opencode-plugin.js"
    events = {
        "session.start": START, "tool.execute.before": BEFORE_TOOL, "tool.execute.after": AFTER_TOOL,
        "chat.message": PROMPT, "session.idle": STOP,
    }  # fmt: skip
    matchers = {
        BEFORE_TOOL: "^(bash|coldstart_find)$",
        AFTER_TOOL: "^(bash|read|grep|glob|edit|write|apply_patch|coldstart_.*)$",
    }
    tools = Tools(
        "coldstart_",
        bash=SHELL,
        read=READ,
        grep=SEARCH,
        glob=SEARCH,
        edit=EDIT,
        write=EDIT,
        apply_patch=PATCH,
    )
    call_marks = ()  # it has no transcript
    left_to_user = "Restart OpenCode, so that it loads the plugin."

    def server_entry(self, words: list[str]) -> dict[str, object]:
        return {"type": "local", "command": words}

    def reply(self, event: Event, text: str) -> dict[str, object]:
        return {"text": text}


HOST = OpenCode()
