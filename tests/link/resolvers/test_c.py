from tests.link.support import LinkTest


class IncludesTest(LinkTest):
    def test_an_include_means_the_nearest_root(self):
        project = self.link(
            {
                "drivers/net/card.c": """
                    #include "card.h"
                    #include "../common.h"
                    #include <linux/list.h>
                    #include <asm/io.h>
                    #include <string.h>
                    #include "vendor.h"
                """,
                "drivers/net/card.h": "",
                "drivers/common.h": "",
                "drivers/string.h": "",
                "include/linux/list.h": "",
                "tools/include/linux/list.h": "",
                "tools/perf/top.c": "#include <linux/list.h>\n",
                "arch/arm/include/asm/io.h": "",
                "arch/x86/include/asm/io.h": "",
                "arch/x86/kernel/boot.c": "#include <asm/io.h>\n",
                "third_party/lib/vendor.h": "",
            }
        )
        self.assertEqual(
            list(project.imports("drivers/net/card.c")),
            ["drivers/net/card.h", "drivers/common.h", "include/linux/list.h", "third_party/lib/vendor.h"],
        )
        self.assertEqual(list(project.imports("tools/perf/top.c")), ["tools/include/linux/list.h"])
        self.assertEqual(list(project.imports("arch/x86/kernel/boot.c")), ["arch/x86/include/asm/io.h"])
        self.assertEqual(project.imports("drivers/net/card.h"), {"drivers/net/card.c": "header and source"})


class FunctionsTest(LinkTest):
    def test_a_call_reaches_the_prototype_and_each_platforms_definition(self):
        project = self.link(
            {
                "include/all.h": '#include "clock.h"\n',
                "include/clock.h": "int now(void);\n",
                "src/unix.c": '#include "clock.h"\nint now(void) { return now(); }\n',
                "src/win.c": '#include "clock.h"\nint now(void) { return 0; }\n',
                "src/main.c": '#include "all.h"\nint main(void) { return now(); }\n',
                "tools/clock2.h": "int now(void);\n",
                "tools/own.c": "static int now(void) { return 0; }\nint main(void) { return now(); }\n",
            }
        )
        self.assertEqual(
            project.calls("src/main.c"), ["2 include/clock.h:now", "2 src/unix.c:now", "2 src/win.c:now"]
        )
        self.assertEqual(
            project.imports("src/main.c"), {"include/all.h": "", "include/clock.h": "included indirectly"}
        )
        self.assertEqual(project.calls("src/unix.c"), ["2 include/clock.h:now", "2 src/unix.c:now"])
        self.assertEqual(project.calls("tools/own.c"), ["2 tools/own.c:now"])

    def test_a_copy_of_a_header_in_another_root_is_not_what_a_header_includes(self):
        project = self.link(
            {
                "drivers/card.c": "#include <linux/pci.h>\nvoid probe(void) { warn(); lock(); }\n",
                "include/linux/pci.h": "#include <linux/kernel.h>\n",
                "include/linux/kernel.h": "",
                "include/linux/printk.h": "#define warn() 0\n",
                "include/linux/lock.h": "#define lock() 0\n",
                "include/linux/lock_rt.h": "#define lock() 1\n",
                "tools/linux/kernel.h": "#define warn() 0\n",
            }
        )
        self.assertEqual(
            project.calls("drivers/card.c"),
            [
                "2 include/linux/lock.h:lock",
                "2 include/linux/lock_rt.h:lock",
                "2 include/linux/printk.h:warn",
            ],
        )

    def test_what_includes_cannot_settle_is_only_possible(self):
        project = self.link(
            {
                "a/main.c": "int setup(void);\nint main(void) { setup(); close(1); }\n",
                "b/one.c": "int setup(void) {}\n",
                "b/two.c": "int setup(void) {}\n",
                "b/shim.h": "static int close(int fd) {}\n",
            }
        )
        self.assertEqual(project.calls("a/main.c"), ["2 a/main.c:setup"])
        self.assertEqual(project.possible("a/main.c"), ["2 close", "2 setup"])


CLASSES = {
    "db/entry.h": """
        namespace db {
        class Base { public: virtual void close(); };
        class Entry : public Base {
         public:
          Entry(int size);
          void flush();
          Entry* next();
         private:
          struct Rep;
          Rep* rep_;
        };
        }
    """,
    "db/entry.cc": """
        #include "db/entry.h"
        namespace db {
        struct Entry::Rep { void sync() {} };
        Entry::Entry(int size) {}
        void Entry::flush() { rep_->sync(); close(); }
        }
    """,
    "log/entry.h": "namespace log {\nclass Entry { public: void flush(); };\n}\n",
    "app.cc": """
        #include "db/entry.h"
        #include "log/entry.h"
        void save(db::Entry* entry, log::Entry& line, std::ostream& out) {
          entry->next()->flush();
          line.flush();
          out.flush();
          db::Entry made(1);
          entry[1].next();
        }
    """,
}


