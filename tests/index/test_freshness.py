"""The very next query describes the working tree as it is, whether or not a keeper runs."""

import os
import shutil
import sys
import threading
import time
from unittest import mock

from coldstart.index.store import drift
from coldstart.index.store.place import Place
from coldstart.index.store.snapshot import load
from coldstart.navigate.find.command import FIND
from coldstart.navigate.gs.command import GS
from coldstart.repo import fingerprint, scan
from coldstart.system import portable
from coldstart.system.errors import Refusal
from tests.support import RepoTest, needs_git, needs_posix


class WithoutKeeperTest(RepoTest):
    def setUp(self):
        super().setUp()
        self.repository(
            {"src/a.py": "def f():\n    return 'alpha'\n", ".gitignore": "*.log\n", "logs/x.log": "hidden\n"}
        )
        (self.root / "empty").mkdir()
        self.assertEqual(self.ranked("alpha"), ["src/a.py"])

    def test_create_edit_rename_delete(self):
        self.write({"src/b.py": "beta = 1\n"})
        self.assertEqual(self.ranked("beta"), ["src/b.py"])
        before = os.stat(self.root / "src/b.py")
        self.write({"src/b.py": "zeta = 1\n"})
        os.utime(self.root / "src/b.py", ns=(before.st_atime_ns, before.st_mtime_ns))
        self.assertEqual((self.ranked("beta"), self.ranked("zeta")), ([], ["src/b.py"]))
        (self.root / "src").rename(self.root / "lib")
        self.assertEqual(self.ranked("zeta"), ["lib/b.py"])
        shutil.rmtree(self.root / "lib")
        self.assertEqual(self.ranked("zeta", "alpha"), [])

    def test_switching_branch_and_committing(self):
        self.git("checkout", "-q", "-b", "other")
        self.commit({"src/a.py": "omega = 1\n"}, "Stop the flicker")
        self.assertEqual((self.ranked("omega"), self.ranked("flicker")), (["src/a.py"], ["src/a.py"]))
        self.git("checkout", "-q", "main")
        self.assertEqual((self.ranked("omega", "flicker"), self.ranked("alpha")), ([], ["src/a.py"]))

    @needs_git
    def test_ignore_rules_wherever_they_are(self):
        for rules in (".gitignore", "src/.gitignore", ".git/info/exclude"):
            with self.subTest(rules):
                self.write({rules: "*.py\n", "src/new.py": "gamma = 1\n"})
                self.assertEqual(self.ranked("gamma", "alpha"), ["src/a.py"])
                self.write({rules: "\n"})
                self.assertEqual(self.ranked("gamma"), ["src/new.py"])

    def test_folders_that_were_empty_or_held_only_ignored_files_and_forced_files(self):
        self.write({"empty/new/c.py": "delta = 1\n", "logs/d.py": "delta = 1\n"})
        self.assertEqual(sorted(self.ranked("delta")), ["empty/new/c.py", "logs/d.py"])
        self.git("add", "-f", "logs/x.log")
        self.assertEqual(self.ranked("hidden"), ["logs/x.log"])
        self.git("rm", "-q", "--cached", "logs/x.log")
        self.assertEqual(self.ranked("hidden"), [])

    @needs_posix
    def test_a_file_that_becomes_a_folder_and_a_folder_that_becomes_a_link(self):
        (self.root / "src/a.py").unlink()
        self.write({"src/a.py/inner.py": "alpha = 1\n"})
        self.assertEqual(self.ranked("alpha"), ["src/a.py/inner.py"])
        shutil.move(self.root / "src", self.scratch / "outside")
        (self.root / "src").symlink_to(self.scratch / "outside")
        self.assertEqual(self.ranked("alpha"), [])

    def test_a_body_follows_its_symbol(self):
        self.write({"src/a.py": "def g():\n    return 'other'\n\n\ndef f():\n    return 'alpha'\n"})
        page = self.cli("gs", "src/a.py", "--symbol", "f")
        self.assertIn("6|     return 'alpha'", page)
        self.assertNotIn("other", page)

    def test_a_caller_appears_when_its_target_does(self):
        self.write({"a.ts": "import { greet } from './b'\ngreet()\n", "b.ts": "export const x = 1\n"})
        self.cli("gs", "b.ts")
        self.write({"b.ts": "export function greet() {}\n"})
        self.assertEqual(self.call_sites("b.ts", "greet"), [("a.ts", 2, "resolved")])

    def test_a_file_that_is_saved_all_the_time_holds_nothing_up(self):
        done = threading.Event()

        def save():
            while not done.wait(0.03):
                (self.root / "busy.txt").write_text(str(time.time()))

        saver = threading.Thread(target=save)
        saver.start()
        try:
            self.write({"src/c.py": "epsilon = 1\n"})
            self.wait_for_keeper(lambda report: report["files"] == 4)
            self.assertEqual(self.ranked("epsilon"), ["src/c.py"])
        finally:
            done.set()
            saver.join()

    def test_pages_and_notes_cause_no_work(self):
        self.cli("kb", "write", "-", stdin='{"type": "file-single", "path": "src/a.py", "summary": "One."}')
        self.eventually(lambda: self.ranked("alpha") and self.report()["fresh"])
        before = self.report()["last"]
        self.cli("kb", "write", "-", stdin='{"type": "file-single", "path": "src/a.py", "summary": "Two."}')
        self.cli("graph", "--no-open")
        self.ranked("alpha")
        self.assertEqual((self.report()["fresh"], self.report()["last"]["save"]), (True, before["save"]))
        self.assertIsNone(before["patch"])

    def report(self):
        return self.json("status")["keepers"][0]

    def wait_for_keeper(self, condition):
        pass


