import json
import os
import shutil
import subprocess
import sys
from unittest import mock

from coldstart.index import refresh
from coldstart.index.build.progress import Progress
from coldstart.index.store.place import Place
from coldstart.navigate.find.command import FIND
from coldstart.system import files, portable, state
from tests.support import LAUNCHER, PROJECT, RepoTest, needs_posix


class KeeperTest(RepoTest):
    def setUp(self):
        super().setUp()
        del self.env["COLDSTART_NO_DAEMON"]
        self.addCleanup(self.cli, "stop", "--all", cwd=self.scratch)
        self.repository({"a.py": "alpha = 1\n"})

    def report(self):
        return self.json("status", cwd=self.scratch)["keepers"][0]

    def start(self):
        self.assertEqual(self.ranked("alpha"), ["a.py"])
        self.eventually(lambda: self.report()["alive"] and self.report()["last"]["reconcile"])
        return self.report()["pid"]

    def log(self):
        return "".join(path.read_text() for path in self.state_files("*.keeper.log"))

    def test_the_first_query_starts_it_and_it_patches_unasked(self):
        self.start()
        self.write({"b.py": "beta = 1\n"})
        self.eventually(lambda: self.report()["fresh"] and self.report()["files"] == 2)
        self.assertIn("1 file changed", self.report()["last"]["patch"]["detail"])
        self.assertRegex(self.cli("status"), r"keeper: alive, pid \d+.*\n  index: fresh")

    def test_on_start_it_patches_only_what_changed(self):
        self.cli("index")
        self.write({"b.py": "beta = 1\n"})
        self.assertEqual(self.report()["fresh"], False)
        self.assertIn("folder changed", self.report()["reason"])
        keeper = subprocess.Popen([sys.executable, LAUNCHER, "--daemon"], cwd=self.root, env=self.env)
        self.eventually(lambda: "patch: 1 file changed" in self.log())
        self.assertIn("has a keeper already", self.run_cli("--daemon").stderr)
        self.assertIn("Stopped", self.cli("stop", "--root", self.root, cwd=self.scratch))
        self.assertEqual(keeper.wait(), 0)
        self.assertNotIn("rebuild", self.log())

    def test_no_daemon_starts_none(self):
        self.assertEqual(self.ranked("alpha", "--no-daemon"), ["a.py"])
        self.assertEqual(self.ranked("alpha", env={"COLDSTART_NO_DAEMON": "1"}), ["a.py"])
        self.assertEqual(self.state_files("keeper.*"), [])

    def test_restart_replaces_it(self):
        first = self.start()
        self.cli("restart")
        self.eventually(lambda: self.report()["pid"] not in (None, first))

    def test_stop_never_signals_the_process_that_a_stale_card_names(self):
        self.start()
        [card] = self.state_files("keeper.json")
        self.cli("stop")
        with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
            card.write_text(json.dumps({"pid": bystander.pid}))
            for command in ("stop", "restart"):
                self.assertIn("No keeper was running", self.cli(command, "--all"))
            bystander.communicate(b"\n")
        self.assertEqual(bystander.returncode, 0)

    @needs_posix
    def test_it_exits_without_its_lock_file(self):
        self.start()
        self.state_files("keeper.lock")[0].unlink()
        self.eventually(lambda: "exiting: the lock file is gone" in self.log())

    def test_it_exits_after_hours_without_a_query(self):
        self.start()
        os.utime(self.state_files("keeper.lock")[0], (0, 0))
        self.eventually(lambda: "exiting: no query for hours" in self.log())

    def test_it_exits_and_clears_its_index_when_the_root_goes(self):
        self.start()
        shutil.rmtree(self.root)
        self.eventually(lambda: not os.listdir(self.home / ".coldstart" / "trees"))

    def test_a_newer_version_takes_over_and_an_older_does_not(self):
        self.start()
        newer = self.scratch / "newer"
        shutil.copytree(PROJECT / "coldstart", newer / "coldstart")
        shutil.copy(LAUNCHER, newer)
        (newer / "coldstart" / "__init__.py").write_text('__version__ = "99.0.0"\n')
        subprocess.run(
            [sys.executable, newer / "coldstart.py", "find", "alpha"],
            cwd=self.root,
            env=self.env,
            capture_output=True,
            check=True,
        )
        self.eventually(lambda: self.report()["version"] == "99.0.0")
        self.assertEqual(self.ranked("alpha"), ["a.py"])
        self.assertEqual(self.report()["version"], "99.0.0")

    def test_the_log_is_capped(self):
        log = str(self.scratch / "log")
        for number in range(500):
            files.append_capped(log, f"line {number}", 1000)
        self.assertLessEqual(os.path.getsize(log), 1000)
        self.assertTrue((self.scratch / "log").read_text().endswith("line 498\nline 499\n"))

    def test_ten_first_queries_cause_one_build(self):
        self.env["COLDSTART_NO_DAEMON"] = "1"
        with mock.patch.dict(os.environ, self.env):
            writing = refresh.Writing(Place(str(self.root)), Progress(quiet=True))
        command = [sys.executable, LAUNCHER, "find", "alpha"]
        with writing:  # so that all ten have found no index before any can build
            readers = [
                subprocess.Popen(
                    command,
                    cwd=self.root,
                    env=self.env,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.PIPE,
                    bufsize=0,
                )
                for _ in range(10)
            ]
            for reader in readers:
                self.assertIn(b"waiting for another process", reader.stderr.readline())
        generations = set()
        for reader in readers:
            self.assertIn(b"a.py [1/1]", reader.communicate()[0])
            generations.add(self.report()["last"]["rebuild"]["time"])
        self.assertEqual(len(generations), 1)


