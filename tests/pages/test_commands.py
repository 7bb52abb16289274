"""`graph` and `kb view`, without a browser."""

import json
import os
import subprocess
import sys
import unittest
from pathlib import Path

from tests.pages.support import PageTest, data_of

needs_posix = unittest.skipUnless(os.name == "posix", "needs links, pipes and permissions")


def contents_below(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


class DataTest(PageTest):
    def test_the_graph_counts_and_names_each_kind_of_connection(self):
        self.make_shop()
        answer = self.json("graph", "--no-open")
        page = str(self.root / ".coldstart" / "graph.html")
        counts = {"files": 47, "clusters": 3, "edges": 7, "byKind": [3, 2, 1, 1], "isolated": 41, "notes": 3}
        self.assertEqual(answer, {"path": page, **counts})
        data = data_of(page)
        paths = [file[0] for file in data["files"]]
        links = {
            (paths[source], paths[target]): (
                imported,
                convention,
                [data["files"][target][4][n][0] for n in called],
                bases,
            )
            for source, own in enumerate(data["links"])
            for target, imported, convention, called, bases, _ in own
        }
        self.assertEqual(links["shop/cart.py", "shop/store.py"], ("imports", "", ["save", "load"], ["Store"]))
        self.assertEqual(links["shop/views.py", "shop/templates/shop/cart.html"][0], "")
        self.assertIn("shop/cart.html", links["shop/views.py", "shop/templates/shop/cart.html"][1])
        self.assertEqual(data["together"], [[paths.index("docs/guide.md"), paths.index("shop/cart.py"), 2]])

    def test_a_link_that_the_language_implies_is_an_import_and_no_convention(self):
        self.write({"p/A.java": "package p; class A { B b; }", "p/B.java": "package p; class B {}"})
        self.assertEqual(data_of(self.graph())["links"], [[[1, "same package", "", [], [], [0]]], []])

    def test_past_its_limit_of_routes_the_page_lists_them_and_knows_that_it_lacks_their_clients(self):
        for count, clients in ((2000, [1]), (2001, [])):
            routes = "".join(f"app.get('/orders{number}', show);\n" for number in range(count))
            app = "const express = require('express');\nconst app = express();\n" + routes
            self.write({"app.js": app, "client.js": "fetch('/orders0');\n"})
            data = data_of(self.graph())
            self.assertEqual((len(data["routes"]), data["hasClients"]), (count, bool(clients)))
            self.assertEqual(data["routes"][0][5], clients)

    def test_the_notebook_has_claims_history_and_the_used_files_without_a_note(self):
        self.make_shop()
        data = data_of(self.view())
        flow = next(note for note in data["notes"] if note["type"] == "flow")
        self.assertEqual([claim["state"] for claim in flow["claims"]], ["fresh", "changed"])
        self.assertEqual(sorted(len(note["history"]) for note in data["notes"]), [1, 1, 2, 2])
        self.assertEqual(data["unnoted"], [["shop/store.py", 1, 1]])

    def test_a_page_holds_no_source_no_secret_and_no_path_of_the_machine(self):
        self.make_shop()
        self.write({".env.local": "DB_PASSWORD=hunter2\n", ".gitignore": ".env.local\n"})
        for page in (self.graph(), self.view()):
            everything = json.dumps(data_of(page)) + Path(page).read_text(encoding="utf-8")
            for private in ("hunter2", "body of flush", self.scratch.name):
                self.assertNotIn(private, everything)

    def test_a_patched_index_and_a_new_one_give_the_same_bytes(self):
        self.write({"z.py": "import a\n"})
        self.graph()
        self.make_shop()
        self.write({"a.py": "import z\n"})
        patched = [Path(page).read_bytes() for page in (self.graph(), self.view())]
        self.env["COLDSTART_HOME"] = str(self.scratch / "another")
        self.assertEqual([Path(page).read_bytes() for page in (self.graph(), self.view())], patched)

    def test_a_note_follows_its_file_to_a_new_name(self):
        self.make_shop()
        self.git("mv", "shop/cart.py", "shop/basket.py")
        data = data_of(self.graph())
        note = next(note for note in data["notes"] if note["type"] == "file")
        self.assertEqual(
            ([data["files"][n][0] for n in note["files"]], note["state"]), (["shop/basket.py"], "moved")
        )


class OutputTest(PageTest):
    def test_writing_pages_changes_neither_git_status_nor_a_log_nor_the_index(self):
        self.make_shop()
        self.commit()
        self.cli("index")
        logs = contents_below(self.root / ".coldstart" / "notebook" / ".raw")
        segments = sorted(self.home.rglob("text.*"))
        self.graph()
        self.view()
        self.assertEqual(self.json("graph", "--no-open")["files"], 47)
        self.assertEqual(self.git("status", "--porcelain"), "")
        self.assertEqual(contents_below(self.root / ".coldstart" / "notebook" / ".raw"), logs)
        self.assertTrue(segments)
        self.assertEqual(sorted(self.home.rglob("text.*")), segments)

    def test_the_notebooks_own_files_stay_visible_to_git(self):
        self.commit()
        self.graph()
        (self.root / ".coldstart" / "notebook").mkdir()
        self.view()
        shared = [".coldstart/notebook/.gitignore", ".coldstart/notebook/okf.yaml"]
        self.assertEqual(self.git("ls-files", "--others", "--exclude-standard").split(), shared)

    def test_a_users_ignore_lines_are_kept(self):
        self.write({".coldstart/.gitignore": "mine"})
        self.graph()
        self.graph()
        self.assertEqual((self.root / ".coldstart" / ".gitignore").read_text(), "mine\ngraph.html\n")

    def test_out_is_taken_from_the_working_folder_and_leaves_the_repository_alone(self):
        self.write({"a.py": "x = 1\n"})
        said = self.cli("graph", "--no-open", "--root", self.root, "--out", "new/g.html", cwd=self.scratch)
        page = self.scratch / "new" / "g.html"
        self.assertEqual(said, f"Drew 1 file and 0 connections. The page is at\n{page}\n")
        self.assertEqual(data_of(page)["files"][0][0], "a.py")
        self.assertEqual(os.listdir(self.root), ["a.py"])

    def test_out_replaces_a_page_but_no_source_file(self):
        self.write({"a.py": "x = 1\n", "old.html": "<p>"})
        done = self.run_cli("graph", "--no-open", "--out", "a.py")
        self.assertEqual((done.returncode, (self.root / "a.py").read_text()), (1, "x = 1\n"))
        self.assertIn("is not an HTML file", done.stderr)
        self.cli("graph", "--no-open", "--out", "old.html")
        self.assertEqual(data_of(self.root / "old.html")["files"][0][0], "a.py")

    @needs_posix
    def test_out_never_replaces_a_folder_or_a_pipe(self):
        os.mkfifo(self.scratch / "pipe")
        for out in (self.home, self.scratch / "pipe", "absent/"):
            done = self.run_cli("graph", "--no-open", "--out", out)
            self.assertEqual(done.returncode, 1)
            self.assertIn("is not a plain file", done.stderr)
        self.assertTrue((self.scratch / "pipe").is_fifo())

    @needs_posix
    def test_no_link_is_followed_at_a_default_path(self):
        outside = self.scratch / "outside"
        (outside / "notebook").mkdir(parents=True)
        (outside / "mine").write_text("mine")
        cases = [
            ("graph", ".coldstart", outside),
            ("graph", ".coldstart/graph.html", outside / "mine"),
            ("graph", ".coldstart/.gitignore", outside / "mine"),
            ("kb view", ".coldstart/notebook", outside / "notebook"),
            ("kb view", ".coldstart/notebook/index.html", outside / "mine"),
            ("kb view", ".coldstart/notebook/.gitignore", outside / "mine"),
        ]
        for command, name, target in cases:
            link = self.root / name
            link.parent.mkdir(parents=True, exist_ok=True)
            link.unlink(missing_ok=True)
            link.symlink_to(target)
            done = self.run_cli(*command.split(), "--no-open")
            with self.subTest(name):
                self.assertNotEqual(done.returncode, 0)
                self.assertIn("link", done.stderr)
                self.assertEqual(contents_below(outside), {outside / "mine": b"mine"})
            link.unlink()

    def test_a_file_in_the_way_is_refused_with_the_way_forward(self):
        self.write({".coldstart": "a file"})
        done = self.run_cli("graph", "--json")
        self.assertEqual(done.returncode, 1)
        self.assertIn("--out", json.loads(done.stdout)["error"])

    def test_without_a_notebook_view_says_how_to_start_one(self):
        done = self.run_cli("kb", "view", "--no-open")
        self.assertEqual(done.returncode, 2)
        self.assertIn("kb init", done.stderr)
        self.assertEqual(os.listdir(self.root), [])

    def test_the_bundle_writes_the_same_pages(self):
        self.make_shop()
        bundle = self.scratch / "coldstart.pyz"
        self.cli("bundle", "--out", bundle)
        for command, page in ((["graph"], Path(self.graph())), (["kb", "view"], Path(self.view()))):
            expected = page.read_bytes()
            page.unlink()
            subprocess.run(
                [sys.executable, bundle, *command, "--no-open"],
                cwd=self.root,
                env=self.env,
                capture_output=True,
                check=True,
            )
            self.assertEqual(page.read_bytes(), expected)


@unittest.skipUnless(sys.platform == "linux", "the opener is xdg-open only there")
class OpeningTest(PageTest):
    def said(self, opener, *flags, display=":0"):
        """What `graph` says with a stand-in for xdg-open, which is also named as the text-mode browser."""
        program = self.scratch / "bin" / "xdg-open"
        program.parent.mkdir(exist_ok=True)
        program.write_text(f"#!/bin/sh\necho \"$1\" > '{self.scratch}/opened'\n{opener}\n")
        program.chmod(0o755)
        env = {
            "PATH": str(program.parent),
            "BROWSER": str(program),
            "DISPLAY": display,
            "WAYLAND_DISPLAY": "",
            "WSL_DISTRO_NAME": "",
        }
        return self.cli("graph", *flags, env=env)

    def test_a_browser_that_stays_open_does_not_hold_us(self):
        os.mkfifo(self.scratch / "close")
        said = self.said(f"read line < '{self.scratch}/close'")
        (self.scratch / "close").write_text("\n")
        self.assertIn("Opening", said)
        self.assertEqual((self.scratch / "opened").read_text(), f"{self.root}/.coldstart/graph.html\n")

    def test_without_a_display_nothing_is_started_and_the_path_is_printed(self):
        self.assertIn(
            f"no browser to start here; the page is at\n{self.root}/.coldstart/graph.html",
            self.said("", display=""),
        )
        self.assertIn("The page is at", self.said("", "--no-open"))
        self.assertFalse((self.scratch / "opened").exists())
