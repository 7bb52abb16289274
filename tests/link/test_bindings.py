"""A binding belongs to its scope, may have several targets, and may be bound again."""

from tests.link.support import LinkTest

SCRIPTS = {"a.js": "exports.run = function () {}\n", "b.js": "exports.run = function () {}\n"}
MODULES = {"a.py": "def go(): pass\n", "b.py": "def go(): pass\n"}
CRATE = {"src/a.rs": "pub fn go() {}\n", "src/b.rs": "pub fn go() {}\n"}


class Case(LinkTest):
    def assert_calls(self, files, path, text, *expected):
        project = self.link({**files, path: text})
        self.assertEqual(project.calls(path), list(expected))
        return project


class ScopeTest(Case):
    def test_a_require_holds_in_its_block(self):
        text = """
            function one() { const lib = require('./a'); lib.run() }
            function two() { var lib = require('./b'); lib.run() }
            it('runs', () => { const { run } = require('./b'); run() })
            function run() {}
            run()
        """
        self.assert_calls(SCRIPTS, "m.js", text, "1 a.js:run", "2 b.js:run", "3 b.js:run", "5 m.js:run")

    def test_local_classes_of_one_name(self):
        text = (
            "it('a', () => { class Oops {}\n new Oops() })\nit('b', () => { class Oops {}\n new Oops() })\n"
        )
        self.assert_calls({}, "m.ts", text, "2 m.ts:Oops", "4 m.ts:local2.Oops")

    def test_a_reexport_is_not_in_sight(self):
        text = "export { run } from './a'\nimport { run } from './b'\nrun()\n"
        self.assert_calls(SCRIPTS, "m.js", text, "3 b.js:run")

    def test_a_use_holds_in_its_function_or_module(self):
        text = """
            mod a; mod b;
            use a::go;
            fn one() { go(); }
            fn two() {
                use b::go;
                go();
            }
            mod inner {
                pub use crate::b::go;
                fn three() { go(); }
            }
            fn four() { inner::go(); }
        """
        expected = "3 src/a.rs:go", "6 src/b.rs:go", "10 src/b.rs:go", "12 src/b.rs:go"
        self.assert_calls(CRATE, "src/lib.rs", text, *expected)

    def test_a_glob_in_a_function_hides_a_type(self):
        files = {"src/lib.rs": "mod m;\npub struct Name(u8);\npub enum Kind { Name(u8), Other }\n"}
        text = """
            use super::*;
            fn read(kind: Kind) {
                use Kind::*;
                match kind { Name(x) => {}, Other => {} }
            }
            fn make() { Name(1); }
        """
        self.assert_calls(files, "src/m.rs", text, "4 src/lib.rs:Kind.Name", "6 src/lib.rs:Name")

    def test_scala_imports_hold_in_their_method(self):
        files = {f"{it}.scala": f"package p\nobject {it} {{\n  def go(): Unit = ()\n}}\n" for it in "AB"}
        text = """
            package q
            object M {
              def one(): Unit = {
                import p.A._
                go()
              }
              def two(): Unit = {
                import p.B._
                go()
              }
            }
        """
        self.assert_calls(files, "M.scala", text, "5 A.scala:A.go", "9 B.scala:B.go")

    def test_a_local_hides_a_field_only_in_its_loop(self):
        files = {"P.java": "class P {\n void put(int k) {}\n void put(String k) {}\n}\n"}
        text = """
            class M {
                String key;
                void f(P p) {
                    for (int key = 0; key < 2; key++) { p.put(key); }
                    p.put(key);
                    for (int key = 0; key < 2; key++) {}
                    p.put(key);
                    for (int key : new int[1]) p.put(key);
                    p.put(key);
                }
            }
        """
        chosen = self.link({**files, "M.java": text}).links["M.java"].choices["P.java"]["P.put"]
        self.assertEqual(dict(zip(chosen[::2], chosen[1::2])), {4: 1, 5: 2, 7: 2, 8: 1, 9: 2})

    def test_the_variable_of_a_header_ends_with_its_statement(self):
        c_like = "class A { public void go() {} };\nclass Box { public void go() {} };\nclass M { A k; void f() {\n"
        kotlin = (
            "class A { fun go() {} }\nclass Box { fun go() {} }\nclass M(val k: A) { fun f(bs: List<Box>) {\n"
        )
        scala = (
            kotlin.replace("fun", "def")
            .replace("<Box>", "[Box]")
            .replace(" {}", " = 1")
            .replace("]) {", "]) = {")
        )
        swift = "class A { func go() {} }\nclass Box { func go() {} }\n"
        swift += "class M { var k: A; func f(bs: [Box], b: Box?) {\n"
        cases = [
            ("m.cs", c_like, "foreach (Box k in bs) { k.go(); }"),
            ("m.cs", c_like, "using (Box k = Open()) if (on) Stop(); else k.go();"),
            ("m.cpp", c_like.replace("public", ""), "for (Box k : bs) k.go();"),
            ("m.dart", c_like.replace("public", "").replace("};", "}"), "for (Box k in bs) k.go();"),
            ("m.kt", kotlin, "for (k in bs.filter { on }) k.go()"),
            ("m.scala", scala, "for { k <- bs } yield k.go()"),
            ("m.swift", swift, "for k in bs { k.go() }"),
            ("m.swift", swift, "if let k = b { k.go() }"),
        ]
        for path, start, statement in cases:
            with self.subTest(statement):
                calls = self.link({path: f"{start}{statement}\nk.go();\n}} }}\n"}).calls(path)
                self.assertEqual([it for it in calls if ".go" in it], [f"4 {path}:Box.go", f"5 {path}:A.go"])


