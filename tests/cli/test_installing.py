"""The three ways in, each used from outside the checkout."""

import os
import shutil
import subprocess
import sys
import unittest
import zipfile

from tests.support import LAUNCHER, PROJECT, RepoTest

# A Python that has pip, setuptools, wheel and pipx, so that nothing needs the network.
PACKAGING = os.environ.get("COLDSTART_TEST_PACKAGING_PYTHON")
needs_packaging = unittest.skipUnless(PACKAGING, "set COLDSTART_TEST_PACKAGING_PYTHON: see .ci/run")


class InstallTest(RepoTest):
    def setUp(self):
        super().setUp()
        self.write({"a.py": "def alpha(): pass\n"})

    def call(self, *command, status=0, cwd=None, **env):
        done = subprocess.run(
            list(map(str, command)), cwd=cwd or self.root, env={**self.env, **env},
            stdin=subprocess.DEVNULL, capture_output=True, text=True,
        )  # fmt: skip
        self.assert_no_crash(done.stderr)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def assert_works(self, *command, **env):
        self.assertIn("a.py [1/1] defines alpha", self.call(*command, "find", "alpha", **env))
        self.call(*command, "graph", "--no-open", "--out", self.scratch / "graph.html", **env)
        self.assertIn("<canvas", (self.scratch / "graph.html").read_text(encoding="utf-8"))
        self.assertIn(
            "coldstart.md",
            self.call(*command, "init", "--dry-run", "--client=claude", "--experience=cli", **env),
        )

    def copy_of_project(self):
        copy = self.scratch / "project"
        shutil.copytree(
            PROJECT / "coldstart", copy / "coldstart", ignore=shutil.ignore_patterns("__pycache__")
        )
        for name in ("coldstart.py", "pyproject.toml", "README.md", "LICENSE"):
            shutil.copy(PROJECT / name, copy)
        return copy

    @needs_packaging
    def test_pip_and_pipx_from_a_wheel_and_from_a_git_url(self):
        copy = self.copy_of_project()
        for words in (("init", "-q"), ("add", "."), ("commit", "-qm", "start")):
            self.git(*words, cwd=copy)
        wheels, url = self.scratch / "wheels", f"git+file://localhost{copy}"
        self.call(PACKAGING, "-m", "pip", "wheel", "--no-index", "--no-build-isolation", "-w", wheels, url)
        [wheel] = wheels.iterdir()
        offline = {
            "PIP_NO_INDEX": "1",
            "PIP_FIND_LINKS": os.path.join(os.path.dirname(PACKAGING), "..", "wheels"),
        }
        self.call(sys.executable, "-m", "venv", self.scratch / "venv")
        self.call(self.scratch / "venv/bin/python", "-m", "pip", "install", "--no-index", wheel)
        pipx = {"PIPX_HOME": str(self.scratch / "pipx"), "PIPX_BIN_DIR": str(self.scratch / "bin"), **offline}
        self.call(PACKAGING, "-m", "pipx", "install", url, **pipx)
        for folder in (self.scratch / "venv/bin", self.scratch / "bin"):
            self.assert_works(folder / "coldstart")
            self.assertEqual(self.call(folder / "coldstart-mcp", "--version"), self.cli("--version"))
            self.assertEqual(self.call(folder / "coldstart-hook", "cursor"), "")

    def test_a_vendored_copy(self):
        copy = self.copy_of_project()
        self.assert_works(sys.executable, copy / "coldstart.py")
        self.assertIn(
            "a.py",
            self.call(sys.executable, "-m", "coldstart", "find", "alpha", "--root", self.root, cwd=copy),
        )

    def test_bytecode_goes_to_the_state_folder_when_it_may_not_go_beside_the_source(self):
        copy = self.copy_of_project()
        self.assert_works(sys.executable, copy / "coldstart.py", PYTHONDONTWRITEBYTECODE="1")
        self.assertEqual(list(copy.rglob("*.pyc")), [])
        self.assertEqual(len(self.state_files("ranking.*.pyc")), 1)
        self.assertTrue(all(copy.name in path.parts for path in self.state_files("*.pyc")))

    def test_the_launcher_alone_says_how_to_get_one_file(self):
        shutil.copy(LAUNCHER, self.scratch)
        self.assertIn(
            "coldstart.py bundle", self.call(sys.executable, self.scratch / "coldstart.py", status=1)
        )

    def test_the_bundle_is_reproducible_and_does_everything(self):
        bundle, again, third = (self.scratch / name for name in ("one.pyz", "two.pyz", "three"))
        self.cli("bundle", "--out", bundle)
        self.call(sys.executable, self.copy_of_project() / "coldstart.py", "bundle", "--out", again)
        self.call(sys.executable, bundle, "bundle", "--out", third)
        self.assertEqual({again.read_bytes(), third.read_bytes()}, {bundle.read_bytes()})
        self.assertTrue(zipfile.is_zipfile(bundle) and os.access(bundle, os.X_OK))
        self.assert_works(sys.executable, bundle)
        self.assertTrue(self.state_files("*.pyc"))

    def test_the_bundle_runs_workers_from_the_zip_alone(self):
        bundle = self.scratch / "one.pyz"
        self.cli("bundle", "--out", bundle)
        self.write({f"filler{number}.txt": "word " * 100_000 for number in range(3)})
        self.assert_works(sys.executable, bundle, COLDSTART_HOME=os.devnull + "/x")

    def test_the_bundle_starts_a_keeper(self):
        bundle = self.scratch / "one.pyz"
        self.cli("bundle", "--out", bundle)
        self.addCleanup(self.cli, "stop", "--all")
        self.call(sys.executable, bundle, "find", "alpha", COLDSTART_NO_DAEMON="")
        self.eventually(lambda: self.json("status")["keepers"][0]["alive"])
