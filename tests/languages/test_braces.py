"""The engine of the brace languages, driven by small tables as a language would drive it."""

import unittest

from coldstart.languages.engine.braces import scanner
from coldstart.languages.engine.braces.calls import Scope
from coldstart.languages.engine.braces.chains import CallStyle
from coldstart.languages.engine.braces.signatures import Types, arity
from coldstart.languages.engine.braces.source import Source
from coldstart.languages.registry import extract


def masked(text, *rules):
    return scanner.Scanner(*rules).mask(text).replace('"', "Q")


class ScannerTest(unittest.TestCase):
    def test_comments_and_strings_hide_each_other(self):
        rules = scanner.LINE_COMMENT, scanner.BLOCK_COMMENT, scanner.DOUBLE_QUOTED
        self.assertEqual(masked('a "//\\"" b /*/ "\né/ */ c // d', *rules), "a QQQQQQ b      \n      c     ")

    def test_an_unclosed_string_costs_its_line(self):
        self.assertEqual(masked('a("b\nc()', scanner.DOUBLE_QUOTED), "a(QQ\nc()")

    def test_comments_nest(self):
        self.assertEqual(masked("a /* /* */ */ b", scanner.nested_comment()), "a             b")

    def test_code_in_a_string_stays_visible(self):
        template = scanner.interpolated("`", "`", r"\$\{")
        self.assertEqual(masked("`a${f({}, `${g}`)}\\${h}`", template), "QQQ(f({}, QQ(g)Q))QQQQQQ")

    def test_holes_nested_without_end_keep_the_length(self):
        text = "`${" * 5000
        self.assertEqual(len(masked(text, scanner.interpolated("`", "`", r"\$\{"))), len(text))


class SourceTest(unittest.TestCase):
    def test_arguments_are_counted(self):
        for code, count in {
            "f()": 0, "f( \n )": 0, "f(a)": 1, "f(a, g(b, c), [d, e])": 3, "f(a, b,\n)": 2,
            "f(new Map<A, B>())": 1, "f(a < b, c > d)": 2, "f(a, ...b)": -1, "f([...b])": 1,
        }.items():  # fmt: skip
            with self.subTest(code):
                self.assertEqual(Source(code, code, spread="...").count(1), count)

    def test_any_one_missing_or_stray_bracket_spares_the_other_definitions(self):
        body = "    if (a[0]) {\n      g(h(1), {\n        k: 2\n      });\n    }\n"
        damaged = [body[:i] + body[i + 1 :] for i, mark in enumerate(body) if mark in "()[]{}"]
        damaged += [body.replace("k: 2", "k: 2 " + mark) for mark in "()[]{}"]
        for path, method in (("A.java", "  void {}() {{\n{}  }}\n"), ("a.ts", "  {}() {{\n{}  }}\n")):
            for broken in damaged:
                members = method.format("a", body) + method.format("b", broken) + method.format("c", body)
                with self.subTest(path, broken=broken):
                    symbols = extract(path, f"class A {{\n{members}}}\nclass B {{}}\n").symbols
                    ranges = {symbol.name: (symbol.start, symbol.end) for symbol in symbols}
                    spared = [ranges.get(name) for name in ("A", "A.a", "A.c", "B")]
                    self.assertEqual(spared, [(1, 23), (2, 8), (16, 22), (24, 24)])


class TypesTest(unittest.TestCase):
    types = Types(builtins="int", wrappers="Box", containers="List Map", modifiers="const mut")

    def test_spellings_of_a_type(self):
        for text, ref in {
            "a::Tile": "a.Tile", "const Tile&": "Tile", "&'a mut Box<Tile>": "Tile", "Tile?": "Tile",
            "Tile | null": "Tile", "Tile | Grid": "?", "Map<int, List<Tile>>": "Tile**", "[int: Tile]": "Tile*",
            "@Null Tile[]": "Tile*", "Grid<Tile>": "Grid", "int": "!", "(a) => Tile": "?",
        }.items():  # fmt: skip
            with self.subTest(text):
                self.assertEqual(self.types.ref(text), ref)

    def test_a_type_parameter_is_its_bound(self):
        generics = self.types.generics("T extends Tile & Saved, U = Grid")
        self.assertEqual([self.types.ref(text, generics) for text in ("List<T>", "U")], ["Tile*", "?"])

    def test_a_file_may_have_its_own_container(self):
        self.assertEqual(self.types.without(["List"]).ref("List<Tile>"), "List")

    def test_arity(self):
        self.assertEqual(arity(["a", "b = 1"]), (1, 2))
        self.assertEqual(arity(["a", "...b"]), (1, -1))


class ScopeTest(unittest.TestCase):
    def scope(self, code):
        return Scope(Source(code, code), CallStyle("if", separators=". -> ::"))

    def test_the_innermost_binding_holds_and_then_ends(self):
        scope = self.scope("t.a();\n{ t->b(); }\nt::c();\nt.d()")
        scope.bind("t", "Outer", 0, 26)
        scope.bind("t", "Inner", 7, 18)
        self.assertEqual([ref for ref, _, _ in scope.calls()], ["Outer.a", "Inner.b", "Outer.c", "t.d"])

    def test_a_trailing_block_is_an_argument(self):
        scope = self.scope("a.f(1) { }.g { }.h()")
        scope.trailing_blocks.update(scope.source.positions(b"{"))
        self.assertEqual(sorted(scope.calls()), [("a.f", 1, 2), ("a.f().g", 1, 1), ("a.f().g().h", 1, 0)])

    def test_an_endless_chain_gives_bounded_refs(self):
        calls = self.scope("a" + ".next()" * 3000).calls()
        self.assertEqual((len(calls), calls[-1][0]), (3000, "?.next"))


class ShortcutsTest(unittest.TestCase):
    def test_arguments_are_counted_at_any_depth(self):
        code = "a(); b( \n); c(x,\n); d(x, [y, z], e(f())); g(new M<K, V>(), ...h); i(1, 2, 3, 4)"
        self.assertEqual(Source(code, code, "...").brackets.parentheses()[1], [0, 0, 1, 3, 1, 0, -1, 0, 4])

    def test_a_call_in_kotlin_passes_over_a_parameter_of_its_name(self):
        calls = extract("A.kt", "fun url(url: String) = url(url, 1)").calls
        self.assertEqual(calls, [("url", 1, 2)])

    def test_java_locals_that_share_a_declaration_share_its_type(self):
        calls = extract("A.java", "class A { void f() { Tile a, b = null; a.save(); b.load(); } }").calls
        self.assertEqual([ref for ref, _, _ in calls], ["Tile.save", "Tile.load"])

    def test_minified_code_is_not_parsed_but_a_long_line_of_data_is(self):
        minified = extract("a.js", "var a=function(b){return c(b)};" * 500)
        self.assertEqual((minified.symbols, minified.problem), ([], "no symbols: it is minified"))
        data = extract("a.js", f"const table = [{'1, ' * 9000}]\nfunction load() {{}}")
        self.assertEqual([symbol.name for symbol in data.symbols], ["table", "load"])