class SeveralTargetsTest(Case):
    def test_expect_and_actual(self):
        files = {
            "src/commonMain/a.kt": "package p\nexpect fun go()\n",
            "src/jvmMain/a.kt": "package p\nactual fun go() {}\n",
        }
        expected = (f"2 {path}:go" for path in files)
        self.assert_calls(files, "src/commonMain/m.kt", "package p\nfun f() { go() }\n", *expected)

    def test_conditional_imports(self):
        texts = (
            "if win:\n from a import go\nelse:\n from b import go\n\ngo()\n",
            "def f():\n try: from a import go\n except ImportError:\n  from b import go\n\n go()\n",
            "try:\n import a as lib\nexcept ImportError:\n import b as lib\n\nlib.go()\n",
        )
        for text in texts:
            with self.subTest(text):
                self.assert_calls(MODULES, "m.py", text, "6 a.py:go", "6 b.py:go")

    def test_a_fallback_definition(self):
        text = "try:\n from a import go\nexcept ImportError:\n def go(): pass\ngo()\n"
        self.assert_calls(MODULES, "m.py", text, "5 a.py:go", "5 m.py:go")

    def test_cfg(self):
        texts = (
            "mod a; mod b;\n#[cfg(unix)] use a::go;\n#[cfg(windows)] use b::go;\nfn f() { go(); }\n",
            '#[cfg(unix)] #[path = "a.rs"] mod os;\n#[cfg(windows)] #[path = "b.rs"] mod os;\n'
            "use os::go;\nfn f() { go(); }\n",
        )
        for text in texts:
            with self.subTest(text):
                self.assert_calls(CRATE, "src/lib.rs", text, "4 src/a.rs:go", "4 src/b.rs:go")

    def test_a_macro_is_no_rival_of_a_function(self):
        files = {"src/a.rs": "macro_rules! go { () => {} }\n"}
        self.assert_calls(
            files, "src/lib.rs", "mod a;\nuse a::go;\nfn go() {}\nfn f() { go(); }\n", "4 src/lib.rs:go"
        )

    def test_dart(self):
        files = {"a.dart": "void go() {}\n", "b.dart": "void go() {}\n"}
        text = "import 'a.dart' if (dart.library.io) 'b.dart';\nvoid f() { go(); }\n"
        self.assert_calls(files, "m.dart", text, "2 a.dart:go", "2 b.dart:go")

    def test_conditions_of_a_package(self):
        files = {**SCRIPTS, "package.json": '{"imports": {"#io": {"node": "./a.js", "default": "./b.js"}}}'}
        self.assert_calls(files, "m.js", "import { run } from '#io'\nrun()\n", "2 a.js:run", "2 b.js:run")

    def test_platform_files(self):
        for names in (["b.android.ts", "b.ios.ts", "b.ts"], ["b.android.ts", "b.ios.ts"]):
            files = dict.fromkeys(names, "export function go() {}\n")
            text = "import { go } from './b'\ngo()\n"
            project = self.assert_calls(files, "m.ts", text, *(f"2 {name}:go" for name in names))
            self.assertEqual(sorted(project.imports("m.ts")), names)

    def test_a_choice_in_python(self):
        bodies = (
            "backend = a if FAST else b\n\nbackend.go()",
            "if FAST: backend = a\nelse: backend = b\nbackend.go()",
            "def f():\n backend = a if FAST else b\n backend.go()",
            "def f():\n go = a.go or b.go\n go()",
        )
        for body in bodies:
            with self.subTest(body):
                self.assert_calls(MODULES, "m.py", f"import a, b\n{body}\n", "4 a.py:go", "4 b.py:go")

    def test_a_variable_that_is_set_again_is_no_choice(self):
        self.assert_calls(MODULES, "m.py", "import a, b\nlib = a\nlib.go()\nlib = b\n")

    def test_a_choice_in_javascript(self):
        bodies = (
            "const lib = mode === 1 ? a : b\nlib.run()",
            "function f() { const lib = !fast ? a : b\nlib.run() }",
            "function f() { const lib = a ?? b\nlib.run() }",
            "const lib = fast ? require('./a') : require('./b')\nlib.run()",
            "if (fast) { var lib = require('./a') } else { var lib = require('./b') }\nlib.run()",
        )
        for body in bodies:
            with self.subTest(body):
                text = f"const a = require('./a'), b = require('./b')\n{body}\n"
                self.assert_calls(SCRIPTS, "m.js", text, "3 a.js:run", "3 b.js:run")


