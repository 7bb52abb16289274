"""A claim is flagged when its symbols, or what they use, change; and it follows them when they move."""

import hashlib
import unittest

from coldstart.notebook.freshness.basis.tokens import tokens_of
from coldstart.notebook.store import layout
from tests.notebook.support import NotebookTest, file_note, flow, hub, lesson

TAX = "def tax(price):\n    cents = rounded(price * VAT)\n    return {'tax': cents}\n"
CART = f"from rates import VAT\n\n\ndef rounded(x):\n    return int(x)\n\n\n{TAX}\n\ndef total(x):\n    return x\n"
USABLE = "[usable: cart.py changed, but not what this rests on]"

# Language -> pairs that a formatter turns into each other, and pairs that differ in meaning.
ALIKE = {
    "python": [
        ("def f(a,b):\n  return {'k':a} # why", 'def f(\n    a,\n    b,\n):\n    """Doc."""\n    return {"k": a}'),
        ("x = a and \\\n  b", "x = (\n    a\n    and b\n)"),
        ("if x: return 1; y = U'it\\'s'", "if x:\n    return 1\n    y = \"it's\""),
        ("for (a, b) in c:\n\tpass", "for a, b in c:\n    pass"),
        ("x = f'{a+b} {c[\"k\"]}' 'z'[0], 0XFF, .50", "x = f\"{a + b} {c['k']}\" \"z\"[0], 0xFF, 0.5"),
        ("x = ('a '\n  'b')", 'x = "a b"'),
        ("def f(a, b=g(1, 2)):\n  c = a",
         "@t.overload\ndef f(a: int): ...\ndef f(a: X[1, 2], b: int = g(1, 2)) -> None:\n"
         "  c: int = t.cast(Y[1, 2], a)\n  return None"),
        ("a, b, = c", "(\n    a,\n    b,\n) = c"),
        ("from a import b", "from a import (\n    b,\n)"),
    ],
    "typescript": [
        ("const f = x => { return a && b || c }", "const f = (x) => {\n  return (a && b) || c;\n};"),
        ("g({'k': 1.0, b: `x${ h('y') }`})", 'g({\n  k: 1,\n  b: `x${h("y")}`,\n});'),
        ("f(() => { x = `${a}${b}`\n y = <p>a <b/></p> })",
         'f(() => {\nx = `${a}${b}`;\ny = (<p>a{" "}\n<b /></p>);\n})'),
        ("x = class A extends B {}", "x = class A extends (\n  B\n) {};"),
        ("type T = A | B", "type T =\n  | A\n  | B;"),
    ],
    "go": [("func f() { g(a,b) }", "func f() {\n\tg(\n\t\ta,\n\t\tb,\n\t)\n}")],
    "rust": [("fn f<'a>(x: &'a str) { g('\"', x) }", "fn f<'a>(\n    x: &'a str,\n) {\n    g('\"', x) // c\n}"),
             ("match a { A => B::new(|x| x), C => { return } }",
              "match a {\nA => {\nB::new(\n|x| { x },\n)\n}\nC => {\nreturn;\n}\n}")],
}  # fmt: skip
UNLIKE = {
    "python": [
        ("x = (a + b) * c", "x = a + b * c"), ("x = (1,)", "x = (1)"), ("f((a, b))", "f(a, b)"), ("x[1,]", "x[1]"),
        ("if a:\n    b\n    c", "if a:\n    b\nc"), ("x = 'a b'", "x = 'a  b'"), ("x = a - (b - c)", "x = a - b - c"),
        ("x = '#a'", "x = '#b'"), ("x = not (a or b)", "x = not a or b"), ("x = b'a'", "x = 'a'"),
        ("x = (a or b).c", "x = a or b.c"), ("x = (a + b) + c", "x = a + (b + c)"), ("assert (a, b)", "assert a, b"),
        ("x = (a ** b) ** c", "x = a ** b ** c"), ("x = (a < b) < c", "x = a < b < c"), ("x = 1.0", "x = 1"),
        ("x = (a, b) if c else d", "x = a, b if c else d"), ("x = a // 2", "x = a // 3"),
        ("@get('/')\ndef f(a: int): pass", "@get('/')\ndef f(a: str): pass"),
        ("class A:\n a: int", "class A:\n a: str"),
        ("def f():\n for a in b:\n  c\n  return None", "def f():\n for a in b:\n  c"),
    ],
    "typescript": [
        ("x = /a\\/\\/b/", "x = /a\\/\\/c/"), ("x = `//${a}b`", "x = `//${a}c`"), ("x = / a/", "x = /a/"),
        ("x = (await a).b", "x = await a.b"), ("f = () => ({ a })", "f = () => { a }"),
    ],
    "java": [("f('a');", 'f("a");'), ("f((int) (a + b));", "f((int) a + b);")],
    "rust": [("f(|x| { x; })", "f(|x| x)"), ("fn f() { a; }", "fn f() { a }")],
    "ruby": [("x = '#{a}'", 'x = "#{a}"')],
    "shell": [("rm -r /a", "rm -r / a")],
}  # fmt: skip