class WithKeeperTest(WithoutKeeperTest):
    def repository(self, *args):
        if self.env.pop("COLDSTART_NO_DAEMON", None):
            self.addCleanup(self.cli, "stop", "--all")
        super().repository(*args)

    def tearDown(self):
        self.assertTrue(self.report()["alive"])

    def wait_for_keeper(self, condition):
        self.eventually(lambda: condition(self.report()))


class CheckedBesideTest(RepoTest):
    """In a large tree, a query is answered while another core checks for drift."""

    def setUp(self):
        super().setUp()
        if not sys.platform.startswith("linux"):
            self.skipTest("only Linux forks for the check")
        self.commit({f"{name}.py": f"def {name}_old(): pass\n" for name in "abcd"})
        self.options = {"root": str(self.root), "cache_dir": str(self.home / "cache"), "quiet": True}
        self.forks = mock.Mock(wraps=os.fork)
        for patch in (
            mock.patch.object(drift, "_WORTH_A_FORK", 2),
            mock.patch.object(portable, "core_count", return_value=2),
            mock.patch.object(os, "fork", self.forks),
        ):
            patch.start()
            self.addCleanup(patch.stop)
        self.assertEqual(self.found("a_old"), ["a.py"])

    def found(self, term):
        return [row["path"] for row in FIND.call(terms=[term], json=True, **self.options).data["ranked"]]

    def test_an_edit_drops_the_early_answer(self):
        for name in "ad":
            self.write({f"{name}.py": f"def {name}_new(): pass\n"})
            self.assertEqual((self.found(f"{name}_new"), self.found(f"{name}_old")), ([f"{name}.py"], []))
        self.assertEqual(self.forks.call_count, 2)  # the query after an edit makes its links

    def test_a_refusal_counts_only_if_nothing_changed(self):
        self.assertRaises(Refusal, GS.call, file="e.py", **self.options)
        self.write({"e.py": "def born(): pass\n"})
        self.assertIn("born", GS.call(file="e.py", **self.options).text)

    def test_the_scan_waits_for_the_check(self):
        (self.root / "b.py").unlink()
        with mock.patch.object(scan, "files_containing", wraps=scan.files_containing) as scanning:
            self.assertEqual(self.found("nowhere"), [])
        self.assertEqual(
            [sorted(call.args[3]) for call in scanning.call_args_list], [["a.py", "c.py", "d.py"]]
        )

    def test_either_side_may_check_every_share(self):
        parent, check = os.getpid(), drift._in_claimed_shares
        for by_parent in (True, False):

            def one_sided(*args, by_parent=by_parent):
                return check(*args) if (os.getpid() == parent) == by_parent else []

            for name in "abcd":
                term = f"{name}_{by_parent}".lower()
                self.write({f"{name}.py": f"def {term}(): pass\n"})
                with self.subTest(term), mock.patch.object(drift, "_in_claimed_shares", one_sided):
                    changes = drift.measure_beside(load(Place(str(self.root), self.options["cache_dir"])))()
                    self.assertIn(f"{name}.py", changes.files)
                self.assertEqual(self.found(term)[0], f"{name}.py")

    def test_a_child_that_dies_leaves_its_shares_to_the_reader(self):
        self.write({"d.py": "def d_new(): pass\n"})
        parent, check = os.getpid(), drift._in_claimed_shares

        def claim_all_and_die(*args):
            if os.getpid() != parent:
                check(*args)
                os._exit(1)
            return []

        with mock.patch.object(drift, "_in_claimed_shares", claim_all_and_die):
            self.assertEqual((self.found("d_new"), self.found("d_old")), (["d.py"], []))


class FingerprintTest(RepoTest):
    def test_a_file_changed_within_the_tick_is_not_trusted(self):
        self.write({"a": "x"})
        root, changed = str(self.root), os.stat(self.root / "a").st_ctime_ns
        with mock.patch("time.time_ns", return_value=changed + 1000):
            self.assertEqual(fingerprint.take(root, ["a", "b"]), [fingerprint.UNTRUSTED, fingerprint.ABSENT])
        with mock.patch("time.time_ns", return_value=changed + 3 * 10**9):
            self.assertEqual(fingerprint.take(root, ["a"]), fingerprint.current(root, ["a"]))
