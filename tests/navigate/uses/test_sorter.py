"""What the sorter says of a given symbol: a living one, a removed one, or one imported under another name."""

from coldstart.languages.engine.facts import FIELD, Symbol
from coldstart.navigate.uses.sorter import Sorter
from coldstart.navigate.uses.spellings import other_spellings
from tests.navigate.uses.support import indexed
from tests.support import RepoTest


class SorterTest(RepoTest):
    def index(self, files):
        self.write(files)
        opened = indexed(self.root, self.scratch / "cache")
        self.relations = opened.__enter__()
        self.addCleanup(opened.__exit__, None, None, None)
        self.sorter = Sorter(self.relations)

    def verdicts(self, path, home, symbol, **options):
        found = self.sorter.sort(path, self.relations.texts[path], symbol.short_name)
        return [self.sorter.means(it, home, symbol, **options) for it in found]

    def test_globals_enum_siblings_and_keys_given_to_overloads_are_resolved(self):
        files = {
            "global.d.ts": "declare var DEV: boolean\n",
            "m.ts": "export enum Score { unit = 1,\n root = 9 * unit }\ninterface Row { size: number }\n"
            "function add(parent: Score, row: Row): void\nfunction add(row: Row): void\nadd({ size: DEV })\n",
        }
        self.index(files)
        for home, name in (("global.d.ts", "DEV"), ("m.ts", "Score.unit"), ("m.ts", "Row.size")):
            with self.subTest(name):
                symbol = self.relations.named(home, name)[0]
                self.assertEqual(self.verdicts("m.ts", home, symbol)[-1], "resolved")

    def test_a_branch_of_unknown_type_leaves_a_use_possible_for_other_types(self):
        text = (
            "class A { size = 1 }\nclass B { size = 2 }\nfunction f(a: A, b) { const x = a ?? b\n x.size }\n"
        )
        self.index({"m.ts": text})
        found = [
            self.verdicts("m.ts", "m.ts", self.relations.named("m.ts", it)[0])[-1]
            for it in ("A.size", "B.size")
        ]
        self.assertEqual(found, ["resolved", "possible"])

    def test_a_key_that_takes_a_module_apart_is_its_export(self):
        text = "import * as lib from './a'\nconst { one: first } = lib\n"
        self.index({"a.js": "export function one() {}\n", "m.js": text})
        self.assertEqual(self.verdicts("m.js", "a.js", self.relations.named("a.js", "one")[0]), ["resolved"])

    def test_a_removed_field_is_told_from_a_living_namesake(self):
        self.index(
            {
                "shop.py": "class Order:\n    pass\nclass Cart:\n    total = 0\n",
                "use.py": "from shop import *\ndef f(o: Order, c: Cart, x):\n    o.total, c.total, x.total\n",
            }
        )
        removed = Symbol("Order.total", FIELD, 2, 2)
        self.assertEqual(
            self.verdicts("use.py", "shop.py", removed, is_gone=True), ["resolved", "", "possible"]
        )

    def test_a_field_is_told_from_the_method_of_its_name(self):
        self.index(
            {
                "A.java": "class A {\nint size;\nint size() { return 0; }\n}",
                "B.java": "class B { int f(A a) {\nreturn a.size\n+ a.size(); } }",
            }
        )
        field, method = self.relations.named("A.java", "A.size")
        self.assertEqual(self.verdicts("B.java", "A.java", field), ["resolved", ""])
        self.assertEqual(self.verdicts("B.java", "A.java", method), ["", "resolved"])

    def test_a_class_that_a_function_defines_again_has_only_the_uses_after_it(self):
        self.index({"a.py": "def f():\n    class A: pass\n    g(A)\n    class A: pass\n    g(A)\n"})
        first, second = self.relations.named("a.py", "f.A")
        self.assertEqual(self.verdicts("a.py", "a.py", first), ["resolved", "resolved", "", ""])
        self.assertEqual(self.verdicts("a.py", "a.py", second), ["", "", "resolved", "resolved"])

    def test_other_spellings_follow_aliases_defaults_and_re_exports(self):
        self.index(
            {
                "limit.ts": "export const LIMIT = 3\nexport default LIMIT\n",
                "index.ts": "export { LIMIT as MOST } from './limit'\n",
                "a.ts": "import { MOST as top } from './index'\n",
                "b.ts": "import cap from './limit'\nimport other from './index'\n",
                "c.ts": "import { LIMIT } from './limit'\n",
            }
        )
        [limit] = self.relations.named("limit.ts", "LIMIT")
        self.assertEqual(
            other_spellings(self.relations, "limit.ts", limit),
            [("a.ts", "MOST"), ("a.ts", "top"), ("b.ts", "cap"), ("index.ts", "MOST")],
        )