# The file with the symbol, and the file in which `8` is the constant that it uses.
USERS = {
    "by_module.py": ("from pkg import limits\ndef tax(): return limits.VAT\n", "pkg/limits.py", "VAT = 8\n"),
    "by_export.py": ("from pkg import TOP as T\ndef tax(): return f'{T}'\n", "pkg/top.py", "A = 8\nTOP = A + 1\n"),
    "pkg/sub/dotted.py": ("import pkg.more\ndef tax(): return pkg.more.VAT\n", "pkg/more.py", "VAT = 8\n"),
    "by_instance.py": ("from conf import conf\ndef tax(): return conf.VAT\n", "conf.py",
                       "class Conf:\n    VAT: int = 8\nconf = Conf()\n"),
    "web/a.ts": ("import { VAT } from './b.js'\nconst tax = () => `${VAT}`\n", "web/b.ts", "export const VAT = 8\n"),
    "web/c.js": ("const r = require('../d')\nfunction tax() { r.VAT }\n", "d/index.js", "export const VAT = 8\n"),
    "g/a.go": ("package g\nfunc tax() int { return vat }\n", "g/b.go", "package g\nconst vat = 8\n"),
    "h/a.go": ('package h\nimport "x.io/m/r"\nfunc tax() int { return r.V }\n', "r/b.go", "package r\nconst V = 8\n"),
    "p/A.java": ("class A {\nint tax() { return B.V; }\n}", "p/B.java", "class B {\nstatic final int V = 8;\n}"),
    "p/C.java": ("import static q.D.V;\nclass C {\nint tax() { return V; }\n}", "q/D.java",
                 "class D {\nstatic final int V = 8;\n}"),
    "src/a.rs": ("use crate::b::VAT;\nfn tax() -> u8 { VAT }\n", "src/b.rs", "pub const VAT: i32 = 8;\n"),
    "c/a.c": ('#include "b.h"\nint tax(void) { return VAT; }\n', "c/b.h", "#define VAT 8\n"),
    "web/e.ts": ("import it from './f'\nfunction tax() { it.VAT }\n", "web/f.ts", "export default { VAT: 8 }\n"),
    "web/g.js": ("const { VAT } = require('./h')\nfunction tax() { VAT }\n", "web/h.js",
                 "module.exports = { VAT: 8 }\n"),
    "web/i.ts": ("import { VAT } from '@x/money'\nfunction tax() { VAT }\n", "p/m/src/index.ts",
                 "export const VAT = 8\n"),
    "src/c.rs": ("fn tax() -> u8 { crate::d::VAT }\n", "src/d.rs", "pub const VAT: i32 = 8;\n"),
    "src/e.rs": ("use crate::VAT;\nfn tax() -> u8 { VAT }\n", "src/lib.rs", "pub const VAT: i32 = 8;\n"),
    "src/f/g.rs": ("fn tax() -> u8 { super::VAT }\n", "src/f.rs", "pub const VAT: i32 = 8;\n"),
    "src/h.rs": ("use super::*;\nstruct T;\nimpl Show for T {\n fn tax() -> u8 { Rate::VAT }\n}\n", "src/rate.rs",
                 "struct Rate;\nimpl Rate {\n const VAT: i32 = 8;\n}\n"),
    "kt/T.kt": ("import org.levies.VAT\nfun tax() = VAT\n", "org/levies/All.kt", "const val VAT = 8\n"),
    "cs/T.cs": ("using Shop.Duties;\nclass T {\n int tax() { return R.VAT; }\n}\n", "Shop.Duties/All.cs",
                "class R {\n public const int VAT = 8;\n}\n"),
    "ios/T.swift": ("func tax() -> Int { return VAT }\n", "Model/All.swift", "let VAT = 8\n"),
    "app/b.rb": ("def tax\n  VAT\nend\n", "config/initializers/all.rb", "VAT = 8\n"),
    "app/a.rb": ("def tax\n  Fees::VAT\nend\n", "lib/fees.rb", "module Fees\n  VAT = 8\nend\n"),
}  # fmt: skip


