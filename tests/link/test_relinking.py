"""Which files are linked again after a change: all that need it, and few that do not."""

import random
from unittest import mock

from coldstart.link.linker import Linker
from tests.link.support import LinkTest, MemorySource, Project

JAVA = {
    "shop/Base.java": "package shop;\npublic class Base {\n  public void save() {}\n}\n",
    "shop/Tile.java": """
        package shop;
        public class Tile extends Base {
          public Owner owner() {
            return null;
          }
        }
    """,
    "shop/Owner.java": "package shop;\npublic class Owner {\n  public void get() {}\n}\n",
    "app/Saver.java": """
        package app;
        import shop.Tile;
        class Saver { void run(Tile tile) { tile.save(); } }
    """,
    "app/Reader.java": """
        package app;
        import java.util.List;
        import shop.*;
        class Reader { void run(Tile tile, List<String> all) { tile.owner().get(); all.get(0); } }
    """,
}


class TightnessTest(LinkTest):
    def setUp(self):
        self.project = Project(JAVA)

    def edit(self, path, old, new):
        self.assertIn(old, self.project.files[path])
        return self.project.change(path, self.project.files[path].replace(old, new))

    def test_a_namespace_matters_to_its_users_only_when_it_comes_or_goes(self):
        project = Project({"Use.cs": "class Use { void Run() { Shop.Tile.Save(); } }"})
        tile = "namespace Shop { public class Tile { public static void Save() {} } }"
        self.assertEqual(project.change("Tile.cs", tile), ["Use.cs"])
        self.assertEqual(project.change("Card.cs", "namespace Shop { public class Card {} }"), [])
        self.assertEqual(project.change("Card.cs", None), [])
        self.assertEqual(project.calls("Use.cs"), ["1 Tile.cs:Tile.Save"])
        self.assertEqual(project.change("Tile.cs", None), ["Use.cs"])

    def test_a_body_edit_or_moved_lines_relink_nothing(self):
        self.assertEqual(self.edit("shop/Tile.java", "return null;", "save();\n\nreturn new Owner();"), [])
        self.assertEqual(self.edit("shop/Base.java", "package shop;", "// moved\n\npackage shop;"), [])

    def test_a_common_name_relinks_only_those_who_looked_in_that_file(self):
        self.assertEqual(self.edit("shop/Base.java", "{}", "{}\nvoid size() {}"), [])
        self.assertEqual(self.edit("shop/Owner.java", "{}", "{}\nvoid save() {}"), [])
        self.assertEqual(self.edit("shop/Base.java", "shop;", "shop;\nimport java.util.List;"), [])

    def test_an_override_relinks_the_callers_of_its_name(self):
        stale = self.edit("shop/Tile.java", "Base {", "Base {\npublic void save() {}")
        self.assertEqual(stale, ["app/Saver.java"])
        self.assertEqual(self.project.calls("app/Saver.java"), ["3 shop/Tile.java:Tile.save"])

    def test_a_return_type_relinks_those_who_called_on_the_result(self):
        self.assertEqual(self.edit("shop/Tile.java", "Owner owner", "Base owner"), ["app/Reader.java"])

    def test_a_new_file_relinks_those_who_missed_its_name(self):
        self.assertEqual(self.project.change("app/Other.java", "package app; class Other {}"), [])
        self.assertEqual(
            self.project.change("app/Tile.java", "package app; class Tile {}"), ["app/Reader.java"]
        )

    def test_one_file_reads_only_the_outlines_that_it_needs(self):
        source, read = MemorySource(self.project.files), []
        outline = source.outline
        source.outline = lambda path: read.append(path) or outline(path)
        Linker(source).link("app/Saver.java")
        self.assertEqual(sorted(read), ["shop/Base.java", "shop/Tile.java"])


