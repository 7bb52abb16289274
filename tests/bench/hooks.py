"""The time of a hook with nothing to say, beside the Node tool's.

    python3 -m tests.bench.hooks <clone of caddyserver/caddy> --node <the Node tool's coldstart> [--coldstart <ours>]

Each tool is wired by its own `init` into a copy of the clone that has the recall benchmark's notes. The command
that it wrote is then run through `sh -c`, as Claude Code runs it. The tools take turns; figures are medians of
the whole process. Without --coldstart, ours is this checkout, started by this Python.
"""

import argparse
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.bench.recall import read_set
from tests.support import PROJECT


def events(root):
    shell = {"tool_name": "Bash", "tool_input": {"command": "go build ./... && git status"}}
    file = {"tool_input": {"file_path": str(root / "duration_fuzz.go")}, "tool_response": {}}
    return {
        "before a shell command": ("PreToolUse", shell),
        "after a shell command": ("PostToolUse", {**shell, "tool_response": {"stdout": "ok"}}),
        "after a read": ("PostToolUse", {**file, "tool_name": "Read"}),
        "after an edit": ("PostToolUse", {**file, "tool_name": "Edit"}),
        "an unrelated prompt": ("UserPromptSubmit", {"prompt": "Run the tests and tell me what fails"}),
        "a stop after a chat": ("Stop", {"stop_hook_active": False}),
    }


class Wired:
    def __init__(self, folder, program, clone):
        self.root = folder / "repo"
        (folder / "tmp").mkdir(parents=True)
        path = os.pathsep.join([str(Path(program).parent), os.environ["PATH"]])
        self.env = {"HOME": str(folder), "TMPDIR": str(folder / "tmp"), "PATH": path}
        self.transcript = folder / "transcript.jsonl"
        self.transcript.write_text('{"type": "user", "message": {"content": "hello"}}\n')
        subprocess.run(
            ["git", "-c", "advice.detachedHead=false", "clone", "-qs", clone, self.root], check=True
        )
        try:
            self.run("coldstart init --client claude --experience cli")
            self.run("coldstart kb write - --force", list(read_set("caddy")[0].values()))
            self.run("coldstart find warm up")
        finally:
            self.run("coldstart stop")
        self.hooks = json.loads((self.root / ".claude/settings.json").read_text())["hooks"]

    def run(self, line, given=""):
        return subprocess.run(
            ["/bin/sh", "-c", line], cwd=self.root, env=self.env, input=json.dumps(given).encode(),
            capture_output=True, timeout=300, check=True,
        ).stdout  # fmt: skip

    def measure(self, name, session):
        """Wall and CPU time in milliseconds."""
        event, fields = events(self.root)[name]
        common = {
            "session_id": f"{self.root.parts[-3]} {name} {session}".replace(" ", "-"),
            "transcript_path": str(self.transcript),
        }
        payload = {**common, "cwd": str(self.root), "hook_event_name": event, **fields}
        wall, cpu = time.perf_counter(), children_cpu()
        said = self.run(self.hooks[event][0]["hooks"][0]["command"], payload)
        if said.strip():
            sys.exit(f"the hook {name} was not quiet: {said[:300]!r}")
        return 1000 * (time.perf_counter() - wall), 1000 * (children_cpu() - cpu)


def script_in(folder):
    """Like the one that an installer puts on PATH."""
    lines = [
        f"#!{sys.executable}",
        "import sys",
        f"sys.path[0] = {str(PROJECT)!r}",
        "from coldstart.cli.main import run",
    ]
    script = folder / "coldstart"
    script.write_text("\n".join([*lines, "run()"]))
    script.chmod(0o755)
    return script


def children_cpu():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clone")
    parser.add_argument("--node", required=True, type=os.path.abspath)
    parser.add_argument("--coldstart", type=os.path.abspath)
    parser.add_argument("--runs", type=int, default=21)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        programs = {"ours": options.coldstart or script_in(scratch), "node": options.node}
        tools = [Wired(scratch / tool, program, options.clone) for tool, program in programs.items()]
        print(f"{'ms':24}{'wall: ours':>12}{'Node':>8}{'ratio':>8}{'CPU: ours':>12}{'Node':>8}{'ratio':>8}")
        for event in events(scratch):
            # Five calls to a session: the Node tool speaks up after twelve.
            runs = [[tool.measure(event, run // 5) for tool in tools] for run in range(options.runs)]
            medians = [
                [statistics.median(run[tool][kind] for run in runs) for tool in (0, 1)] for kind in (0, 1)
            ]
            print(
                f"{event:24}"
                + "".join(f"{ours:12.1f}{node:8.1f}{ours / node:8.2f}" for ours, node in medians)
            )


if __name__ == "__main__":
    main()
