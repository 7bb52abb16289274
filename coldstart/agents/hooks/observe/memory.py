"""What the hooks remember of one session in one repository.

Tools run in parallel and so do their hooks, hence the lock. The memory is saved before a hook speaks:
one that cannot remember having spoken would repeat itself for ever.
"""

from __future__ import annotations

import os
import time

from coldstart.system import fastjson, files, state

_FOLDER = "sessions"
_KEEP_SECONDS = 7 * 86_400  # sessions are resumed within days


class RecentFind:
    def __init__(self, token: str = "", call: int = 0, time: int = 0, offset: int = 0) -> None:
        self.token = token  # the state of the tree and the notes then
        self.call = call
        self.time = time
        self.offset = offset  # the transcript's size


class AgentMemory:
    """Of the main agent or one subagent, each of which has a context of its own."""

    def __init__(self) -> None:
        self.calls = 0
        self.blind_searches = 0  # since its last query or edit
        self.finds: dict[str, RecentFind] = {}  # by key, those whose answer it still has
        self.reads: dict[str, int] = {}  # by path, since it was last asked for notes
        self.edits: dict[str, int] = {}
        self.worked = False  # since its last stop
        self.transcript_offset = 0
        self.asked_in = ""  # the prompt in which it was last asked for notes
        self.continuations = 0


class Memory:
    def __init__(self) -> None:
        self.agents: dict[str, AgentMemory] = {}
        self.prompts = 0  # typed by the user
        self.edited: list[str] = []  # since the last prompt
        self.prompted_at = 0.0
        self.ran_commands = False  # since then, or since the last stop; one may have edited anything
        self.told_left: list[str] = []  # what it removed and was told is still used
        self.named: list[str] = []  # as edited together, since the last prompt
        self.recalled: list[str] = []  # note ids
        self.recalled_at = 0  # the transcript's size then
        self.undelivered = ""  # for the next tool call, where context given with a prompt may be lost
        self.stale_claims: dict[str, bool] = {}  # each that was seen stale -> whether this session made it so
        self.is_short_question = False  # the last prompt
        self.offered: dict[str, str] = {}  # path -> the state of its notes when they were asked for
        self.nudged_in: list[int] = []  # prompts

    def of(self, agent: str) -> AgentMemory:
        return self.agents.setdefault(agent, AgentMemory())


class Session:
    """``with Session(...) as memory``. Nothing is saved after a failure.

    The locked file itself is rewritten, which is quicker than replacing it. A torn one is a blank memory.
    """

    def __init__(self, root: str, session: str) -> None:
        self._folder = state.writable(_FOLDER, root)
        self._lock = files.Lock(
            os.path.join(self._folder, f"{state.key_for(root)}-{state.key_for(session)}.json")
        )
        self._memory = Memory()

    def __enter__(self) -> Memory:
        self._lock.acquire()
        stored = files.read_json(self._lock.path) if os.path.getsize(self._lock.path) else None
        if isinstance(stored, dict) and isinstance(stored.get("agents"), dict):
            for name, fields in stored.pop("agents").items():
                agent = self._memory.of(name)
                _fill(agent, fields)
                for key, found in agent.finds.items():
                    agent.finds[key] = RecentFind()
                    _fill(agent.finds[key], found)
            _fill(self._memory, stored)
        else:
            self._forget_old_sessions()
        return self._memory

    def __exit__(self, failure: object, *_: object) -> None:
        try:
            if failure is None:
                agents = {
                    name: {**vars(agent), "finds": {key: vars(found) for key, found in agent.finds.items()}}
                    for name, agent in self._memory.agents.items()
                }
                with open(self._lock.descriptor, "r+b", closefd=False) as file:
                    file.write(fastjson.dumps({**vars(self._memory), "agents": agents}).encode())
                    file.truncate()
        finally:
            self._lock.release()

    def _forget_old_sessions(self) -> None:
        oldest = time.time() - _KEEP_SECONDS
        for name in os.listdir(self._folder):
            path = os.path.join(self._folder, name)
            try:
                if path != self._lock.path and os.path.getmtime(path) < oldest:
                    os.unlink(path)
            except OSError:
                pass  # another session's hook was quicker


def forget_sessions(root: str) -> None:
    for folder in filter(os.path.isdir, state.readable(_FOLDER, root)):
        for name in os.listdir(folder):
            if name.startswith(state.key_for(root)):
                files.remove(os.path.join(folder, name))


def _fill(record: object, stored: object) -> None:
    """Take the fields that this release knows."""
    for name, initial in vars(record).items():
        if isinstance(stored, dict) and type(stored.get(name)) is type(initial):
            setattr(record, name, stored[name])
