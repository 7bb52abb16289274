"""Scratch repositories with coldstart on PATH, and a stand-in for a client that fires hooks."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

from tests.support import LAUNCHER, RepoTest

RECORDED = Path(__file__).parent / "recorded"
HOOK_FILES = {"claude": ".claude/settings.json", "codex": ".codex/hooks.json", "cursor": ".cursor/hooks.json"}


def write_program(path, body):
    """On Windows it is found on PATH, but cannot be run."""
    path = path.with_suffix(".exe") if os.name == "nt" else path
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


def text_of(answer):
    """What a hook's answer says to the model, in any dialect."""
    fields = {**answer, **answer.get("hookSpecificOutput", {})}
    keys = ("additionalContext", "permissionDecisionReason", "reason", "additional_context", "user_message",
            "followup_message", "text")  # fmt: skip
    return next((fields[key] for key in keys if key in fields), "")


class AgentTest(RepoTest):
    def setUp(self):
        super().setUp()
        self.bin = self.scratch / "bin"
        python = shlex.quote(sys.executable)
        write_program(self.bin / "coldstart", f'exec {python} -S {shlex.quote(str(LAUNCHER))} "$@"')
        write_program(self.bin / "python3", f'exec {python} -S "$@"')
        self.env.pop("PYTHONDONTWRITEBYTECODE", None)  # hundreds of processes would each compile everything
        self.env["PATH"] = os.pathsep.join([str(self.bin), os.environ["PATH"]])

    def init(self, client="claude", experience="cli", *flags):
        return self.cli("init", "--client", client, "--experience", experience, *flags)

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def tree(self, top=None):
        """Every file, link and folder, with its content and mode."""
        top = top or self.root
        return {
            path.relative_to(top).as_posix(): (
                os.readlink(path) if path.is_symlink() else path.is_file() and path.read_bytes(),
                path.lstat().st_mode,
            )
            for path in top.rglob("*")
            if ".git" not in path.relative_to(top).parts
        }

    def note(self, path, summary, aliases=(), symbols=()):
        """Write a file note and return its id."""
        spec = {"type": "file-single", "path": path, "summary": summary, "identityAliases": list(aliases)}
        if symbols:
            spec["anchors"] = [{"path": path, "symbols": list(symbols)}]
        self.cli("kb", "write", "-", stdin=json.dumps(spec))
        return self.json("kb", "lookup", path)["fileNote"]["id"]

    def shell(self, line, stdin="", cwd=None):
        if os.name != "posix":
            self.skipTest("needs sh")
        done = subprocess.run(
            ["/bin/sh", "-c", line], cwd=cwd or self.root, env=self.env, input=stdin,
            capture_output=True, encoding="utf-8", timeout=60, check=False,
        )  # fmt: skip
        self.assert_no_crash(done.stderr)
        return done


class HookTest(AgentTest):
    """A repository with a notebook, and one session of Claude Code in it unless a test says otherwise."""

    def setUp(self):
        super().setUp()
        self.write({f"src/{name}.py": f"def {name}():\n    return 1\n" for name in "abcd"})
        (self.root / ".coldstart/notebook").mkdir(parents=True)

    def send(self, content, host="claude"):
        """The hook's answer to these bytes, or {}. It may never fail, or print anything else."""
        done = subprocess.run(
            [sys.executable, "-S", str(LAUNCHER), "hook", host],
            cwd=self.root, env=self.env, input=content, capture_output=True, timeout=60, check=False,
        )  # fmt: skip
        self.assertEqual((done.returncode, done.stderr), (0, b""))
        return json.loads(done.stdout) if done.stdout else {}

    def payload(self, event, **fields):
        return json.dumps(
            {"session_id": "s", "cwd": str(self.root), "hook_event_name": event, **fields}
        ).encode()

    def fire(self, event, host="claude", **fields):
        answer = self.send(self.payload(event, **fields), host)
        self.assertEqual(self.logged_errors(), "")
        return text_of(answer)

    def logged_errors(self):
        log = self.home / ".coldstart/logs/hook-errors.log"
        return log.read_text() if log.exists() else ""

    def prompt(self, text="go on", **fields):
        return self.fire("UserPromptSubmit", prompt=text, **fields)

    def bash(self, command, event="PostToolUse", **fields):
        return self.fire(event, tool_name="Bash", tool_input={"command": command}, **fields)

    def edit(self, path, **fields):
        with open(self.root / path, "a") as file:
            file.write("changed = 1\n")
        return self.fire(
            "PostToolUse", tool_name="Edit", tool_input={"file_path": str(self.root / path)}, **fields
        )

    def stop(self, **fields):
        return self.fire("Stop", **fields)
