"""After any sequence of changes, the patched index answers as a rebuilt one does."""

import os
import random
import shutil
from unittest import mock

from coldstart.index import refresh
from coldstart.index.build import compact, update
from coldstart.index.build.progress import Progress
from coldstart.index.build.publish import publish
from coldstart.index.store.place import Place
from coldstart.navigate.find import page as find_page
from coldstart.navigate.find import query
from coldstart.navigate.find.reading.query_text import parse_query
from coldstart.navigate.graph.relations import Relations
from coldstart.navigate.gs import page as gs_page
from coldstart.navigate.gs.query import FileReport, NameReport
from tests.index.answers import differences
from tests.support import RepoTest

NAMES = ["tile", "card", "node"]
# Path -> text. In both, {a} is one of NAMES; in the text, {b} and {c} are others, and {A} is capitalised.
TEMPLATES = {
    "app/{a}.py": "from app.{b} import {B}\nclass {A}({B}):\n    def {c}(self) -> {B}:\n        self.{b}().{c}()\n",
    "app/__init__.py": "from .{b} import {B} as {C}\n",
    "app/views_{a}.py": "from app import {B}\nfrom django.shortcuts import render\n"
    'def {a}(request):\n    {B}().{c}()\n    return render(request, "{c}.html")\n',
    "app/templates/{a}.html": '{{% extends "{b}.html" %}}\n',
    "web/{a}.ts": "import {{ {b} }} from '@/{c}'\nexport * from './{b}'\nexport function {c}() {{ {b}() }}\n",
    "web/{a}/index.ts": "export function {b}() {{}}\n",
    "tsconfig.json": '{{"compilerOptions": {{"paths": {{"@/*": ["web/*", "web/{b}/*"]}}}}}}',
    "j/p/{A}.java": "package p;\nclass {A} extends {B} {{\n  {C} {b}() {{ return new {C}().{c}().{a}(); }}\n}}\n",
    "go/{a}.go": "package g\ntype {A} struct {{ {B} }}\nfunc (x {C}) {B}() {{ x.{A}() }}\n",
    "rails/app/models/{a}.rb": "class {A} < ApplicationRecord\n  has_many :{b}s\n  def x\n    {C}.new\n  end\nend\n",
    "rails/app/controllers/{a}s_controller.rb": "class {A}sController < Base\n  def show\n  end\nend\n",
    "rails/app/views/{a}s/show.html.erb": '<%= render "{b}s/row" %>\n',
    "rails/app/views/{a}s/_row.html.erb": "<p></p>\n",
    "rails/config/routes.rb": "Rails.application.routes.draw do\n  resources :{b}s\nend\n",
    "php/app/{A}.php": "<?php\nnamespace App;\nclass {A} extends Model {{\n"
    "  function x() {{ view('{c}'); return $this->hasMany({B}::class); }}\n}}\n",
    "php/resources/views/{a}.blade.php": "@extends('{b}')\n",
    ".gitignore": "{b}.*\n",
    "app/.gitignore": "!{b}.py\n{c}*\n",
    "blob_{a}.py": "\0",
}


