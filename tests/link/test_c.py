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