class TokenTest(unittest.TestCase):
    def test_formatting_is_no_change_and_meaning_is(self):
        for cases, check in ((ALIKE, self.assertEqual), (UNLIKE, self.assertNotEqual)):
            for language, pairs in cases.items():
                for pair in pairs:
                    with self.subTest(pair):
                        check(*(tokens_of(text.split("\n"), language) for text in pair))


class CartTest(NotebookTest):
    files = (("cart.py", CART), ("rates.py", "VAT = 8\nOTHER = 1\n"))

    def setUp(self):
        super().setUp()
        self.commit()
        self.note_id = self.put(hub("cart.py", tax="Charges 8 per cent."))

    def label(self, path="cart.py"):
        return self.labels(path)["tax"]

    def strict(self):
        return self.kb("lint", strict=True).code


class JudgeTest(CartTest):
    def test_other_code_and_a_formatter_leave_it_usable(self):
        self.put(file_note("rates.py"))
        self.edit("OTHER = 1", "OTHER=1  # one", "rates.py")
        self.assertEqual(self.label(), "[fresh]")
        self.edit("return x\n", "return x + 1\n", "cart.py")
        self.edit("{'tax': cents}", '{\n        "tax": cents,\n    }', "cart.py")
        self.assertEqual((self.label(), self.strict()), (USABLE, 0))

    def test_rewrapping_the_call_that_takes_a_function_does_not_change_it(self):
        self.commit({"a.js": "app.use(function ping(req) {\n  end(204)\n})\n"})
        self.put(hub("a.js", ping="Answers 204."))
        for status, label in ((204, "usable"), (200, "changed")):
            self.write({"a.js": f"app.use(\n  function ping(req) {{\n    end({status});\n  }},\n);\n"})
            self.assertIn(label, self.labels("a.js")["ping"][:20])

    def test_what_it_uses_flags_it_by_name(self):
        self.edit("8", "10", "rates.py")
        self.assertEqual(
            (self.label(), self.strict()), ("[evidence changed: rates.py] uses changed: VAT (rates.py)", 1)
        )
        self.assertIn("@@ VAT in rates.py line 1\n-VAT = 8\n+VAT = 10", self.kb("diff", id="cart.py").text)
        self.kb("verify", id="cart.py")
        self.edit("int(x)", "round(x)", "cart.py")
        self.assertEqual(self.label(), "[evidence changed: cart.py] uses changed: rounded")

    def test_a_constant_that_is_set_again_or_added_to(self):
        for more in (
            "VAT = 10",
            "VAT += 2",
            "if OTHER:\n    VAT = 10",
            "VAT['a'] = 2",
            "VAT.update(\n    a=2,\n)",
        ):
            self.write({"rates.py": f"VAT = 8\nOTHER = 1\n{more}\n"})
            self.assertEqual(self.label(), "[evidence changed: rates.py] uses changed: VAT (rates.py)", more)
        self.assertIn("+    a=2,", self.kb("diff", id="cart.py").text)
        self.kb("verify", id="cart.py")
        self.edit("a=2", "a=3", "rates.py")
        self.assertIn("uses changed: VAT", self.label())

    def test_a_namesake_that_is_set_is_not_the_constant(self):
        self.edit(
            "OTHER = 1", "OTHER = f(\n    VAT=1,\n)\nclass A:\n    VAT = 2\ndef g():\n    VAT = 3", "rates.py"
        )
        self.assertEqual(self.label(), "[fresh]")

    def test_a_constant_beside_a_secret_is_judged_by_its_own_lines(self):
        self.edit("OTHER = 1", "OTHER = 'db://a:hunter2x9Qz@host'", "rates.py")
        self.assertEqual(self.label(), "[fresh]")
        self.edit("VAT = 8", "VAT = OTHER", "rates.py")
        self.kb("verify", id="cart.py")
        self.edit("hunter2", "hunter3", "rates.py")
        self.assertIn("uses changed: OTHER", self.label())
        self.assertNotIn("hunter", self.kb("diff", id="cart.py").text)

    def test_an_import_that_leads_elsewhere(self):
        self.edit("import VAT", "import OTHER as VAT", "cart.py")
        self.assertIn("uses changed: VAT", self.label())

    def test_constants_are_found_in_each_language(self):
        self.write({"pkg/__init__.py": "from .top import TOP\n", "p/m/package.json": '{"name": "@x/money"}'})
        for path, (text, other, constant) in USERS.items():
            with self.subTest(path):
                self.write({path: text, other: constant})
                self.put(hub(path, tax="Eight."))
                self.edit("8", "9", other)
                self.assertIn(f"[evidence changed: {other}] uses changed", self.label(path))

    def test_an_older_stamp_is_not_fresh_either_when_a_constant_changes(self):
        digest = "sha256:" + hashlib.sha256(CART.encode()).hexdigest()[:12]
        anchor = {
            "path": "cart.py",
            "symbols": ["tax"],
            "hash": digest,
            "head": self.git("rev-parse", "HEAD")[:12],
        }
        self.append("old", {"body": "Eight.", "anchors": [anchor]})
        self.assertEqual(self.labels("cart.py")["anchor"], "[fresh]")
        self.commit({"rates.py": "VAT = 10\n"})
        self.assertIn("uses changed: VAT", self.labels("cart.py")["anchor"])

    def test_restating_the_steps_does_not_vouch_for_an_invariant(self):
        steps = [
            {"path": "rates.py", "symbols": ["VAT"], "role": "sets it"},
            {"path": "cart.py", "role": "adds it"},
        ]
        flow_id = self.put(flow(steps=steps, invariants=["Tax is always 8."]))
        self.edit("8", "10", "rates.py")
        anew = [{**step, "role": step["role"] + " now"} for step in steps]
        self.put({"id": flow_id, "steps": anew, "verified": ["rates.py", "cart.py"]})
        self.assertRegex(self.kb("lookup", path=flow_id).text, r"always 8\. \[evidence changed")
        self.put({"id": flow_id, "steps": anew[1:]})
        self.assertEqual(self.labels("cart.py")["invariant 1"], "[never verified: cart.py]")
        self.assertEqual(self.kb("verify", id=flow_id, symbol="invariant").data["label"], "[fresh]")