class BoundAgainTest(Case):
    def test_javascript(self):
        text = """
            import * as lib from './a'
            const { run: first } = lib
            first()
            import('./b').then(({ run }) => run())
            import('./a').then((loaded) => loaded.run())
            async function f() { (await import('./b')).run() }
            require('./a').run()
        """
        expected = "3 a.js:run", "4 b.js:run", "5 a.js:run", "6 b.js:run", "7 a.js:run"
        self.assert_calls(SCRIPTS, "m.js", text, *expected)

    def test_the_values_in_a_returned_object(self):
        text = """
            class Kiln { fire() {} }
            function setUp(given: Kiln) { const kiln = new Kiln(); return { kiln, spare: given } }
            const made = setUp(null)
            made.spare.fire()
            function f() { const { kiln } = setUp(null); kiln.fire(); made.spare() }
        """
        calls = self.link({"m.ts": text}).calls("m.ts")
        self.assertEqual(
            [it for it in calls if "Kiln" in it], ["2 m.ts:Kiln", "4 m.ts:Kiln.fire", "5 m.ts:Kiln.fire"]
        )

    def test_lazy_components(self):
        files = {"Page.jsx": "export default function Page() {}\nexport function Side() {}\n"}
        text = """
            const Later = React.lazy(() => import('./Page'))
            const Aside = lazy(() => import('./Page').then((m) => ({ default: m.Side })))
            const one = <Later />
            const two = <Aside />
        """
        expected = "3 Page.jsx:Page", "3 m.jsx:Later", "4 Page.jsx:Side", "4 m.jsx:Aside"
        self.assert_calls(files, "m.jsx", text, *expected)

    def test_wrapped_and_destructured_exports(self):
        files = {
            "pay.js": "exports.pay = wrap(async function () {})\n",
            "door.js": "function makeDoor() { return { open() {} } }\nexport const { open, close } = makeDoor()\n",
        }
        text = "import { pay } from './pay'\nimport { open, close } from './door'\npay()\nopen()\nclose()\n"
        expected = "3 pay.js:pay", "4 door.js:makeDoor.open", "4 door.js:open", "5 door.js:close"
        self.assert_calls(files, "m.js", text, *expected)

    def test_a_function_in_a_local(self):
        self.assert_calls(
            {}, "m.go", "package m\nfunc do() {}\nfunc f() {\n\tg := do\n\tg()\n}\n", "5 m.go:do"
        )
        self.assert_calls({}, "m.rs", "fn go() {}\nfn f() {\n    let g = go;\n    g();\n}\n", "4 m.rs:go")

    def test_a_conditional_type_with_one_known_branch(self):
        text = """
            interface Plain { go(): void }
            type Chosen = Settings extends Record<'go', infer Own> ? Own : Plain
            function f(it: Chosen) { it.go() }
        """
        self.assert_calls({}, "m.ts", text, "3 m.ts:Plain.go")

    def test_a_callback_is_no_call_of_its_type(self):
        self.assert_calls({}, "m.ts", "type Go = () => void\nfunction f(go: Go) { go() }\n")


