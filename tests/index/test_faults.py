"""Killed writers, damaged caches, full disks and dying workers. The next query is right or fails clearly."""

import errno
import gc
import itertools
import os
import random
import shutil
import signal
import subprocess
import sys
import unittest
from pathlib import Path
from unittest import mock

from coldstart.index import refresh
from coldstart.index.build import update
from coldstart.index.build.progress import Progress
from coldstart.index.store.place import Place
from coldstart.navigate.find.command import FIND
from coldstart.navigate.gs.command import GS
from coldstart.repo import git
from coldstart.system import launch, portable
from coldstart.system.errors import explain
from tests.support import LAUNCHER, PROJECT, RepoTest

posix_only = unittest.skipIf(sys.platform == "win32", "needs fork, signals or resource limits")

# Runs a job as a worker does, except that the parser dies on, or never leaves, a file with a marker.
FAULTY_WORKER = f"""
import os, signal, sys, time
sys.path.insert(0, {str(PROJECT)!r})
from coldstart.index.build import worker
from coldstart.languages import registry
extract = registry.extract
def faulty(path, text):
    if "CRASH" in text:
        os.kill(os.getpid(), signal.SIGKILL)
    while "SPIN" in text:
        pass
    return extract(path, text)
registry.extract, worker.FILE_SECONDS = faulty, 2
worker.serve_job()
"""