class FollowingTest(CartTest):
    def split_off(self, tax=TAX):
        self.edit(TAX, "", "cart.py")
        self.write({"taxes.py": "from cart import rounded\nfrom rates import VAT\n\n\n" + tax})

    def test_a_symbol_that_moves_takes_its_claims_along(self):
        step = {"path": "cart.py", "symbols": ["tax", "total"], "role": "adds"}
        ids = [
            self.put(flow(steps=[step])),
            self.put(lesson(anchors=[{"path": "cart.py", "symbols": ["tax"]}])),
        ]
        self.split_off()
        self.assertIn("Charges 8 per cent.", self.cli("gs", "taxes.py"))
        self.assertIn("Charges 8 per cent.", self.kb("lookup", path="taxes.py").text)
        self.assertEqual(
            (self.label("taxes.py"), self.strict()), ("[moved → taxes.py] tax is now in taxes.py", 0)
        )
        self.assertEqual(self.kb("verify", id=self.note_id, ids=ids).code, 0)
        self.assertEqual(self.labels("taxes.py"), dict.fromkeys(["tax", "step 1", "anchor"], "[fresh]"))
        self.assertEqual(self.labels("cart.py"), {"step 2": "[fresh]"})

    def test_a_rename_with_and_without_an_edit_or_a_move(self):
        self.edit("def tax", "def levy", "cart.py")
        self.assertEqual(self.label(), "[moved → cart.py] tax is now levy")
        self.assertEqual(self.kb("lookup", path="cart.py", symbol="levy").code, 0)
        self.edit("'tax'", "'t'", "cart.py")
        self.assertEqual(self.label(), "[evidence changed: cart.py] symbol changed: tax; tax is now levy")
        self.write({"cart.py": CART})
        self.split_off(TAX.replace("def tax", "def levy"))
        self.assertIn("tax is now levy in taxes.py", self.kb("lookup", path="taxes.py").text)
        self.assertEqual(self.kb("verify", id="taxes.py").data["id"], layout.file_note_id("taxes.py"))
        self.assertEqual(self.labels("taxes.py"), {"levy": "[fresh]"})

    def test_a_moved_symbol_is_still_judged(self):
        self.split_off()
        self.edit("8", "10", "rates.py")
        self.assertIn("uses changed: VAT", self.label("taxes.py"))

    def test_a_deleted_symbol_is_not_taken_for_one_that_was_there(self):
        self.commit({"twin.py": TAX.replace("def tax", "def duty")})
        self.put(hub("cart.py", tax="Again."), force=True)
        self.edit(TAX, "", "cart.py")
        self.assertEqual(self.label(), "[evidence changed: cart.py] symbol gone: tax")
