"""Users that no import or plain call ties to what a change took away, and calls that no longer fit."""

from tests.support import RepoTest

URLS = "app_name = 'cart'\nurlpatterns = [path('', view, name='summary')]\n"
PROPS = "<script>\nexport default { props: { yesText: { type: String } } }\n</script>\n"
DIALOG = """<template>
<Ask title="a > yes-text"
  :yes-text="1" />
</template>
<script>
import Ask from './Ask.vue'
export default { components: { Ask } }
</script>
"""
# Name: the defining file, its text, what is renamed there and to what; the user, its text, and the line left behind.
RENAMES = {
    "setting": ("shop/defaults.py", "SHOP_REVIEWS = True\n", "SHOP_REVIEWS", "SHOP_VOTES",
                "a.py", "from django.conf import settings\nprint(settings.SHOP_REVIEWS)\n", 2),
    "class loaded by name": ("cart/forms.py", "class VoucherForm: pass\n", "VoucherForm", "CodeForm", "cart/views.py",
                             "A, VoucherForm = load(\n 'cart.forms',\n ('A', 'VoucherForm'))\n", 3),
    "patched function": ("mail.py", "def send(): pass\n", "send", "post",
                         "test_a.py", "import mail\npatch.object(mail, 'send')\n", 2),
    "event named like a method": ("server.js", "socket.on('pauseJob', f)\n", "'pauseJob'", "'holdJob'",
                                  "web.js", "function pauseJob() {\n socket.emit('pauseJob')\n}\n", 2),
    "method of a mixin": ("mixin.js", "export default { methods: {\n showResult(a) {},\n} }\n", "showResult", "tell",
                          "a.js", "export const f = (vm) => vm.$root.showResult(1)\n", 1),
    "Django's route name": ("cart/urls.py", URLS, "summary", "index",
                            "a.html", "{% url 'user:summary' %}\n<a href=\"{% url 'cart:summary' %}\">\n", 2),
    "Laravel's route name": ("routes/web.php", "<?php\nRoute::get('/a', 'A@b')->name('cart.show');\n", "cart.show",
                             "cart.view", "a.blade.php", "{{ route('cart.show') }}\n", 1),
    "override": ("I.java", "interface I { void onReady(); }\n", "onReady", "onStart",
                 "J.java", "class J implements I {\n @Override public void onReady() {} }\n", 2),
    "type of a used namespace": ("a/Sink.cs", "namespace A;\nclass Sink {}\n", "Sink", "Drain",
                                 "b/B.cs", "using A;\nnamespace B;\nclass C { Sink own; }\n", 3),
    "qualified constant": ("a.rb", "module A\n  class B\n    TOP = 1\n  end\nend\n", "TOP", "MOST",
                           "b/c.rb", "puts A::B::TOP\n", 1),
    "fixture": ("conftest.py", "@pytest.fixture\ndef db_session(): pass\n", "db_session", "db",
                "test_a.py", "def test_a(\n db_session):\n  pass\ndef test_b():\n  db_session = 1\n", 2),
    "dependency": ("package.json", '{"dependencies": {"validator": "1"}}', "validator", "checks",
                   "a.js", "import a from 'validator/lib/a'\n", 1),
    "script": ("package.json", '{"scripts": {"format": "x"}}', "format", "tidy",
               "ci.yml", "- run: npm run format:check\n- run: npm run format\n", 2),
    "emitted event": ("Ask.vue", "<script setup>\nemit('yesText')\n</script>\n", "yes", "ok",
                      "Dialog.vue", DIALOG.replace(":yes", "@yes"), 3),
    "event of an unlinked tag": ("A.vue", "<script setup>\nemit('row-picked')\n</script>\n", "picked", "chosen",
                                 "B.vue", '<template><X @row-picked="f" /></template>\n', 1),
    "XAML's handler": ("V.xaml.cs", "partial class V { void Save() {} }\n", "Save", "Store",
                       "V.xaml", '<Button Content="Save"\n Click="Save"/>\n', 2),
    "make's target": ("Makefile", "lint:\n\tx\n", "lint", "check", "ci.yml", "- run: make lint\n", 1),
    "prop": ("Ask.vue", PROPS, "yes", "ok", "Dialog.vue", DIALOG, 3),
    "lone attribute": ("types.ts", "export interface Props {\n showPinned?: boolean\n}\n", "showPinned", "pin",
                       "a.tsx", "export const A = () => <View\n  showPinned\n/>\n", 2),
}  # fmt: skip
# Name: the defining file and its text, what its parameters become; the user, its text, and what its call becomes.
SIGNATURES = {
    "Python": ("m.py", "def pay(a): pass\n", ("(a)", "(a, b)"), "a.py", "import m\nm.pay(\n1)\n", ("1", "1, 2")),
    "constructor": ("m.py", "class A:\n  def __init__(self, a, b): pass\n", (", b", ""),
                    "a.py", "import m\nm.A(1, 2)\n", (", 2", "")),
    "Go": ("m.go", "package p\nfunc Pay(a int) {}\n", ("a int", "a, b int"),
           "a.go", "package p\nfunc f() { Pay(1) }\n", ("1", "1, 2")),
    "TypeScript": ("m.ts", "export function pay(a: A) {}\n", ("a: A", "a: A, b: B"),
                   "a.ts", "import { pay } from './m'\npay(1)\n", ("1", "1, 2")),
    "Java": ("p/M.java", "package p;\nclass M { void pay(int a) {} }\n", ("int a", "int a, int b"),
             "p/A.java", "package p;\nclass A { void f(M m) { m.pay(1); } }\n", ("1", "1, 2")),
    "Rust": ("src/m.rs", "pub fn pay(a: u8) {}\n", ("a: u8", ""),
             "src/lib.rs", "mod m;\nfn f() { m::pay(1) }\n", ("1", "")),
}  # fmt: skip


