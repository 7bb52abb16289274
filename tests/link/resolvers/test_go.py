from tests.link.support import LinkTest

SHOP = {
    "go.mod": "module example.com/shop\n",
    "go-tiles/tile.go": """
        package tiles
        type Saver interface {
            Save()
        }
        type Tile struct {
            Base
        }
        func New() (*Tile, error) { return nil, nil }
    """,
    "go-tiles/base.go": "package tiles\ntype Base struct{}\n",
    "go-tiles/save.go": "package tiles\nfunc (b *Base) Save() { flush() }\n",
    "go-tiles/flush_unix.go": "package tiles\nfunc flush() {}\n",
    "go-tiles/flush_windows.go": "package tiles\nfunc flush() {}\n",
    "main.go": """
        package main
        import (
            "os"
            "example.com/shop/go-tiles"
        )
        func run(saver tiles.Saver, file *os.File) {
            tile, _ := tiles.New()
            tile.Save()
            saver.Save()
            file.Save()
        }
    """,
}


class GoTest(LinkTest):
    def test_packages_embedding_and_methods_in_other_files(self):
        project = self.link(SHOP)
        self.assertEqual(project.imports("main.go"), {"go-tiles/tile.go": ""})
        self.assertEqual(
            project.calls("main.go"),
            ["7 go-tiles/tile.go:New", "8 go-tiles/save.go:Base.Save", "9 go-tiles/tile.go:Saver.Save"],
        )
        self.assertEqual(project.possible("main.go"), ["9 .Save"])
        self.assertEqual(project.imports("go-tiles/tile.go"), {"go-tiles/base.go": "same package"})

    def test_an_interface_that_embeds_a_librarys_may_still_be_ours(self):
        project = self.link({
            "a.go": """
                package a
                import "net/http"
                type Writer interface { http.Flusher }
                type Wrapper struct { http.Flusher }
                func Stream(w Writer, x Wrapper) {
                    w.Flush()
                    x.Flush()
                }
            """
        })  # fmt: skip
        self.assertEqual(project.links["a.go"].possible, {"Flush.go": [6, 0]})

    def test_each_platforms_variant_has_the_callers(self):
        project = self.link(SHOP)
        for platform in ("unix", "windows"):
            self.assertEqual(
                project.callers(f"go-tiles/flush_{platform}.go", "flush"), ["go-tiles/save.go:Base.Save"]
            )

    def test_workspaces_replacements_and_imports_for_effect(self):
        project = self.link({
            "go.work": "use ./a\nuse ./b\n",
            "a/go.mod": "module x.io/a\nreplace y.io/c => ../forks/c\n",
            "a/main.go": 'package main\nimport "x.io/b/text"\nimport _ "y.io/c"\nfunc f() { text.Wrap() }\n',
            "b/go.mod": "module x.io/b\n",
            "b/text/wrap.go": "package text\nfunc Wrap() {}\n",
            "forks/c/init.go": "package c\n",
            "forks/c/init_test.go": "package c\n",
        })  # fmt: skip
        self.assertEqual(project.imports("a/main.go"), {"b/text/wrap.go": "", "forks/c/init.go": ""})
        self.assertEqual(project.imports("go.work"), {"a/go.mod": "", "b/go.mod": ""})
