"""A half-done change is caught by ``impact --check``, and the whole one passes."""

import json

from tests.support import RepoTest

ORDER = "class Order:\n    total: int\n"
ROUTE = "@app.get('/api/orders')\ndef orders():\n    pass\n"
PAY = "export function pay({ amount, note }) {}\n"
COMPONENT = "@Component({ templateUrl: './form.component.html' })\nexport class Form {\n  saveDraft() {}\n}\n"
# Name: the defining file, its text, what is renamed there and to what; the user, its text, and the line left behind.
HALF_DONE = {
    "field": (
        "m.py",
        ORDER,
        "total",
        "amount",
        "a.py",
        "from m import Order\ndef f(o: Order):\n    o.total\n",
        3,
    ),
    "field of an unknown": (
        "m.py",
        ORDER,
        "total",
        "amount",
        "a.py",
        "import m\ndef f(o):\n    o.total\n",
        3,
    ),
    "field by name": (
        "m.py",
        "@dataclass\n" + ORDER,
        "total",
        "amount",
        "a.py",
        "import m\nm.Order(total=1)\n",
        2,
    ),
    "enum member": (
        "m.py",
        "import enum\nclass State(enum.Enum):\n    sent = enum.auto()\n",
        "sent",
        "shipped",
        "a.py",
        "from m import State\nx = State.sent\n",
        2,
    ),
    "Go field": (
        "a.go",
        "package p\ntype C struct {\n\tSize int\n}\n",
        "Size",
        "Count",
        "b.go",
        "package p\nfunc f(c C) int { return c.Size }\n",
        2,
    ),
    "Java constant": (
        "p/A.java",
        "package p;\nclass A {\n static final int MAX = 1;\n}\n",
        "MAX",
        "TOP",
        "p/B.java",
        "package p;\nclass B { int n = A.MAX; }\n",
        2,
    ),
    "route": ("api.py", ROUTE, "/api/orders", "/api/purchases", "web.js", "fetch('/api/orders')\n", 1),
    "route with a hole": (
        "api.py",
        ROUTE.replace("orders'", "orders/{id}'"),
        "/api/orders",
        "/api/purchases",
        "web.js",
        "fetch(`/api/orders/${id}`)\n",
        1,
    ),
    "translation": (
        "en.json",
        '{"errors": {"card_declined": "No"}}',
        "card_declined",
        "card_refused",
        "pay.js",
        "t('errors.card_declined')\n",
        1,
    ),
    "setting": (
        "app.yml",
        "mail:\n  timeout: 3\n",
        "timeout",
        "wait",
        "a.py",
        "config['mail']['timeout']\n",
        1,
    ),
    "variable": (
        ".env.example",
        "QUEUE_DEPTH=3\n",
        "QUEUE_DEPTH",
        "QUEUE_SIZE",
        "a.js",
        "process.env.QUEUE_DEPTH\n",
        1,
    ),
    "its reader": (
        "a.py",
        "n = os.environ['QUEUE_DEPTH']\n",
        "QUEUE_DEPTH",
        "QUEUE_SIZE",
        "compose.yml",
        "environment:\n  - QUEUE_DEPTH=3\n",
        2,
    ),
    "event": (
        "a.js",
        "bus.emit('order.paid', 1)\n",
        "order.paid",
        "order.settled",
        "b.js",
        "bus.on('order.paid', f)\n",
        1,
    ),
    "Angular": (
        "form.component.ts",
        COMPONENT,
        "saveDraft",
        "keep",
        "form.component.html",
        '<a (click)="saveDraft()">\n',
        1,
    ),
    "Django": ("m.py", ORDER, "total", "amount", "order.html", "<p>{{ order.total }}</p>\n", 1),
    "Razor": (
        "Cart.cs",
        "public class Cart {\n public int ItemCount { get; set; }\n}\n",
        "ItemCount",
        "Size",
        "Index.cshtml",
        "<p>@Model.ItemCount</p>\n",
        1,
    ),
    "XAML": (
        "Cart.cs",
        "public class Cart {\n public int ItemCount { get; set; }\n}\n",
        "ItemCount",
        "Size",
        "Main.xaml",
        '<TextBlock Text="{Binding ItemCount}"/>\n',
        1,
    ),
    "manifest": (
        "pkg/cli.py",
        "def launch():\n    pass\n",
        "launch",
        "start",
        "pyproject.toml",
        '[project.scripts]\nx = "pkg.cli:launch"\n',
        2,
    ),
    "unparsed user": (
        "m.c",
        "int draw_tile(void) { return 1; }\n",
        "draw_tile",
        "paint",
        "a.nim",
        "echo draw_tile()\n",
        1,
    ),
    "unparsed definer": (
        "m.nim",
        "proc draw_tile() = discard\n",
        "draw_tile",
        "paint",
        "a.nim",
        "draw_tile()\n",
        1,
    ),
    "parameter": (
        "m.py",
        "def pay(amount, note=''):\n    pass\n",
        "note",
        "memo",
        "a.py",
        "import m\nm.pay(\n 1,\n note=2)\n",
        4,
    ),
    "option": (
        "m.js",
        PAY,
        "note",
        "memo",
        "a.js",
        "import { pay } from './m'\npay({ amount: 1, note: 2 })\n",
        2,
    ),
}
NARROWED = {
    "export": (
        "m.ts",
        "export const LIMIT = 1\nexport const B = 2\n",
        "export const LIMIT",
        "const LIMIT",
        "a.ts",
        "import { LIMIT } from './m'\n",
        1,
    ),
    "private": (
        "p/A.java",
        "package p;\npublic class A {\n public void go() {}\n}\n",
        "public void",
        "private void",
        "p/B.java",
        "package p;\nclass B { void f(A a) { a.go(); } }\n",
        2,
    ),
    "package": (
        "p/A.java",
        "package p;\npublic class A {\n public void go() {}\n}\n",
        "public void",
        "void",
        "q/B.java",
        "package q;\nimport p.A;\nclass B { void f(A a) { a.go(); } }\n",
        3,
    ),
    "on its type's line": (
        "p/A.java",
        "package p;\npublic class A { public int n; }\n",
        "public int",
        "private int",
        "p/B.java",
        "package p;\nclass B { int f(A a) { return a.n; } }\n",
        2,
    ),
    "static": (
        "a.c",
        "int go(void) {}\n",
        "int",
        "static int",
        "b.c",
        "int go(void);\nint f() { go(); }\n",
        2,
    ),
    "pub": (
        "src/m.rs",
        "pub struct C {\n    pub size: u8,\n}\n",
        "pub size",
        "size",
        "src/lib.rs",
        "mod m;\nfn f(c: m::C) -> u8 { c.size }\n",
        2,
    ),
}