class ReadOnlyHomeTest(RepoTest):
    def find(self, word):
        with mock.patch.dict(os.environ, self.env):
            return FIND.call(terms=[word], root=str(self.root), quiet=True).text

    def test_the_home_is_read_and_changes_go_to_a_private_temp_folder(self):
        self.repository({"a.py": "alpha = 1\n", "b.py": "beta = 1\n"})
        self.cli("index")
        before = {path: path.read_bytes() for path in self.state_files()}
        del self.env["COLDSTART_NO_DAEMON"]
        can_write = state.can_write  # mode bits do not bind root, who may be running this
        with mock.patch.object(
            state, "can_write", lambda path: str(self.home) not in path and can_write(path)
        ):
            self.write({"a.py": "gamma = 1\n"})
            self.assertIn("a.py [1/1]", self.find("gamma"))
            self.assertIn("b.py [1/1]", self.find("beta"))
            self.assertEqual({path: path.read_bytes() for path in self.state_files()}, before)
            [private] = (self.scratch / "tmp").iterdir()
            self.assertTrue(portable.is_private(str(private)))
            self.assertEqual(len(list(private.rglob("text.*"))), 1)
            self.cli("index")  # outside the sandbox, the files that the patch rests on are replaced
            self.assertIn("a.py [1/1]", self.find("gamma"))

    def test_a_home_that_cannot_exist(self):
        self.repository({"a.py": "alpha = 1\n"})
        del self.env["COLDSTART_NO_DAEMON"]
        self.assertEqual(self.ranked("alpha", env={"COLDSTART_HOME": os.devnull + "/x"}), ["a.py"])

    def test_a_cache_inside_the_repository_is_never_used(self):
        self.repository({"a.py": "alpha = 1\n"})
        self.assertEqual(self.ranked("alpha", env={"COLDSTART_HOME": str(self.root / "state")}), ["a.py"])
        self.assertFalse((self.root / "state").exists())

    @needs_posix
    def test_state_is_private(self):
        self.repository({"a.py": "alpha = 1\n"})
        self.cli("index")
        modes = {
            path.stat().st_mode & 0o077 for path in [*self.home.glob(".coldstart"), *self.home.rglob("*")]
        }
        self.assertEqual(modes, {0})
