"""One adapter for each client: its payloads to events, and our answers to its dialect."""

from __future__ import annotations

import os

from coldstart.agents.activity import tool_calls
from coldstart.agents.activity.event import (
    AFTER_TOOL,
    BEFORE_TOOL,
    EDIT,
    MAIN_AGENT,
    PROMPT,
    START,
    STOP,
    Action,
    Event,
    list_at,
    text_at,
)

_KINDS = {
    "sessionstart": START, "userpromptsubmit": PROMPT, "beforesubmitprompt": PROMPT,
    "pretooluse": BEFORE_TOOL, "posttooluse": AFTER_TOOL, "stop": STOP, "subagentstop": STOP,
}  # fmt: skip


class Host:
    """The contract that Claude Code and Codex share."""

    def parse(self, payload: dict[str, object]) -> Event | None:
        """None for an event that is not for us."""
        name, session = text_at(payload, "hook_event_name"), text_at(payload, "session_id", "conversation_id")
        if name.lower() not in _KINDS or not session:
            return None
        event = Event(_KINDS[name.lower()], name, session, self.folder_of(payload) or os.getcwd())
        event.agent = text_at(payload, "agent_id", "subagent_id") or MAIN_AGENT
        event.turn = text_at(payload, "prompt_id", "turn_id", "generation_id")
        own_file = "agent_transcript_path" if name.lower() == "subagentstop" else "transcript_path"
        event.transcript = text_at(payload, own_file)
        event.resumed = payload.get("source") in ("resume", "fork")
        event.prompt = text_at(payload, "prompt")
        event.can_continue = not payload.get("stop_hook_active") and payload.get("permission_mode") != "plan"
        if event.kind in (BEFORE_TOOL, AFTER_TOOL):
            call = text_at(payload, "tool_name"), payload.get("tool_input"), event.folder
            event.lone_find = tool_calls.lone_find(*call)
            event.actions = tool_calls.actions_of(*call) if event.kind == AFTER_TOOL else []
        return event

    def folder_of(self, payload: dict[str, object]) -> str:
        return text_at(payload, "cwd")

    def answer(self, event: Event, text: str) -> dict[str, object]:
        """Before a tool the text denies it, at a stop it continues the turn, and otherwise it is context."""
        if event.kind == STOP:
            return {"decision": "block", "reason": text}
        denial = {"permissionDecision": "deny", "permissionDecisionReason": text}
        details = denial if event.kind == BEFORE_TOOL else {"additionalContext": text}
        return {"hookSpecificOutput": {"hookEventName": event.name, **details}}


class ClaudeCode(Host):
    def parse(self, payload: dict[str, object]) -> Event | None:
        # Cursor runs Claude Code's hooks as well as its own, which would say everything twice.
        event = None if "cursor_version" in payload else super().parse(payload)
        if event is None or event.agent.startswith("acompact"):  # the agent that compacts the context
            return None
        if event.agent != MAIN_AGENT and event.kind != STOP and event.transcript:
            event.transcript = os.path.join(
                event.transcript.removesuffix(".jsonl"), "subagents", f"agent-{event.agent}.jsonl"
            )
        tasks = list_at(payload, "background_tasks")
        event.running_agents = [text_at(task, "id") for task in tasks if text_at(task, "status") == "running"]
        return event


class Codex(Host):
    def parse(self, payload: dict[str, object]) -> Event | None:
        event = super().parse(payload)
        if event and event.kind == AFTER_TOOL:
            # Codex reports failed calls too, and without a status.
            result = text_at(payload, "tool_response")
            if payload.get("tool_name") == "apply_patch":
                event.failed = bool(result) and "Success" not in result
            elif event.lone_find:
                event.failed = result.startswith("coldstart: ") or "command not found" in result[:200]
        return event


class Cursor(Host):
    def parse(self, payload: dict[str, object]) -> Event | None:
        event = super().parse(payload)
        if event is None:
            return None
        event.context_may_be_lost = event.kind == PROMPT
        event.failed = '"isError":true' in text_at(payload, "tool_output")
        if event.kind == STOP:
            count = payload.get("loop_count")
            event.continuations = count if isinstance(count, int) else 0
            event.can_continue = payload.get("status") == "completed"
            changed = [path for path in list_at(payload, "modified_files") if isinstance(path, str)]
            event.actions = [Action(EDIT, os.path.join(event.folder, path)) for path in changed]
        return event

    def folder_of(self, payload: dict[str, object]) -> str:
        roots = [root for root in list_at(payload, "workspace_roots") if isinstance(root, str)]
        # Of several workspace folders, a project's hooks are started in their own.
        here = [root for root in roots if os.path.isdir(root) and os.path.samefile(root, ".")]
        return text_at(payload, "cwd") or next(iter(here + roots), "")

    def answer(self, event: Event, text: str) -> dict[str, object]:
        if event.kind == BEFORE_TOOL:  # the model is shown user_message
            return {"permission": "deny", "user_message": text, "agent_message": text}
        return {"followup_message" if event.kind == STOP else "additional_context": text}


HOSTS = {"claude": ClaudeCode(), "codex": Codex(), "cursor": Cursor()}