class IndirectTest(RepoTest):
    def left_behind(self):
        return [(it["path"], it["line"]) for it in self.json("impact")["leftBehind"]]

    def half_then_whole(self, cases):
        """A case is (file, text, edit, user, text, edit, line)."""
        for name, (path, text, edit, user, use, mend, line) in cases.items():
            with self.subTest(name):
                self.commit({path: text, user: use})
                self.write({path: text.replace(*edit)})
                half = self.left_behind()
                self.write({user: use.replace(*mend)})
                whole = self.left_behind()
                self.git("rm", "-qf", path, user)
                self.assertEqual((half, whole), ([(user, line)], []))

    def test_renames(self):
        cases = {
            name: (path, text, (old, new), user, use, (old, new), line)
            for name, (path, text, old, new, user, use, line) in RENAMES.items()
        }
        store = ("store.ts", "export class Store {}\nexport default new Store()\n", ("default", "const it ="))
        cases["default export"] = (*store, "a.ts", "import it from './store'\n", ("it", "{ it }"), 1)
        self.half_then_whole(cases)

    def test_signatures(self):
        self.commit({"Cargo.toml": '[package]\nname = "shop"\n'})
        self.half_then_whole({name: (*case, 2) for name, case in SIGNATURES.items()})

    def test_signatures_that_break_no_call(self):
        base = (
            "class A:\n  def __init__(self, a, b): pass\nclass B(A):\n  def f(self): A.__init__(self, 1, 2)\n"
        )
        files = {"m.py": "def pay(a): pass\ndef ship(a): pass\n", "a.py": "import m\nm.pay(1)\nm.ship(1)\n"}
        self.commit({"base.py": base, **files})
        self.write(
            {
                "m.py": "def pay(a, b=1): pass\n@with_session\ndef ship(session, a): pass\n",
                "base.py": base.replace(", b", "").replace(", 2", ""),
            }
        )
        self.assertEqual(self.left_behind(), [])

    def perhaps(self, before, after):
        self.commit(before)
        self.write(after)
        return self.cli("impact", "--check").partition("perhaps still used:")[2]

    def test_an_override_without_a_mark_may_be_meant_to_stay(self):
        heir = "from a import A\nclass B(A):\n  def run(self): pass\nclass C:\n  def run(self): pass\n"
        page = self.perhaps(
            {"a.py": "class A:\n  def run(self): pass\n", "b.py": heir}, {"a.py": "class A: ...\n"}
        )
        self.assertRegex(page, "1 line:\n +b.py:3")

    def test_a_key_of_a_reply_that_a_client_has_as_a_field(self):
        reply = "def reply(job):\n  return {\n    'retry_after': job.wait,\n  }\n"
        files = {"api.py": reply, "web.js": "class Form { retry_after = 0 }\nshow(data.retry_after)\n"}
        self.assertIn("web.js:2", self.perhaps(files, {"api.py": reply.replace("retry_after", "wait_for")}))

    def test_a_class_whose_rule_is_on_one_line(self):
        files = {"a.css": ".price-tag { color: red }\n", "a.html": '<b class="price-tag"></b>\n'}
        self.assertIn("a.html:1", self.perhaps(files, {"a.css": ".price-label { color: red }\n"}))

    def test_a_function_of_which_only_the_prototype_is_left(self):
        body, user = "int go(void) { return 1; }\n", '#include "a.h"\nint f() { return go(); }\n'
        self.commit({"a.c": body, "a.h": "int go(void);\n", "b.c": user})
        self.write({"a.c": "\n"})
        self.assertEqual(self.left_behind(), [("b.c", 2)])
        self.write({"c.c": "/* moved */\nint other;\n" + body})
        self.assertEqual(self.left_behind(), [])

    def test_a_column_in_a_query(self):
        table = "CREATE TABLE users (\n  id int,\n  last_seen int\n);\n"
        files = {"schema.sql": table, "q.py": 'run("select last_seen from users")\n'}
        self.assertIn("q.py:1", self.perhaps(files, {"schema.sql": table.replace("last_seen", "seen")}))

    def test_a_flag(self):
        tool = "p.add_argument('-n', '--dry-run')\nprint(args.dry_run)\n"
        go = 'package p\nfunc f() {\n c.Flags().Int("tries", 1, "")\n viper.GetInt("tries")\n}\n'
        self.commit({"tool.py": tool, "main.go": go, "run.sh": "python tool.py --dry-run\n"})
        self.write({"tool.py": tool.replace("dry-run", "pretend"), "main.go": go.replace('tries",', 'n",')})
        self.assertEqual(self.left_behind(), [("main.go", 4), ("tool.py", 2)])
        self.write({"tool.py": tool.replace("dry-run'", "pretend', dest='dry_run'"), "main.go": go})
        self.assertIn("run.sh:1", self.cli("impact", "--check"))

    def test_a_script_that_commands_run(self):
        users = {
            "run.sh": "python3 tools/seed.py\n",
            "Makefile": "seed:\n\tpython3 tools/seed.py\n",
            "Dockerfile": "COPY tools/seed.py /app\n",
            "package.json": '{"scripts": {"seed": "python3 tools/seed.py --all"}}',
            "Procfile": "seed: python3 tools/seed.py\n",
        }
        self.commit({"tools/seed.py": "print(1)\n", **users})
        self.git("mv", "tools/seed.py", "tools/fill.py")
        self.assertEqual([path for path, _ in self.left_behind()], sorted(users))

    def test_what_a_whole_change_in_csharp_leaves_working(self):
        own = "public class A {\n const int Top = 1;\n public int Most;\n void GetParts() {}\n}\n"
        files = {
            "A/A.csproj": '<InternalsVisibleTo Include="A.Tests" />',
            "A/B.cs": "class B { void F() { Find().GetParts(); } }\n",
            "A.Tests/A.Tests.csproj": "<Project/>",
            "A.Tests/T.cs": "class T { int F(A a) { return a.Most + A.Top; } }\n",
        }
        self.commit({"A/A.cs": own, **files})
        self.write({"A/A.cs": "public class A {\n internal const int Top = 1;\n internal int Most;\n}\n"})
        self.assertEqual(self.left_behind(), [])

    def test_a_polyfill_and_a_header_in_another_case(self):
        own = "RUBY_ENGINE = 'ruby' unless defined? RUBY_ENGINE\nset('Content-Length')\n"
        self.commit({"a.rb": own, "b.rb": "puts RUBY_ENGINE, get('Content-Length')\n"})
        self.write({"a.rb": "set('content-length')\n"})
        self.assertEqual(self.left_behind(), [])

    def test_what_a_change_leaves_working(self):
        tag = 'export const A = () => <p className="space-y-4" />\n'
        files = {"pkg/__init__.py": "from .own import to_text\n", "pkg/own.py": "def to_text(): pass\n"}
        self.commit({"a.tsx": tag, "b.tsx": tag, "c.py": "from pkg import to_text\nto_text()\n", **files})
        self.write({"a.tsx": tag.replace("y-4", "x-9"), "pkg/own.py": "\n"})
        self.write({"pkg/__init__.py": "from library import to_text\n"})
        self.assertEqual(self.left_behind(), [])

    def test_a_mock_of_a_module_that_has_moved(self):
        mocks = "vi.mock('./hooks/user', () => ({}))\nvi.mock('other/user')\n"
        self.commit({"hooks/user.ts": "export const a = 1\n", "a.test.ts": mocks})
        self.git("mv", "hooks/user.ts", "hooks/user.tsx")
        self.assertEqual(self.left_behind(), [])
        self.git("mv", "hooks/user.tsx", "hooks/me.ts")
        self.assertEqual(self.left_behind(), [("a.test.ts", 1)])

    def test_a_mock_of_a_method_that_an_interface_has_too(self):
        mock = "package api\ntype MockStore struct{}\n"
        self.commit(
            {
                "mock.go": mock + "func (m *MockStore) DeleteClient() {}\n",
                "store.go": "package api\ntype Store interface {\n\tDeleteClient()\n}\n",
                "a_test.go": 'package api\nfunc f(m *MockStore) { m.On("DeleteClient") }\n',
            }
        )
        self.write({"mock.go": mock})
        self.assertIn("a_test.go:2", self.cli("impact", "--check"))

    def test_a_key_that_only_history_and_prose_quote(self):
        files = {
            "app/migrations/0001.py": "fields = ['low_stock']\n",
            "README.md": "Set `low_stock`.\n",
            "a.py": "# was 'low_stock'\n",
        }
        self.commit({"seed.json": '{"low_stock": 1}', **files})
        self.write({"seed.json": '{"reorder_at": 1}'})
        self.assertEqual(self.cli("impact", "--check").strip(), "Nothing that was removed is still used.")

    def test_a_field_whose_name_on_the_wire_stays(self):
        tagged = 'package p\ntype A struct {\n\tHomeURL string `json:"home_url"`\n\tSiteName string\n}\n'
        schema = "message B {\n  string site_name = 1;\n}\n"
        self.commit({"a.go": tagged, "b.proto": schema, "web.ts": "show(a.home_url, b.siteName)\n"})
        self.write({"a.go": tagged.replace("HomeURL", "Home").replace("SiteName", "Site")})
        self.assertEqual(self.cli("impact", "--check").strip(), "Nothing that was removed is still used.")
