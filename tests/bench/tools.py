"""The tools that the benchmarks run side by side, each as a whole process with a scratch HOME."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

LAUNCHER = Path(__file__).resolve().parents[2] / "coldstart.py"
TIME_LIMIT = 900  # a peer can hang on a file


class Tool:
    """Use it in ``with``, which stops its keepers and deletes its home."""

    def __init__(self, name, command):
        self.name = name
        self.command = [str(word) for word in command]
        self.home = tempfile.mkdtemp(prefix="coldstart-bench-")
        self.env = {
            name: value for name, value in os.environ.items() if not name.startswith(("COLDSTART_", "PYTHON"))
        }
        self.env.update(HOME=self.home, DO_NOT_TRACK="1")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.name not in ("rg", "codegraph"):
            self.run(self.home, "stop", "--all")
        shutil.rmtree(self.home, ignore_errors=True)

    def start(self, root, *words):
        return subprocess.Popen(
            [*self.command, *words], cwd=root, env=self.env,
            stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
        )  # fmt: skip

    def run(self, root, *words):
        done = subprocess.run(
            [*self.command, *words], cwd=root, env=self.env, stdin=subprocess.DEVNULL,
            capture_output=True, timeout=TIME_LIMIT, check=False,
        )  # fmt: skip
        return done.stdout.decode(errors="replace")

    def seconds(self, root, *words):
        started = time.perf_counter()
        process = self.start(root, *words)
        if process.wait() not in (0, 1 if self.name == "rg" else 0):
            raise SystemExit(f"{self.name} {' '.join(words)} failed with status {process.returncode}")
        return time.perf_counter() - started

    def ranking(self, root, terms):
        try:
            return [row["path"] for row in json.loads(self.run(root, "find", *terms, "--json"))["ranked"]]
        except ValueError:
            return []  # the Node tool answers in plain text when nothing matches


def ours():
    return Tool("coldstart", [sys.executable, LAUNCHER])


def node_tool(path):
    return Tool("Node tool", [path])


def git(root, *words):
    return subprocess.run(["git", *words], cwd=root, capture_output=True, check=True).stdout.decode(
        errors="replace"
    )


def print_table(header, rows):
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
