"""What a change takes from another language or layer: a template, a client, a parent module."""

from tests.navigate.gs.test_near_misses import STYLES
from tests.support import RepoTest

VIEWS = {
    "Django": ("views.py", "def new(r):\n    return render(r, 'shop/new.html', {'form': 1, 'all_tags': 2})\n",
               ", 'all_tags': 2", "templates/shop/new.html", "{{ form }}\n{% tags all_tags %}\n"),
    "Flask": ("views.py", "def new():\n    return render_template('new.html', form=1, all_tags=2)\n",
              ", all_tags=2", "templates/new.html", "all_tags {{ form.all_tags }}\n{{ all_tags|join }}\n"),
    "Express": ("app.js", "app.get('/', (q, res) => res.render('new', { form, allTags }))\n",
                ", allTags", "views/new.ejs", "<p>\n<%= allTags %>\n"),
    "Spring": ("A.java", 'class A { String f(Model m) {\n m.addAttribute("allTags", 1);\n return "shop/new"; } }\n',
               ' m.addAttribute("allTags", 1);\n', "templates/shop/new.html", '<p>\n<p th:text="${allTags}">\n'),
    "Laravel": ("A.php", "<?php\nfunction f() { return view('shop.new', ['form' => 1, 'allTags' => 2]); }\n",
                ", 'allTags' => 2", "views/shop/new.blade.php", "<p>\n{{ $allTags }}\n"),
}  # fmt: skip
ROUTES = """@app.get('/api/{rest:path}')
def proxy(rest): ...
@app.get('/api/files/{name}')
def show(name): ...
"""


class AcrossTest(RepoTest):
    def left_behind(self):
        return [(it["path"], it["line"]) for it in self.json("impact")["leftBehind"]]

    def mentions(self):
        data = self.json("impact")
        return sorted(
            {
                (at["path"], at["line"])
                for it in data["removedText"] + data["symbols"]
                for at in it["mentions"]
            }
        )

    def test_a_variable_that_a_view_no_longer_passes(self):
        for name, (view, text, passing, template, markup) in VIEWS.items():
            self.commit({f"{name}/{view}": text, f"{name}/{template}": markup})
            self.write({f"{name}/{view}": text.replace(passing, "")})
            with self.subTest(name):
                self.assertEqual(self.left_behind(), [(f"{name}/{template}", 2)])
            self.write({f"{name}/{template}": "\n"})

    def test_a_template_that_may_do_without_it_fails_no_check(self):
        view, text, passing, template, _ = VIEWS["Flask"]
        markup = "{% if all_tags %}\n{% include 'tags.html' %}\n{% include 'own.html' %}{% endif %}\n"
        parts = {"templates/tags.html": "{{ all_tags }}\n", "templates/other.html": "{{ all_tags }}\n"}
        self.commit({view: text, template: markup, "templates/own.html": "{% set all_tags = 1 %}", **parts})
        self.write({view: text.replace(passing, "")})
        self.assertEqual(self.left_behind(), [])
        self.assertEqual(self.mentions(), [(template, 1), ("templates/tags.html", 1)])

    def test_a_field_of_a_schema_under_its_other_spellings(self):
        self.commit(STYLES)
        self.write({"shop.proto": "message Order {\n}\n"})
        self.assertLessEqual({("main.go", 2), ("web.ts", 1)}, set(self.mentions()))

    def test_a_moved_route_whose_requests_fall_to_a_catch_all(self):
        self.commit(
            {
                "app.py": "app = FastAPI()\n" + ROUTES,
                "web.js": "fetch(`/api/files/${name}`)\nimport './api/files'\n",
                "proxy.yml": "rules:\n  - ^/api/files\n  - /old/api/files\n  - /api/files-2\n",
            }
        )
        self.assertEqual(self.json("gs", "/api/files")["symbols"], [])
        self.write({"app.py": "app = FastAPI()\n" + ROUTES.replace("files", "blobs")})
        self.assertEqual(self.left_behind(), [("web.js", 1)])
        self.assertEqual(self.mentions(), [("proxy.yml", 2), ("web.js", 1)])

    def test_a_catch_all_lists_only_the_requests_for_the_path(self):
        self.write(
            {"app.py": "app = FastAPI()\n" + ROUTES, "web.js": "fetch('/api/a/b')\nfetch('/api/c/d')\n"}
        )
        for path, lines in (("/api/c/d", [2]), ("/api/{rest...}", [1, 2])):
            [route] = self.json("gs", path)["symbols"]
            self.assertEqual([it["line"] for it in route["callers"]], lines)

    def test_a_page_whose_path_is_a_constant(self):
        links = {f"link{n}.js": "go('/explore')\n" for n in range(8)}
        self.commit({"paths.js": "export const PAGES = { all: '/explore' }\n", **links})
        self.write({"paths.js": "export const PAGES = { all: '/discover' }\n"})
        self.assertEqual(self.mentions(), [(path, 1) for path in links])

    def test_a_module_that_is_no_longer_declared(self):
        crate = {
            "Cargo.toml": '[package]\nname = "shop"\n',
            "src/lib.rs": "mod a;\nmod b;\nmod fees;\nfn f() { fees::late(); }\n",
            "src/fees.rs": "pub fn late() {}\nmod tests {\n    use crate::fees::late;\n}\n",
            "src/a.rs": "use crate::fees::late;\nuse other::fees;\nfn f() { fees::late(); }\n",
            "src/b.rs": "fn f() {\n    crate::fees::late();\n}\n",
        }
        self.commit(crate)
        self.write({"src/lib.rs": "mod a;\nmod b;\nfn f() { fees::late(); }\n"})
        self.assertEqual(self.left_behind(), [("src/a.rs", 1), ("src/b.rs", 2), ("src/lib.rs", 3)])
        self.write({"src/lib.rs": "mod a;\nmod b;\n", "src/a.rs": "", "src/b.rs": ""})
        self.assertEqual(self.left_behind(), [])

    def test_samples_and_helpers_are_no_tests_to_run(self):
        self.commit(
            {
                "src/fees.rs": "pub fn late() {}\n",
                "tests/samples/rust/fees.rs": "fn late() {}\n",
                "tests/it/main.rs": "mod fees;\n",
                "tests/it/fees.rs": "#[test]\nfn late() {}\n",
                "tax.go": "package shop\n",
                "test/test_tax.go": "package test\n",
            }
        )
        self.assertEqual(self.json("gs", "src/fees.rs")["tests"], ["tests/it/fees.rs"])
        self.assertEqual(self.json("gs", "tax.go")["tests"], [])