class LeftBehindTest(RepoTest):
    def check(self):
        done = self.run_cli("impact", "--check", "--json", "--no-daemon")
        left = [(entry["path"], entry["line"]) for entry in json.loads(done.stdout)["leftBehind"]]
        self.assertEqual(done.returncode, 1 if left else 0)
        return left

    def start_over(self, files):
        for path in self.root.rglob("*"):
            if path.is_file() and ".git" not in path.parts:
                path.unlink()
        self.commit(files)

    def test_renames(self):
        for name, (path, text, old, new, user, use, line) in HALF_DONE.items():
            with self.subTest(name):
                self.start_over({path: text, user: use})
                self.write({path: text.replace(old, new)})
                self.assertEqual(self.check(), [(user, line)])
                self.write({user: use.replace(old, new)})
                self.assertEqual(self.check(), [])

    def test_narrowed_visibility(self):
        for name, (path, text, old, new, user, use, line) in NARROWED.items():
            with self.subTest(name):
                self.start_over({path: text, user: use, "Cargo.toml": '[package]\nname = "shop"\n'})
                self.write({path: text.replace(old, new)})
                self.assertEqual(self.check(), [(user, line)])
                if name == "export":
                    self.assertEqual(self.json("impact")["brokenImports"][0]["name"], "LIMIT")

    def test_a_files_path(self):
        users = {
            "index.html": '<script src="/js/app.js"></script>\n',
            "package.json": '{"main": "./static/js/app.js"}',
        }
        self.commit(
            users
            | {"static/js/app.js": "run()\n", "docs/app.js": "\n", "docs/a.html": '<script src="./app.js">'}
        )
        self.git("mv", "static/js/app.js", "static/js/main.js")
        self.assertEqual(self.check(), [("index.html", 1), ("package.json", 1)])

    def test_the_page_leads_with_the_broken_and_sets_prose_apart(self):
        self.commit(
            {
                "en.json": '{\n"card_declined": 1}',
                "a.js": "t('card_declined')\n",
                "README.md": "card_declined\n",
            }
        )
        self.write({"en.json": "{}"})
        page = self.cli("impact")
        self.assertTrue(
            page.startswith("Removed, and still used:\n  card_declined (key removed; was en.json:2)"), page
        )
        self.assertIn("other copies:\n  card_declined: README.md:1", page)
        mentions = [{"path": "README.md", "line": 1}, {"path": "a.js", "line": 1}]
        self.assertEqual(
            self.json("impact")["removedText"],
            [{"text": "card_declined", "path": "en.json", "line": 2, "mentions": mentions}],
        )
        done = self.run_cli("impact", "--check")
        self.assertEqual((done.returncode, "a.js:1" in done.stdout), (1, True))
        self.write({"a.js": "\n"})
        self.assertIn("Nothing that was removed is still used.", self.cli("impact", "--check"))

    def test_what_is_no_alarm(self):
        cart = "class Cart:\n    total: int\n"
        user = "from c import Cart\ndef f(c: Cart):\n    total = c.total\n"
        for name, before, after in (
            (
                "another type's field",
                {"m.py": ORDER, "c.py": cart, "a.py": user},
                {"m.py": "class Order:\n    pass\n"},
            ),
            ("one user fewer", {"a.js": "t('a.not_found')\n", "b.js": "t('a.not_found')\n"}, {"a.js": "\n"}),
            (
                "another key",
                {"a.js": "t('a.not_found')\n", "b.js": "t('a.not_found', 'a.too_late')\n"},
                {"a.js": "t('a.too_late')\n"},
            ),
            (
                "an override",
                {"dev.yml": "pool_size: 1\na: 1\n", "base.yml": "pool_size: 2\n", "a.py": "c['pool_size']\n"},
                {"dev.yml": "a: 1\n"},
            ),
            (
                "the base has it",
                {"m.py": "import db\nclass A(db.Model):\n    def save(self): pass\nA().save()\n"},
                {"m.py": "import db\nclass A(db.Model):\n    pass\nA().save()\n"},
            ),
        ):
            with self.subTest(name):
                self.start_over(before)
                self.write(after)
                self.assertEqual(self.check(), [])
