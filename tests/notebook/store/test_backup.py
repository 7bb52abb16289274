"""A note that was reported written outlives git's ways of deleting files, and a private one stays private."""

import os
import shutil
from unittest import mock

from coldstart.notebook.store import layout, setup
from coldstart.system.errors import Refusal
from tests.notebook.support import NotebookTest, file_note, hub, lesson

RETRACTION = {"op": "retract", "id": "fees-are-in-cents", "target": {"kind": "note"}}


class GitTest(NotebookTest):
    def setUp(self):
        super().setUp()
        self.commit()
        self.main = self.root

    def enter_worktree(self, name="side"):
        self.git("worktree", "add", "-q", str(self.scratch / name))
        self.root = self.scratch / name

    def lost(self):
        return self.kb("status").data.get("restorable", [])


class RestoreTest(GitTest):
    def test_after_clean_stash_and_purge(self):
        note_id = self.put(lesson())
        for delete in (lambda: self.git("clean", "-qfdx"), lambda: self.git("stash", "-qu")):
            delete()
            self.assertIn("1 record of 1 note can be restored", self.cli("kb", "status"))
            self.assertIn(note_id, self.cli("kb", "restore"))
            self.assertEqual((self.labels("shop/fees.py"), self.lost()), ({"anchor": "[fresh]"}, []))
        self.append("by-another-tool", {"body": "Never copied."})
        self.assertIn("`coldstart kb restore` brings them back", self.cli("unwire", "--purge"))
        self.assertEqual(self.kb("restore").data["restored"], ["by-another-tool", note_id])

    def test_a_write_also_copies_what_another_tool_left_uncommitted(self):
        self.append("theirs", {"body": "From the Node tool."})
        note_id = self.put(lesson())
        self.git("clean", "-qfdx")
        self.assertEqual(self.lost(), [note_id, "theirs"])

    def test_after_a_worktree_is_removed(self):
        self.enter_worktree()
        self.put(hub(f="adds"))
        self.root = self.main
        self.git("worktree", "remove", "--force", "side")
        self.kb("restore")
        self.assertEqual(self.labels(), {"f": "[fresh]"})

    def test_a_note_on_another_branch_is_not_lost(self):
        self.git("checkout", "-qb", "side")
        self.put(lesson())
        self.commit()
        self.git("checkout", "-q", "main")
        self.assertEqual((self.lost(), self.kb("restore").data["restored"]), ([], []))

    def test_a_retracted_note_stays_retracted(self):
        note_id = self.put(lesson())
        self.commit()
        self.enter_worktree()
        self.root = self.main
        self.put(RETRACTION)
        self.root = self.scratch / "side"
        self.put({"id": note_id, "body": "Written later, without knowing."})
        self.root = self.main
        self.assertEqual(self.kb("restore").data["restored"], [note_id])
        self.assertEqual(self.note(note_id).status, "retracted")

    def test_discarding_is_for_good(self):
        self.put(lesson())
        kept = self.put(hub(f="adds"))
        self.git("clean", "-qfdx")
        self.kb("restore", ids=["fees-are-in-cents"], discard=True)
        self.assertEqual(self.lost(), [kept])

    def test_the_copy_is_in_the_state_folder_where_git_has_no_room(self):
        (self.root / ".git" / "coldstart").write_text("in the way")
        note_id = self.put(lesson())
        shutil.rmtree(self.root / ".coldstart")
        self.assertEqual(self.lost(), [note_id])

    def test_a_full_disk_leaves_no_torn_line(self):
        note_id = self.put(lesson())
        before, write = self.log(note_id).read_bytes(), os.write

        def fill_up(descriptor, content):
            write(descriptor, content[:20])
            raise OSError(28, "No space left on device")

        with mock.patch("os.write", fill_up):
            self.assertIn("No space left", self.refusal({"id": note_id, "body": "More."}))
        self.assertEqual(self.log(note_id).read_bytes(), before)
        self.log(note_id).write_bytes(before + before[:70])
        report = self.kb("lint", strict=True)
        self.assertEqual((report.code, report.data["findings"][0]["check"]), (0, "torn"))

    def test_a_sparse_checkout_adds_to_the_committed_log(self):
        self.put(hub(f="adds"))
        self.commit({"web/page.js": "1\n"})
        self.git("sparse-checkout", "set", "web")
        self.put(file_note())
        self.assertTrue(self.kb("commit").data["committed"])
        self.git("sparse-checkout", "disable")
        self.assertEqual(self.labels(), {"summary": "[fresh]", "f": "[fresh]"})

    def test_a_path_that_means_two_files_is_refused(self):
        self.write({"shop/tile.py": "x = 1\n"})
        done = self.run_cli("kb", "write", "-", cwd=self.root / "shop", stdin=self.spec("tile.py"))
        self.assertIn("means shop/tile.py from the working folder, and tile.py from the root", done.stderr)
        for path in ("shop/tile.py", str(self.root / "tile.py")):
            self.cli("kb", "write", "-", cwd=self.root / "shop", stdin=self.spec(path))
        self.assertEqual(self.notebook().noted_paths(), {"tile.py", "shop/tile.py"})

    def spec(self, path):
        return f'{{"type": "file", "path": "{path}", "summary": "Tiles."}}'


