"""Requests are callers of their routes, and so is deferred work of the code that does it."""

from tests.support import RepoTest

SERVER = """router = APIRouter(prefix='/api/orders')
@router.get('/{id}')
def show(id):
    return id
@router.get('/export')
def export(): ...
@router.delete('/{id}')
def drop(id): ...
"""
CLIENTS = {
    "web/a.js": "fetch(`/api/orders/${id}`)\nfetch('/api/orders/' + id, {\n  method: 'DELETE' })\n"
                "axios.get('/orders/export')\n// fetch('/api/orders/1')\nfetch('https://far.org/api/orders/1')\n",
    "web/paths.ts": "const base = '/api'\nexport const paths = {\n  one: (id) => `${base}/orders/${id}`,\n}\n",
    "web/b.ts": "import { paths } from './paths'\nhttp.delete<void>(paths.one(4))\n",
    "web/page.html": '<a href="/api/orders/export?as=csv">',
    "cli.go": 'package main\nfunc f() {\n\thttp.NewRequest("GET", fmt.Sprintf("%s/api/orders/%d", h, n), nil)\n}\n',
    "tests/test_api.py": "def test_it(client):\n    client.get(f'/api/orders/{42}')\n",
}  # fmt: skip


def sites(symbol):
    return {(it["path"], it["line"]): it["certainty"] for it in symbol["callers"]}


class ClientsTest(RepoTest):
    def setUp(self):
        super().setUp()
        self.write({"orders.py": SERVER, **CLIENTS})

    def test_a_path_finds_its_routes_and_their_clients(self):
        found = {it["name"]: sites(it) for it in self.json("gs", "/api/orders/42")["symbols"]}
        self.assertEqual(found, {
            "GET /api/orders/{id}": {("web/a.js", 1): "resolved", ("tests/test_api.py", 2): "resolved",
                                     ("cli.go", 3): "possible"},
            "DELETE /api/orders/{id}": {("web/a.js", 2): "resolved", ("web/b.ts", 2): "resolved",
                                        ("web/paths.ts", 3): "possible"},
        })  # fmt: skip

    def test_a_fixed_segment_beats_a_parameter_and_a_base_url_is_a_guess(self):
        [route] = self.json("gs", "GET /api/orders/export")["symbols"]
        self.assertEqual(route["handler"], {"path": "orders.py", "symbol": "export"})
        self.assertEqual(sites(route), {("web/page.html", 1): "resolved", ("web/a.js", 4): "possible"})

    def test_the_pages_of_a_prefix_a_handler_and_a_file(self):
        self.assertIn("DELETE /api/orders/{id} -> drop orders.py:7-8", self.cli("gs", "/api"))
        page = self.cli("gs", "show")
        self.assertIn("Serves GET /api/orders/{id}", page)
        self.assertIn("web/a.js:1 (via GET /api/orders/{id})", page)
        self.assertIn("GET /api/orders/export 5", self.cli("gs", "orders.py"))

    def test_a_page_is_visited_and_its_namesake_in_the_api_is_fetched(self):
        self.write({"ui/next.config.js": "", "ui/app/cats/page.tsx": "",
                    "ui/app/api/cats/route.ts": "export const GET = 1",
                    "ui/use.tsx": "get('/cats')\nrouter.push('/cats')\n"})  # fmt: skip
        self.assertEqual(sites(self.json("gs", "/cats")["symbols"][0]), {("ui/use.tsx", 2): "resolved"})
        self.assertEqual(sites(self.json("gs", "/api/cats")["symbols"][0]), {("ui/use.tsx", 1): "possible"})

    def left_by(self, old, new):
        self.commit()
        self.write({"orders.py": SERVER.replace(old, new)})
        return {(it["path"], it["line"]) for it in self.json("impact")["leftBehind"]}

    def test_a_changed_method_leaves_only_its_own_clients_behind(self):
        self.assertEqual(self.left_by("delete", "post"), {("web/a.js", 2), ("web/b.ts", 2)})

    def test_a_changed_prefix_leaves_all_of_them(self):
        self.assertEqual(len(self.left_by("/api/orders", "/api/purchases")), 6)

    def test_a_change_beside_the_handlers_names_their_clients_tests(self):
        self.left_by("router = ", "LIMIT = 3\nrouter = ")
        [test] = self.json("impact")["tests"]
        self.assertEqual(test, {"path": "tests/test_api.py", "reason": "asks for GET /api/orders/{id}"})

    def test_a_renamed_parameter_leaves_none_and_the_handlers_tests_are_named(self):
        self.assertEqual(self.left_by("get('/{id}')", "get('/{key}')"), set())
        self.assertEqual([it["path"] for it in self.json("impact")["tests"]], ["tests/test_api.py"])


class DeferredTest(RepoTest):
    def test_tasks_jobs_and_messages(self):
        self.write({
            "tasks.py": "@app.task(bind=True)\ndef mail(self):\n    pass\n",
            "other.py": "def mail(): ...\nmail.delay()\n",
            "view.py": "import tasks\ntasks.mail.delay(1)\nprint(tasks.mail.name)\n",
            "job.rb": "class MailJob\n  def perform(id)\n  end\nend\n",
            "user.rb": "MailJob.set(wait: 5).perform_later(1)\nMailJob.queue\n",
            "Add.cs": "record AddTodo(string Title);\nclass AddHandler {\n void Handle(AddTodo r) {\n }\n}\n",
            "Ends.cs": "class Ends {\n void A(ISender s, AddTodo command) {\n  s.Send(command);\n }\n"
                       ' void B(ISender s) {\n  s.Send(\n new AddTodo("x"));\n  s.Send(other);\n }\n}\n',
        })  # fmt: skip
        for name, expected in {
            "tasks.py:mail": [("view.py", 2, "delay of mail")],
            "MailJob.perform": [("user.rb", 1, "perform_later of MailJob")],
            "AddHandler.Handle": [("Ends.cs", 3, "Send of AddTodo"), ("Ends.cs", 6, "Send of AddTodo")],
        }.items():
            [symbol] = self.json("gs", name)["symbols"]
            self.assertEqual([(it["path"], it["line"], it["via"]) for it in symbol["callers"]], expected)