class ClassesTest(LinkTest):
    def test_a_member_call_reaches_the_class_in_another_file(self):
        project = self.link(CLASSES)
        self.assertEqual(
            project.calls("app.cc"),
            [
                "4 db/entry.cc:Entry.flush",
                "4 db/entry.h:Entry.flush",
                "4 db/entry.h:Entry.next",
                "5 log/entry.h:Entry.flush",
                "7 db/entry.cc:Entry.Entry",
                "7 db/entry.h:Entry",
                "8 db/entry.h:Entry.next",
            ],
        )
        self.assertEqual(project.possible("app.cc"), [])

    def test_a_member_defined_outside_its_class_sees_the_class(self):
        project = self.link(CLASSES)
        self.assertEqual(
            project.calls("db/entry.cc"), ["5 db/entry.cc:Entry.Rep.sync", "5 db/entry.h:Base.close"]
        )


class CallbacksTest(LinkTest):
    def test_a_function_that_is_handed_on_is_named_but_a_local_namesake_is_not(self):
        project = self.link(
            {
                "kiln.h": "void on_heat(int);\nint tile_count(void);\nint row_count(void);\n",
                "kiln.c": """
                    #include "kiln.h"
                    static int order(void *a) { return 0; }
                    static struct step steps[] = { { "heat", on_heat }, { .run = order } };
                    void start(struct kiln *kiln, int row_count) {
                        int first, tile_count;
                        sort(kiln, tile_count, row_count, order);
                        kiln->done = &on_heat;
                        if (kiln->done == on_heat) return;
                    }
                    at_boot(start);
                """,
            }
        )
        self.assertEqual(
            project.calls("kiln.c", mentions=True),
            ["3 kiln.c:order", "3 kiln.h:on_heat", "6 kiln.c:order", "7 kiln.h:on_heat", "10 kiln.c:start"],
        )
        self.assertEqual(project.calls("kiln.c"), [])


class SpellingsTest(LinkTest):
    def test_calls_and_constructions_without_a_plain_parenthesis(self):
        project = self.link(
            {
                "a.cc": """
                    struct Tile { void save(); };
                    struct Slab : Tile { Slab(); };
                    template <class T> void hook(int);
                    Slab::Slab() : Tile(), size_(1) {}
                    Tile make() {
                        hook<void(int)>(1);
                        hook<std::function<int(Tile)>>(2);
                        auto *one = new Tile;
                        std::thread worker(&Tile::save, one);
                        auto [make, rest] = split(); make();
                        return Tile{};
                    }
                    #define KEEP() save()
                """
            }
        )
        self.assertEqual(
            project.calls("a.cc"),
            ["4 a.cc:Tile", "6 a.cc:hook", "7 a.cc:hook", "8 a.cc:Tile", "11 a.cc:Tile"],
        )
        self.assertEqual(project.calls("a.cc", mentions=True), ["9 a.cc:Tile.save"])
        self.assertIn("13 .save", project.possible("a.cc"))

    def test_definitions_in_an_inline_header_or_under_their_full_name_share_the_callers(self):
        project = self.link(
            {
                "tile.h": "namespace shop {\nclass Tile { void save(); void trim(); };\nvoid fire();\n}\n",
                "tile-inl.h": '#include "tile.h"\nnamespace shop {\ninline void fire() {}\n}\n',
                "tile.cc": '#include "tile.h"\nvoid shop::Tile::save() { trim(); }\n',
                "main.cc": '#include "tile.h"\nvoid run(shop::Tile &tile) { tile.save(); shop::fire(); }\n',
            }
        )
        self.assertEqual(project.callers("tile.cc", "shop.Tile.save"), ["main.cc:run"])
        self.assertEqual(project.callers("tile-inl.h", "fire"), ["main.cc:run"])
        self.assertEqual(project.callers("tile.h", "Tile.trim"), ["tile.cc:shop.Tile.save"])

    def test_what_a_pair_or_an_iterator_holds_may_be_ours(self):
        project = self.link(
            {
                "a.cc": """
                    struct Tile { void save(); };
                    void run(std::pair<Tile *, int> both, std::vector<Tile>::iterator next) {
                        both.first->save();
                        next->save();
                    }
                """
            }
        )
        self.assertEqual(project.possible("a.cc"), ["3 .save", "4 .save"])

    def test_a_platform_that_does_not_include_the_header_is_possibly_called(self):
        project = self.link(
            {
                "os.h": "int os_name(void);\n",
                "os-linux.c": '#include "os.h"\nint os_name(void) { return 1; }\n',
                "os-bsd.c": "int os_name(void);\nint os_name(void) { return 2; }\n",
                "main.c": '#include "os.h"\nint main(void) { return os_name(); }\n',
            }
        )
        self.assertEqual(project.calls("main.c"), ["2 os-linux.c:os_name", "2 os.h:os_name"])
        self.assertEqual(project.possible("main.c"), ["2 os_name"])

    def test_a_variable_with_arguments_is_no_prototype(self):
        text = "Tile one(&kiln);\nstatic Tile two(build(1));\nTile three(kSize);\nTile make(Size);\n"
        symbols = self.link({"a.cc": text}).source.outline("a.cc").symbols
        self.assertEqual([symbol.kind for symbol in symbols], ["variable"] * 3 + ["function"])