class FaultTest(RepoTest):
    def setUp(self):
        super().setUp()
        self.repository(
            {"a.py": "def old_name(): pass\n", "b.py": "from a import *\nnew_name()\n"}, "Name things"
        )
        self.cache = str(self.scratch / "cache")
        self.place = Place(str(self.root), self.cache)

    def answers(self, cache=None):
        options = {"root": str(self.root), "cache_dir": cache or self.cache, "quiet": True}
        return FIND.call(terms=["new_name", "things"], **options).text, GS.call(file="a.py", **options).text

    def truth(self):
        return self.answers(str(self.scratch / os.urandom(4).hex()))

    def edit(self, number):
        self.write({"a.py": "\n" * number + "def new_name(): pass\n" * (number % 2)})

    def steps_of_a_save(self, fault):
        """Make the nth call that changes the disk fail, for each n, until a save gets through."""
        self.answers()
        for step in itertools.count():
            self.edit(step)
            calls = itertools.count()

            def failing(real, step=step, calls=calls):
                def call(*args, **options):
                    is_write = real.__name__ != "open" or args[1] & os.O_CREAT
                    if is_write and next(calls) == step:
                        fault(args[0])
                    return real(*args, **options)

                return call

            yield mock.patch.multiple(
                os, **{name: failing(getattr(os, name)) for name in ("open", "replace", "unlink")}
            )
            self.assertEqual(self.answers(), self.truth())

    @posix_only
    def test_a_writer_killed_at_each_step(self):
        for killed, faults in enumerate(self.steps_of_a_save(lambda _: os._exit(9))):
            child = os.fork()
            if not child:
                try:
                    with faults:
                        refresh.current(self.place, Progress(quiet=True))
                finally:
                    os._exit(0)
            if os.waitpid(child, 0)[1] == 0:
                self.assertGreater(killed, 6)
                break
        self.assertEqual(list(Path(self.cache).rglob("*.tmp")), [])

    def test_a_disk_that_fills_at_each_step(self):
        hit = []

        def full(path):
            hit.append(path)
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), path)

        for step, faults in enumerate(self.steps_of_a_save(full)):
            try:
                with faults:
                    answers = self.answers()
            except Exception as error:
                self.assertRegex(explain(error), "No space left on device.*free space|cannot write to")
            else:
                self.assertEqual(answers, self.truth())
            if len(hit) <= step:
                break
        self.assertGreater(len(hit), 6)

    @posix_only
    def test_a_write_that_is_cut_off_fails_clearly(self):
        import resource

        self.write({"words.txt": " ".join(f"word{number}" for number in range(3000))})
        self.cli("find", "word7")  # or the limit would cut Python's own bytecode short
        shutil.rmtree(self.state_files("manifest.jsonl")[0].parent)
        done = subprocess.run(
            [sys.executable, LAUNCHER, "find", "word7"], cwd=self.root, env=self.env, capture_output=True, text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)),
        )  # fmt: skip
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        self.assert_no_crash(done.stderr)
        self.assertIn("free space", done.stderr)
        self.assertEqual(self.ranked("word7"), ["words.txt"])

    def test_each_cache_file_cut_short_garbled_or_deleted(self):
        rng = random.Random(1)
        self.edit(1)
        truth = self.truth()

        def garble(path):
            content = bytearray(path.read_bytes())
            content[rng.randrange(len(content))] ^= rng.choice([1, 2, 128])
            path.write_bytes(content)

        def cut(path):
            path.write_bytes(path.read_bytes()[: rng.randrange(path.stat().st_size)])

        for kind in ("manifest", "catalog", "text", "links", *["history"] * git.is_usable(str(self.root))):
            for damage in (cut, Path.unlink, *[garble] * 6):
                with self.subTest(kind=kind, damage=damage.__name__):
                    update.build(self.place, [], Progress(quiet=True))
                    gc.collect()  # closes the index, or Windows would not delete it
                    damage(next(Path(self.cache).rglob(kind + ".*")))
                    self.assertEqual(self.answers(), truth)
        self.assertIn("garbled", next(Path(self.cache).rglob("repairs.log")).read_text())

    def test_a_change_that_no_fingerprint_shows_is_caught_when_the_file_is_read(self):
        self.answers()
        self.edit(1)
        with mock.patch("coldstart.index.store.drift._differing", return_value=[]):
            page = GS.call(file="a.py", root=str(self.root), cache_dir=self.cache, quiet=True).text
        self.assertIn("new_name() 1 <- b.py:2", page)

    @posix_only
    def test_a_file_that_crashes_or_stalls_a_worker_loses_only_its_symbols(self):
        self.write({"crash.py": "def lost(): CRASH\n", "spin.py": "def lost(): SPIN\n"})
        with mock.patch.object(update, "_WORTH_WORKERS", 1000):  # noqa: SIM117
            with mock.patch.object(launch, "own_command", return_value=[sys.executable, "-c", FAULTY_WORKER]):
                update.build(self.place, [], Progress(quiet=True))
        self.assertEqual(sorted(self.ranked("lost", "--cache-dir", self.cache)), ["crash.py", "spin.py"])
        self.assertIn("old_name()", self.answers()[1])
        report = self.cli("status", "--cache-dir", self.cache)
        self.assertIn("crashed a worker): crash.py", report)
        self.assertIn("took over 2 s): spin.py", report)

    @posix_only
    def test_ctrl_c_while_a_child_is_being_started_ends_that_child(self):
        self.addCleanup(
            signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler)
        )
        start, children = subprocess.Popen, []

        def interrupted(command, **options):
            if word not in command:
                return start(command, **options)
            children.append(start([sys.executable, "-c", "import time; time.sleep(60)"], **options))
            self.addCleanup(children[-1].wait)
            self.addCleanup(children[-1].kill)
            signal.raise_signal(signal.SIGINT)
            return children[-1]

        starters = {"--worker": lambda: update.build(self.place, [], Progress(quiet=True))}
        if portable.find_program("git"):
            starters["rev-parse"] = lambda: git.commit_of(str(self.root))
        for word, starter in starters.items():
            with self.subTest(word), mock.patch.object(update, "_WORTH_WORKERS", 1):
                with mock.patch.object(subprocess, "Popen", interrupted):
                    self.assertRaises(KeyboardInterrupt, starter)
                self.assertIsNotNone(children[-1].returncode)

    @posix_only
    def test_ctrl_c_does_not_break_into_the_poll_of_a_worker(self):
        self.addCleanup(
            signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler)
        )
        poll, steps = subprocess.Popen.poll, []

        def interrupted(process):
            if "--worker" in process.args and not steps:
                steps.append("begun")
                signal.raise_signal(signal.SIGINT)
                steps.append("finished")
            return poll(process)

        with mock.patch.object(update, "_WORTH_WORKERS", 1), mock.patch("subprocess.Popen.poll", interrupted):
            self.assertRaises(KeyboardInterrupt, update.build, self.place, [], Progress(quiet=True))
        self.assertEqual(steps, ["begun", "finished"])

    @posix_only
    def test_ctrl_c_leaves_no_worker_and_nothing_half_written(self):
        self.write({f"m{n}.py": "def f(x):\n    return g(x)\n" * 20_000 for n in range(12)})
        process = subprocess.Popen(
            [sys.executable, LAUNCHER, "index"], cwd=self.root, env=self.env, stderr=subprocess.PIPE,
            start_new_session=True, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )  # fmt: skip
        self.eventually(lambda: self.state_files("text.*"))
        process.send_signal(signal.SIGINT)
        self.assert_no_crash(process.communicate()[1])
        self.assertEqual(process.returncode, 130)
        with self.assertRaises(ProcessLookupError):
            os.killpg(process.pid, 0)
        self.assertEqual([path.name for path in self.state_files()], ["writer.lock"])