class DispatchTest(Case):
    def test_php_settles_traits_in_conflict(self):
        text = """
            <?php
            trait A { function hi() {} }
            trait B { function hi() {} }
            class C {
                use A, B { B::hi insteadof A; A::hi as protected hello; }
                function f() { $this->hi(); }
                function g() { $this->hello(); }
            }
        """
        self.assert_calls({}, "m.php", text, "6 m.php:B.hi", "7 m.php:A.hi")

    def test_a_protocol_is_fitted_without_naming_it(self):
        text = "class Store(typing.Protocol[T]):\n def put(self): ...\ndef f(s: Store): s.put()\n"
        self.assertEqual(self.assert_calls({}, "m.py", text, "3 m.py:Store.put").possible("m.py"), ["3 .put"])

    def test_callable_objects_in_python(self):
        files = {"r.py": "class Rule:\n def __call__(self): pass\nshared = Rule()\n"}
        text = """
            from r import Rule, shared
            def f(given: Rule, kind: type[Rule]):
                rule = Rule()
                rule()
                given()
                kind()
                shared()
        """
        called = (f"{line} r.py:Rule.__call__" for line in (4, 5, 7))
        self.assert_calls(files, "m.py", text, "3 r.py:Rule", *called, "7 r.py:shared")

    def test_callable_objects_elsewhere(self):
        texts = {
            "m.kt:R.invoke": "class R { operator fun invoke() {} }\nfun f(r: R) { r() }\n",
            "m.scala:R.apply": "class R { def apply(): Unit = () }\ndef f(r: R): Unit = { r() }\n",
            "m.swift:R.callAsFunction": "struct R { func callAsFunction() {} }\nfunc f(r: R) { r() }\n",
            "m.dart:R.call": "class R { void call() {} }\nvoid f(R r) { r(); }\n",
            "m.php:R.__invoke": "<?php class R { function __invoke() {} }\nfunction f(R $r) { $r(); }\n",
            "m.cpp:R.operator()": "struct R { void operator()() {} };\nvoid f(R r) { r(); }\n",
        }
        for target, text in texts.items():
            with self.subTest(target):
                self.assert_calls({}, target.partition(":")[0], text, f"2 {target}")