class SoundnessTest(LinkTest):
    def test_a_name_that_its_module_gains_later(self):
        project = Project({"a.ts": "import { greet } from './b'\ngreet()\n", "b.ts": "export {}\n"})
        self.assertEqual(project.calls("a.ts"), [])
        project.change("b.ts", "export function greet() {}\n")
        self.assertEqual(project.calls("a.ts"), ["2 b.ts:greet"])

    def test_a_chain_of_re_exports_too_long_to_follow(self):
        files = {f"m{number}.py": f"from m{number + 1} import f\nf()\n" for number in range(300)}
        project = Project({**files, "m300.py": "def f(): pass\n"})
        self.assertEqual(project.calls("m295.py"), ["2 m300.py:f"])
        self.assertEqual(project.possible("m0.py"), ["2 f"])
        self.assertEqual(project.imports("m0.py"), {"m1.py": ""})
        backwards = project.link(sorted(files, key=lambda path: -int(path[1:-3])))
        for path, links in backwards.items():
            self.assertEqual(links.calls, project.links[path].calls, path)

    def test_emptying_the_caches_between_files_changes_nothing(self):
        project = Project(JAVA)
        for limit in ("MAX_SURFACE_ENTRIES", "MAX_ANSWER_BYTES"):
            with mock.patch(f"coldstart.link.world.{limit}", 0):
                self.assert_fresh(project, limit)
                self.assert_sound(JAVA)

    def test_random_projects_full_of_cycles(self):
        for write in (python_file, typescript_file, java_file, go_file):
            for seed in range(6):
                with self.subTest(language=write.__name__, seed=seed):
                    self.assert_sound_under(write, random.Random(seed))

    def assert_sound_under(self, write, rng):
        project, resolved = Project(dict(write(rng, unit) for unit in UNITS)), 0
        for _ in range(25):
            path, text = write(rng, rng.choice(UNITS))
            project.change(path, text if rng.random() < 0.85 else None)
            self.assert_fresh(project, f"after {path} became {text!r}")
            resolved += sum(target != path for path, links in project.links.items() for target in links.calls)
        self.assertTrue(resolved)


# Few names, so that files collide, shadow, re-export and extend one another in circles.
UNITS, TYPES, METHODS = "abcde", ("Tile", "Node", "Card"), ("get", "save", "load")


def python_file(rng, unit):
    pick = rng.choice
    return pick((f"pkg/{unit}.py", f"pkg/{unit}/__init__.py")), (
        f"from pkg.{pick(UNITS)} import {pick((*TYPES, '*', '*'))}\n"
        f"from pkg import {pick(UNITS)} as other\n"
        f"class {pick(TYPES)}({pick(('', 'other.'))}{pick(TYPES)}):\n"
        f"    def {pick(METHODS)}(self) -> {pick(TYPES)}:\n"
        f"        self.{pick(METHODS)}().{pick(METHODS)}()\n"
        f"other.{pick(TYPES)}().{pick(METHODS)}().{pick(METHODS)}()\n"
    )


def typescript_file(rng, unit):
    pick = rng.choice
    if unit == "e":
        return "tsconfig.json", f'{{"compilerOptions": {{"paths": {{"x": ["./{pick(UNITS)}"]}}}}}}'
    return pick((f"{unit}.ts", f"{unit}/index.ts")), (
        f"import {{ {pick(TYPES)} as Other }} from '{pick(('x', './a', '../b', './c'))}'\n"
        f"export {pick(('*', '*', '{ Tile as Node }'))} from '{pick(('./', '../'))}{pick(UNITS)}'\n"
        f"export class {pick(TYPES)} extends Other {{\n"
        f"  {pick(METHODS)}(): Other {{ this.{pick(METHODS)}().{pick(METHODS)}() }}\n}}\n"
        f"new Other().{pick(METHODS)}()\n"
    )


def java_file(rng, unit):
    pick = rng.choice
    return f"{unit}/File.java", (
        f"package {pick('pq')};\nimport {pick('pq')}.{pick((*TYPES, '*'))};\n"
        f"import static {pick('pq')}.{pick(TYPES)}.*;\n"
        f"class {pick(TYPES)} extends {pick(TYPES)} {{\n"
        f"  {pick(TYPES)} {pick(METHODS)}({pick(('', 'int n'))}) {{ {pick(METHODS)}().{pick(METHODS)}(1); }}\n"
        f"  void run({pick(TYPES)} it) {{ it.{pick(METHODS)}(); new {pick(TYPES)}(); }}\n}}\n"
    )


def go_file(rng, unit):
    pick, folder = rng.choice, "p" if unit in "ab" else "q"
    if unit == "e":
        return "go.mod", f"module {pick(('x.io/m', 'x.io/m', 'x.io/n'))}\n"
    return f"{folder}/{unit}.go", (
        f'package {folder}\nimport "x.io/m/p"\n'
        f"type {pick(TYPES)} struct {{\n\t{pick(('', 'p.'))}{pick(TYPES)}\n}}\n"
        f"func (t {pick(TYPES)}) {pick(METHODS)}(it p.{pick(TYPES)}) {pick(TYPES)} {{\n"
        f"\tt.{pick(METHODS)}().{pick(METHODS)}()\n\tit.{pick(METHODS)}()\n}}\n"
    )