class PrivateTest(GitTest):
    def assert_nothing_is_staged(self):
        self.git("add", "-A")
        self.assertNotIn(".coldstart", self.git("ls-files"))

    def test_one_notebook_for_all_worktrees_that_git_never_sees(self):
        self.cli("kb", "init", "--private-notebook")
        self.put(hub(f="adds"))
        self.git("stash", "-qu")
        self.assert_nothing_is_staged()
        self.enter_worktree()
        self.assertEqual(self.labels(), {"f": "[fresh]"})
        self.put(hub(g="doubles"))
        self.assert_nothing_is_staged()
        self.root = self.main
        self.assertIn("doubles", self.cli("gs", "tile.py"))
        self.cli("unwire", "--purge")
        self.assertIsNone(self.notebook())
        self.root = self.scratch / "side"
        self.assert_nothing_is_staged()

    def test_it_may_be_chosen_and_undone_in_a_linked_worktree(self):
        self.enter_worktree()
        self.cli("kb", "init", "--private-notebook")
        self.put(hub(f="adds"))
        self.root = self.main
        self.assertEqual(self.labels(), {"f": "[fresh]"})
        self.cli("kb", "init", "--commit-notebook")
        self.assertTrue(self.kb("commit").data["committed"])

    def test_one_that_only_an_uncommitted_gitignore_hides(self):
        self.append("old", {"body": "Mind it.", "anchors": [{"path": "tile.py"}]})
        self.write({".gitignore": ".coldstart/\n"})
        self.enter_worktree()
        self.assertIn("Mind it.", self.kb("lookup", path="tile.py").text)
        self.assert_nothing_is_staged()


class CommitTest(GitTest):
    def test_it_refuses_during_a_merge_and_the_note_outlives_the_abort(self):
        self.git("checkout", "-qb", "side")
        self.commit({"a.txt": "side\n"})
        self.git("checkout", "-q", "main")
        self.commit({"a.txt": "main\n"})
        self.assertRaises(AssertionError, self.git, "merge", "side")
        note_id = self.put(lesson())
        self.assertRaisesRegex(Refusal, "a merge is in progress", self.kb, "commit")
        self.git("merge", "--abort")
        self.assertTrue(self.log(note_id).exists())

    def test_a_hook_sees_the_logs_and_a_failure_leaves_the_index_as_it_was(self):
        self.write({".git/hooks/pre-commit": "#!/bin/sh\ngit diff --cached --quiet -- '*.jsonl'\n"})
        (self.root / ".git/hooks/pre-commit").chmod(0o755)
        self.put(lesson())
        self.git("add", layout.LOGS)
        self.put(hub(f="adds"))
        index = (self.root / ".git/index").read_bytes()
        self.assertRaisesRegex(Refusal, "nothing was staged", self.kb, "commit")
        self.assertEqual((self.root / ".git/index").read_bytes(), index)
        self.assertNotIn(setup.VERSION_FILE, self.git("ls-files"))


class GuardTest(GitTest):
    def test_a_value_from_an_ignored_file_is_refused(self):
        files = {
            "terraform.tfvars": 'login = "Vq3x9Zk2p"\nregion = "us-east-1"\n',
            "secrets/db.txt": "Vq4x9Zk2p\n",
            "local.json": '{"clientSecret":\n  "Vq5x9Zk2p",\n"a": 1}',
            "nginx.conf": "ldap_password Vq6x9Zk2p;\n",
        }
        self.write({**files, ".gitignore": "*.tfvars\nsecrets/\n*.json\n*.conf\n"})
        for number, path in enumerate(files, 3):
            self.assertIn(f"a secret from {path}", self.refusal(lesson(body=f"Use Vq{number}x9Zk2p.")))
        self.put(lesson(body="It runs in us-east-1."))

    def test_a_value_from_any_file_of_secrets_is_refused(self):
        self.write({
            ".env": "DB_PASSWORD=Plum7tree # staging\nSMTP_PASS=Fig4leaf\nCACHE_URL=redis://:Oak9bark@cache\n",
            "deploy/secrets.yaml": "db_password: Elm2root\n",
        })  # fmt: skip
        for value in ("Plum7tree", "Fig4leaf", "Oak9bark", "Elm2root"):
            message = self.refusal(lesson(body=f"Log in with {value}."))
            self.assertRegex(message, "holds a secret from (.env|deploy/secrets.yaml)")
            self.assertNotIn(value, message)