class ImportPathTest(LinkTest):
    def test_config_dir_is_the_folder_of_the_project(self):
        files = {
            "base/tsconfig.json": '{"compilerOptions": {"paths": {"@c/*": ["${configDir}/code/*"]}}}',
            "app/tsconfig.json": '{"extends": "../base/tsconfig.json"}',
            "app/code/x.ts": "export const x = 1\n",
            "base/code/x.ts": "export const x = 1\n",
            "app/m.ts": "import { x } from '@c/x'\n",
        }
        self.assertEqual(self.link(files).imports("app/m.ts"), {"app/code/x.ts": ""})

    def test_a_workspace_alias(self):
        files = {
            "money/package.json": '{"name": "@x/money"}',
            "money/index.js": "export const x = 1\n",
            "app/package.json": '{"dependencies": {"cash": "workspace:@x/money@*"}}',
            "app/m.js": "import { x } from 'cash'\n",
        }
        self.assertEqual(self.link(files).imports("app/m.js"), {"money/index.js": ""})

    def test_nuxt_imports_components_and_composables(self):
        used = ["components/PriceTag.vue", "components/base/BaseRow.vue", "components/base/Cell.vue"]
        page = "<script setup>useCart()</script><template><PriceTag/><base-row/><LazyBaseCell/></template>"
        files = {
            **dict.fromkeys(used, "<template><b/></template>"),
            "composables/cart.ts": "export function useCart() {}\n",
            "pages/index.vue": page,
        }
        self.assertEqual(self.link(files).imports("pages/index.vue"), {})
        imports = self.link({**files, "nuxt.config.ts": ""}).imports("pages/index.vue")
        self.assertEqual(imports, dict.fromkeys([*used, "composables/cart.ts"], "auto-imported"))


class HiddenNameTest(Case):
    def test_the_last_wildcard_that_lists_a_name_wins(self):
        files = {**MODULES, "c.py": "__all__ = ['stay']\ndef go(): pass\ndef open(): pass\n"}
        text = "from a import *\nfrom b import *\nfrom c import *\ngo()\nopen()\n"
        self.assert_calls(files, "m.py", text, "4 b.py:go")

    def test_dart_hides_a_name(self):
        files = {"a.dart": "void go() {}\n", "b.dart": "void go() {}\n"}
        text = "import 'a.dart' hide go;\nimport 'b.dart';\nvoid f() { go(); }\n"
        self.assert_calls(files, "m.dart", text, "3 b.dart:go")

    def test_a_ruby_pattern_binds_its_names(self):
        text = """
            class Tile
              def size; end
              def age; end
              def read(row)
                case row
                in {size:, age: Integer}
                  size + age
                end
              end
            end
        """
        self.assert_calls({}, "m.rb", text, "7 m.rb:Tile.age")

    def test_several_php_namespaces_in_a_file(self):
        files = {f"{it}.php": f"<?php namespace {it}; class T {{ static function go() {{}} }}" for it in "AB"}
        files["two.php"] = "<?php\nnamespace X;\nuse A\\T;\nnamespace Y;\nuse B\\T;\nclass U {}\nT::go();\n"
        project = self.assert_calls(files, "m.php", "<?php\nnew \\Y\\U();\nnew \\X\\U();\n", "2 two.php:U")
        self.assertEqual((project.calls("two.php"), project.possible("two.php")), ([], ["7 .go"]))

    def test_sql_keeps_to_the_schema(self):
        files = {f"{it}.sql": f"create function {it}.go() returns int;\n" for it in "ab"}
        self.assert_calls(files, "m.sql", "select a.go();\nselect c.go();\n", "1 a.sql:go")

    def test_a_field_with_an_inline_type_hides_that_of_its_base(self):
        text = """
            interface Base { hooks: Other }
            interface Own extends Omit<Base, 'hooks'> { hooks: { run(): void } }
            function f(base: Base) { const own = { ...base } as Own; own.hooks.run() }
        """
        self.assert_calls({}, "m.ts", text, "3 m.ts:Own.hooks.run")
