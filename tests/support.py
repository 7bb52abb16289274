"""Scratch repositories, and the real command run inside them."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import textwrap
import time
import unittest
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
LAUNCHER = PROJECT / "coldstart.py"

needs_git = unittest.skipUnless(shutil.which("git"), "needs git")
needs_posix = unittest.skipUnless(os.name == "posix", "needs sh, links, pipes or permissions")


class RepoTest(unittest.TestCase):
    """Each test gets an empty folder, ``self.root``, and a home folder of its own."""

    maxDiff = None

    def setUp(self):
        self.scratch = Path(tempfile.mkdtemp(prefix="coldstart-test-")).resolve()
        self.addCleanup(shutil.rmtree, self.scratch, ignore_errors=True)
        self.root = self.scratch / "repo"
        self.home = self.scratch / "home"
        for folder in (self.root, self.home, self.scratch / "tmp"):
            folder.mkdir()
        self.env = {
            **os.environ,
            "HOME": str(self.home),
            "USERPROFILE": str(self.home),
            "TMPDIR": str(self.scratch / "tmp"),
            "TEMP": str(self.scratch / "tmp"),
            "GIT_AUTHOR_NAME": "test",
            "GIT_AUTHOR_EMAIL": "test@example.invalid",
            "GIT_COMMITTER_NAME": "test",
            "GIT_COMMITTER_EMAIL": "test@example.invalid",
        }

    def write(self, files):
        """Write ``{path: text or bytes}``. Text is dedented and loses a leading newline."""
        for path, content in files.items():
            target = self.root / path
            target.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, str):
                content = textwrap.dedent(content).removeprefix("\n").encode()
            target.write_bytes(content)

    def git(self, *args, cwd=None):
        if not shutil.which("git"):
            self.skipTest("needs git")
        done = subprocess.run(
            ["git", "-c", "init.defaultBranch=main", "-c", "gc.auto=0", *args],
            cwd=cwd or self.root, env=self.env, capture_output=True, encoding="utf-8", check=False,
        )  # fmt: skip
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def commit(self, files=None, message="change"):
        """Write the files and commit everything, making the repository if need be."""
        self.write(files or {})
        if not (self.root / ".git").exists():
            self.git("init", "-q")
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)

    def repository(self, files, message="change"):
        """For a test that needs a repository but no history, and so runs without git too."""
        if shutil.which("git"):
            self.commit(files, message)
        else:
            self.write(files)
            (self.root / ".git").mkdir(exist_ok=True)

    def run_cli(self, *args, cwd=None, stdin="", env=None):
        """Run the command. No input may crash it."""
        done = subprocess.run(
            [sys.executable, str(LAUNCHER), *map(str, args)],
            cwd=cwd or self.root, env={**self.env, **(env or {})}, input=stdin,
            capture_output=True, encoding="utf-8", errors="replace", timeout=120, check=False,
        )  # fmt: skip
        self.assert_no_crash(done.stderr)
        return done

    def assert_no_crash(self, stderr):
        """For every test that starts the command: it reports a bug of its own in one of two ways."""
        text = stderr.decode(errors="replace") if isinstance(stderr, bytes) else stderr
        self.assertNotRegex(text, "Traceback|internal error")

    def cli(self, *args, **options):
        """The output of a command that must succeed."""
        done = self.run_cli(*args, **options)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def json(self, *args, **options):
        return json.loads(self.cli(*args, "--json", **options))

    def ranked(self, *args, **options):
        """The paths that ``find`` gives."""
        return [row["path"] for row in self.json("find", *args, **options)["ranked"]]

    def symbol(self, path, name):
        """The entry of one symbol in ``gs --json``."""
        [found] = [symbol for symbol in self.json("gs", path)["symbols"] if symbol["name"] == name]
        return found

    def call_sites(self, path, name):
        return [
            (site["path"], site["line"], site["certainty"]) for site in self.symbol(path, name)["callers"]
        ]

    def state_files(self, pattern="*"):
        return sorted(path for path in (self.home / ".coldstart").rglob(pattern) if path.is_file())

    def eventually(self, condition):
        """Wait for another process to bring something about."""
        deadline = time.monotonic() + 60
        while not condition():
            self.assertLess(time.monotonic(), deadline, "it never happened")
            time.sleep(0.03)
