"""A client's event, in terms that are the same for all clients."""

from __future__ import annotations

from coldstart.system import fastjson

START, PROMPT, BEFORE_TOOL, AFTER_TOOL, STOP = "start", "prompt", "before tool", "after tool", "stop"
SUBAGENT_STOP = "subagent stop"  # in a host's table of events; the Event is a STOP with that agent

# What a tool call did.
READ, EDIT, SEARCH = "read", "edit", "search"
QUERY = "query"  # one of our own commands

MAIN_AGENT = "main"


class Action:
    __slots__ = ("kind", "subject", "replaced")

    def __init__(self, kind: str, subject: str = "", replaced: list[tuple[str, str]] | None = None) -> None:
        self.kind = kind
        self.subject = subject  # the absolute path of the file read or edited
        self.replaced = replaced or []  # by an edit, where the client tells: each old text, with the new

    def undone(self, text: str) -> str | None:
        """The file's text before this edit, or None if that cannot be told."""
        for old, new in reversed(self.replaced):
            if not new or text.count(new) != 1:
                return None
            text = text.replace(new, old)
        return text if self.replaced else None


class Event:
    """Which fields matter depends on the kind; the rest are empty."""

    def __init__(self, host: str, kind: str, name: str, session: str, folder: str) -> None:
        self.host = host  # its name
        self.kind = kind
        self.name = name  # the client's own
        self.session = session
        self.folder = folder  # where the agent works
        self.agent = MAIN_AGENT
        self.turn = ""
        self.transcript = ""  # of this agent
        # Start: whether the transcript opens with another session's work.
        self.resumed = False
        # Prompt.
        self.prompt = ""
        self.context_may_be_lost = False
        # Around a tool.
        self.actions: list[Action] = []
        self.lone_find = ""  # equal for identical calls that are one `find` and nothing else
        self.failed = False
        # Stop.
        self.can_continue = True  # not after a hook's own continuation, an abort or a read-only turn
        self.continuations = 0  # as far as the client counts them
        self.running_agents: list[str] = []


def text_at(source: object, *keys: str) -> str:
    """The first of these keys that holds some text. Payloads come from other programs, in any shape."""
    if isinstance(source, dict):
        for key in keys:
            value = source.get(key)
            if value and isinstance(value, str):
                return value
    return ""


def json_in(source: str | bytes) -> object:
    """The value, or None if it is no JSON."""
    try:
        return fastjson.loads(source)
    except ValueError:
        return None


def value_at(source: object, *path: str) -> object:
    for key in path:
        source = source.get(key) if isinstance(source, dict) else None
    return source


def list_at(source: object, *path: str) -> list[object]:
    value = value_at(source, *path)
    return value if isinstance(value, list) else []