class PatchingTest(RepoTest):
    def setUp(self):
        super().setUp()
        self.patched = Place(str(self.root), str(self.scratch / "patched"))
        self.rebuilt = Place(str(self.root), str(self.scratch / "rebuilt"))
        self.quiet = Progress(quiet=True)

    def random_file(self, rng):
        path = rng.choice(list(TEMPLATES))
        words = {key: rng.choice(NAMES) for key in "abc"}
        words.update({key.upper(): word.title() for key, word in words.items()})
        return {path.format(**words): "\n" * rng.randrange(3) + TEMPLATES[path].format(**words)}

    def change(self, rng, commits):
        files = sorted(p for p in self.root.rglob("*") if p.is_file() and ".git" not in p.parts)
        action, victim = rng.random(), rng.choice(files)
        if action < 0.55:
            self.write(self.random_file(rng))
        elif action < 0.7:
            victim.unlink()
        elif action < 0.8:
            victim.replace(victim.with_name(rng.choice(NAMES) + victim.suffix))
        elif action < 0.85:
            target = victim.parent.with_name(rng.choice(NAMES))
            if victim.parent != self.root and not target.exists():
                shutil.move(victim.parent, target)
        elif action < 0.95:
            self.commit(message="change " + rng.choice(NAMES))
            commits.append(self.git("rev-parse", "HEAD").strip())
        else:
            self.git("checkout", "-q", "-f", rng.choice(commits))

    def pages(self, snapshot):
        relations = Relations(snapshot)
        paths = sorted(relations.paths[file] for file in snapshot.files())
        found = query.search(snapshot, parse_query("tile card node"), [], False, 0)
        return [
            find_page.page(found, 0, True),
            *(gs_page.full_page(FileReport(NameReport(relations, p, None), p), 0) for p in paths[::4]),
        ]

    def test_patched_equals_rebuilt(self):
        reasons = set()
        for seed in range(int(os.environ.get("COLDSTART_TEST_SEEDS", "2"))):
            rng = random.Random(seed)
            self.commit({path: text for _ in range(90) for path, text in self.random_file(rng).items()})
            commits = [self.git("rev-parse", "HEAD").strip()]
            for step in range(25):
                for _ in range(rng.randint(1, 3)):
                    self.change(rng, commits)
                patched = refresh.current(self.patched, self.quiet)
                if step % 10 == 9:
                    compact.tidy(self.patched, patched)
                    publish(self.patched, patched)
                rebuilt = update.build(self.rebuilt, [], self.quiet)
                self.assertEqual(differences(patched, rebuilt), {}, f"seed {seed}, step {step}")
                self.assertEqual(self.pages(patched), self.pages(rebuilt), f"seed {seed}, step {step}")
                relations = Relations(patched)
                reasons.update(
                    r.split()[0]
                    for f in patched.files()
                    for r in relations.imports(relations.paths[f]).values()
                    if r
                )
        self.assertEqual(list(self.scratch.rglob("repairs.log")), [])
        self.assertLessEqual(
            {"extends", "has_many", "hasMany"}, reasons, "the conventions were not exercised"
        )

    def test_one_edit_leaves_the_base_alone_and_many_rebuild(self):
        self.write({f"m{n}.py": f"x = {n}\n" for n in range(100)})
        self.write({"words.txt": " ".join(f"word{n}" for n in range(30_000))})
        base = refresh.current(self.patched, self.quiet).manifest.segments["text"][0][0]
        for n in range(20):
            self.write({f"m{n}.py": "y = 1\n"})
            manifest = refresh.current(self.patched, self.quiet).manifest
            self.assertEqual(manifest.segments["text"][0][0], base)
            self.assertLessEqual(len(manifest.segments["text"]), 8)
        built = manifest.events["rebuild"]
        self.write({f"m{n}.py": "z = 1\n" for n in range(60)})
        self.assertNotEqual(refresh.current(self.patched, self.quiet).manifest.events["rebuild"], built)

    def test_a_violated_invariant_rebuilds_and_is_logged(self):
        self.write({"a.py": "import b\n", "b.py": "x = 1\n"})
        refresh.current(self.patched, self.quiet)
        (self.root / "b.py").unlink()
        with mock.patch("coldstart.link.linker.invalidated", return_value=[]):
            snapshot = refresh.current(self.patched, self.quiet)
        self.assertEqual(Relations(snapshot).imports("a.py"), {})
        report = self.json("status", "--cache-dir", self.patched.cache_dir)["keepers"][0]
        self.assertIn("invariant violated: links still point to", report["repairs"][0])

    def test_workers_and_one_process_build_the_same_index(self):
        rng = random.Random(7)
        self.repository({path: text for _ in range(90) for path, text in self.random_file(rng).items()})
        alone = update.build(self.rebuilt, [], self.quiet)
        with mock.patch.object(update, "_WORTH_WORKERS", 1000):
            self.assertEqual(differences(update.build(self.patched, [], self.quiet), alone), {})

    def test_so_do_many_workers_in_turn_whose_filings_are_merged(self):
        rng = random.Random(8)
        self.repository({path: text for _ in range(90) for path, text in self.random_file(rng).items()})
        alone = update.build(self.rebuilt, [], self.quiet)
        loads = dict.fromkeys(update._MOST_PER_WORKER, 8000)
        with mock.patch.multiple(update, _WORTH_WORKERS=1000, _MOST_PER_WORKER=loads):
            shared = update.build(self.patched, [], self.quiet)
        self.assertGreater(len(shared.segments["text"]), update._MOST_SEGMENTS_ASKED)
        self.assertEqual(differences(shared, alone), {})
