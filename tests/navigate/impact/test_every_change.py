"""``impact`` sees every change, and says what it could not compare."""

import sys
import unittest

from tests.support import RepoTest

ALL_CLEAR = "No callers outside the change."
LIBRARY, USER = "def settle():\n    pass\n", "from lib.money import settle\n\nsettle()\n"


class EveryChangeTest(RepoTest):
    def left(self):
        return [(entry["path"], entry["line"]) for entry in self.json("impact")["leftBehind"]]

    def test_in_a_submodule(self):
        self.write({"../lib/money.py": LIBRARY})
        for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "start"]):
            self.git(*words, cwd=self.scratch / "lib")
        self.commit({"app.py": USER})
        self.git("-c", "protocol.file.allow=always", "submodule", "add", str(self.scratch / "lib"), "lib")
        self.commit()
        self.write({"lib/money.py": LIBRARY.replace("settle", "pay")})
        self.assertEqual(self.left(), [("app.py", 1), ("app.py", 3)])

    def test_in_a_large_file(self):
        filler = ("# " + "filler " * 20 + "\n") * 9000
        self.commit({"lib/money.py": LIBRARY + filler, "app.py": USER})
        self.write({"lib/money.py": LIBRARY.replace("settle", "pay") + filler})
        self.assertIn("lib/money.py: +pay, -settle", self.cli("impact"))
        self.assertIn(("app.py", 3), self.left())

    def test_in_a_binary_file(self):
        self.commit({"logo.png": b"\x89PNG\0\1"})
        self.write({"logo.png": b"\x89PNG\0\2"})
        self.assertEqual(self.json("impact")["files"], [{"path": "logo.png", "status": "modified"}])

    def test_in_indentation_alone(self):
        self.commit({"lib/money.py": "def settle():\n    if a:\n        b()\n        c()\n", "app.py": USER})
        self.write({"lib/money.py": "def settle():\n    if a:\n        b()\n    c()\n"})
        self.assertIn("app.py:3: settle()", self.cli("impact"))

    def test_past_hundreds_of_files(self):
        self.commit({f"a{n}.py": "x = 1\n" for n in range(410)} | {"lib/money.py": LIBRARY, "app.py": USER})
        self.write({f"a{n}.py": "x = 2\n" for n in range(410)} | {"lib/money.py": "\n"})
        self.assertEqual(self.left(), [("app.py", 1), ("app.py", 3)])
        self.assertLess(len(self.cli("impact")), 5200)

    def test_a_changed_constant_has_its_readers(self):
        self.commit({"limits.py": "LIMIT = 1\n", "app.py": "import limits\n\nprint(limits.LIMIT)\n"})
        self.write({"limits.py": "LIMIT = 2\n"})
        self.assertIn("app.py:3: print(limits.LIMIT)", self.cli("impact"))

    def test_an_old_version_that_git_cannot_read(self):
        self.commit({"a.py": LIBRARY})
        blob = self.git("rev-parse", "HEAD:a.py").strip()
        stored = self.root / ".git/objects" / blob[:2] / blob[2:]
        stored.chmod(0o600)
        stored.unlink()
        self.write({"a.py": "pass\n"})
        page = self.cli("impact")
        self.assertIn("Not compared: a.py (git cannot read its old version", page)
        self.assertNotIn(ALL_CLEAR, page)
        done = self.run_cli("impact", "--check")
        self.assertEqual(done.returncode, 2)
        self.assertTrue(done.stdout.startswith("The check is not complete: 1 changed file"), done.stdout)
        self.assertEqual(self.run_cli("impact", "--check", "--json").returncode, 2)

    def test_an_image_behind_a_filter_fails_no_check(self):
        self.commit({"logo.png": b"\x89PNG\0one", ".gitattributes": "*.png filter=lfs\n"})
        self.git("config", "filter.lfs.clean", "false")
        self.write({"logo.png": b"\x89PNG\0three"})
        self.assertIn("Not compared: logo.png", self.cli("impact", "--check"))

    def test_an_edit_that_git_was_told_to_overlook(self):
        self.commit({"a.py": LIBRARY})
        self.git("update-index", "--assume-unchanged", "a.py")
        self.write({"a.py": LIBRARY.replace("pass", "return")})
        self.assertEqual([entry["path"] for entry in self.json("impact")["unread"]], ["a.py"])
        self.assertNotIn(ALL_CLEAR, self.cli("impact"))

    def test_a_base_beyond_a_shallow_clone(self):
        self.commit({"a.py": LIBRARY})
        self.git("branch", "side")
        self.commit({"b.py": LIBRARY})
        self.git("checkout", "-q", "side")
        self.commit({"c.py": LIBRARY})
        self.git(
            "clone",
            "-q",
            "--depth=1",
            "--no-single-branch",
            self.root.as_uri(),
            str(self.scratch / "shallow"),
        )
        done = self.run_cli("impact", "--base", "origin/main", cwd=self.scratch / "shallow")
        self.assertEqual((done.returncode, "--unshallow" in done.stderr), (1, True))

    @unittest.skipIf(sys.platform == "win32", "the filter is a shell command")
    def test_no_clean_filter_is_run(self):
        self.commit({"a.py": LIBRARY, ".gitattributes": "*.py filter=spy\n"})
        self.git("config", "filter.spy.clean", "touch ../ran; cat")
        self.write({"a.py": "pass\n"})
        self.assertIn("-settle", self.cli("impact"))
        self.assertFalse((self.scratch / "ran").exists())

    def test_what_init_wrote_is_no_change(self):
        self.commit({"a.py": LIBRARY, "AGENTS.md": "Be kind.\n", ".gitignore": "build/\n"})
        for client in ("claude", "codex", "cursor"):
            self.cli("init", "--client", client, "--experience", "mcp", "--commit-notebook")
        self.assertEqual(self.json("impact")["files"], [])
        self.assertIn("Only what `coldstart init` wrote", self.cli("impact"))
        self.write({"AGENTS.md": (self.root / "AGENTS.md").read_text(encoding="utf-8") + "\nBe quick.\n"})
        self.assertEqual([file["path"] for file in self.json("impact")["files"]], ["AGENTS.md"])
