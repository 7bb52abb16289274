"""Functions that are handed on rather than called."""

from tests.link.support import LinkTest


class MentionTest(LinkTest):
    def test_python(self):
        project = self.link({
            "views.py": "def home(): pass\nlimit = 1\n",
            "urls.py": """
                import views
                from views import home, limit
                patterns = [path("", views.home), path("x", view=home), limit]
                class Job:
                    def start(self, home):
                        spawn(self.run, home)
                    def run(self): pass
            """,
        })  # fmt: skip
        self.assertEqual(
            project.calls("urls.py", True), ["3 views.py:home", "3 views.py:home", "6 urls.py:Job.run"]
        )
        self.assertEqual(project.calls("urls.py"), [])

    def test_javascript(self):
        project = self.link({
            "text.js": "export function tidy() {}\nexport const limit = 1\n",
            "page.jsx": """
                import { tidy, limit } from './text'
                function Page(names) {
                  const save = () => names.map(tidy, limit)
                  return <a onClick={save}></a>
                }
                function other(tidy) { return run(tidy) }
                export { Page, other }
                module.exports = Page
            """,
        })  # fmt: skip
        self.assertEqual(project.calls("page.jsx", True), ["3 text.js:tidy", "4 page.jsx:Page.save"])

    def test_go_where_a_function_can_also_take_type_arguments(self):
        project = self.link({
            "a.go": "package a\nfunc tidy() {}\nfunc Load[T any]() {}\nvar table []func()\n",
            "b.go": """
                package a
                type Server struct{}
                func (s *Server) serve() {
                    handle(tidy, s.serve, table)
                    Load[int]()
                    table[first]()
                }
            """,
        })  # fmt: skip
        self.assertEqual(project.calls("b.go", True), ["4 a.go:tidy", "4 b.go:Server.serve"])
        self.assertEqual(project.calls("b.go"), ["5 a.go:Load"])

    def test_a_python_fallback(self):
        project = self.link({
            "a.py": """
                def plain(): pass
                def run(given):
                    (given or plain)()
                    chosen = plain if given else None
                    later = given and plain
                    return plain and given
            """,
        })  # fmt: skip
        self.assertEqual(project.calls("a.py", True), ["3 a.py:plain", "4 a.py:plain", "5 a.py:plain"])

    def test_a_javascript_fallback(self):
        project = self.link({
            "a.ts": """
                function plain() {}
                function run(given, other = plain) {
                  (given || plain)('x')
                  const chosen = given ?? plain
                  const first = plain ?? given
                  const either = given ? plain : other
                  const later = given && plain
                  const cast = plain as Hook
                  use(() => plain)
                  return plain && given > plain
                }
            """,
        })  # fmt: skip
        self.assertEqual(project.calls("a.ts", True), [f"{line} a.ts:plain" for line in range(2, 10)])
