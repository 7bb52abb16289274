"""``gs NAME`` accounts for every line that has the name."""

import json
import random
import re

from coldstart.navigate.gs.command import GS
from tests.support import RepoTest

ORDERS = {
    "shop/order.py": "class Order:\n    def __init__(self):\n        self.retry_count = 0\n",
    "shop/cart.py": "class Cart:\n    total = 0\n",
    "app.py": """
        from shop.order import Order


        def run(order: Order):
            order.retry_count += 1
            retry_count = 2
            return order.retry_count


        def guess(thing):
            return thing.retry_count  # retry_count
        """,
    "page.html": "<p>{{ order.retry_count }}</p>\n",
    "client.js": "show(order.retry_count)\n",
    "retry_count_report.py": "pass\n",
}


def places(entries):
    return [(entry["path"], entry["line"]) for entry in entries]


def accounted(data):
    """Every line that an answer gives, with those of the definitions."""
    lines = set()
    for holder in [data, *data["symbols"]]:
        lines.update(
            site for key in ("callers", "uses", "mentions", "others") for site in places(holder.get(key, ()))
        )
    return lines | {(s["path"], line) for s in data["symbols"] for line in range(s["start"], s["end"] + 1)}


class NameTest(RepoTest):
    def test_a_setting_is_read_through_the_frameworks_object(self):
        view = "from django.conf import settings\nif settings.OPEN_SIGNUP:\n    pass\n"
        self.commit({"site/settings.py": "OPEN_SIGNUP = False\n", "views.py": view})
        self.assertEqual(places(self.json("gs", "OPEN_SIGNUP")["symbols"][0]["uses"]), [("views.py", 2)])
        self.write({"site/settings.py": "DEBUG = False\n"})
        self.assertEqual(places(self.json("impact")["leftBehind"]), [("views.py", 2)])

    def test_a_field_with_its_writes_reads_mentions_and_namesakes(self):
        self.commit(ORDERS)
        [field] = self.json("gs", "retry_count")["symbols"]
        self.assertEqual((field["name"], field["kind"]), ("Order.retry_count", "field"))
        self.assertEqual(
            [(use["line"], use["symbol"], use["certainty"], use["access"]) for use in field["uses"]],
            [
                (5, "run", "resolved", "write"),
                (7, "run", "resolved", "read"),
                (11, "guess", "possible", "read"),
            ],
        )
        self.assertEqual(places(field["mentions"]), [("client.js", 1), ("page.html", 1)])
        self.assertEqual(places(field["others"]), [("app.py", 6)])
        page = self.cli("gs", "retry_count")
        self.assertIn("(2 in 1 file, 1 write):\n  app.py:5 in run (write): order.retry_count += 1", page)
        self.assertIn("Others of this name, 1 line", page)
        self.assertNotIn("report", page)

    def test_a_type_in_a_signature_an_import_and_under_another_name(self):
        self.commit(ORDERS | {"far.py": "from shop.order import Order as Sale\n\nkinds = [Sale]\n"})
        [found] = self.json("gs", "Order")["symbols"]
        self.assertEqual(
            [(use["path"], use["line"], use["access"]) for use in found["uses"]],
            [("app.py", 1, "import"), ("app.py", 4, "type"), ("far.py", 1, "import"), ("far.py", 3, "type")],
        )

    def test_a_files_page_folds_fields_into_their_type(self):
        self.commit({"wide.py": "class Wide:\n" + "".join(f"    field_{n}: int\n" for n in range(300))})
        self.assertRegex(
            self.cli("gs", "wide.py"), r"Symbols \(1;.*\n  class Wide 1-301 \{field_0, .*, \+29\d more\}\n"
        )
        self.assertEqual(self.cli("gs", "wide.py", "--view", "symbols").count("field field_"), 300)

    def test_a_language_that_ignores_case_has_the_name_in_any(self):
        self.write({
            "a.py": "class Order: ...\n",
            "a.ps1": "function Get-Tile {}\n", "b.ps1": "get-tile\n", "b.txt": "get-tile\n",
            "a.sql": "CREATE TABLE Tiles (id int);\n", "b.sql": "SELECT * FROM TILES\nORDER BY RETRY_COUNT;\n",
        })  # fmt: skip
        self.assertEqual(accounted(self.json("gs", "Get-Tile")), {("a.ps1", 1), ("b.ps1", 1)})
        self.assertIn(("b.sql", 1), accounted(self.json("gs", "Tiles")))
        self.assertIn(("b.sql", 2), accounted(self.json("gs", "retry_count")))
        self.assertNotIn(("b.sql", 2), accounted(self.json("gs", "Order")))

    def test_what_a_librarys_object_holds_may_be_ours(self):
        self.write({
            "user.py": "class User:\n    def send_digest(self): ...\n    def join(self): ...\n",
            "view.py": "import os\nfrom web import View\nclass V(View):\n    def get(self):\n"
                       "        self.request.user.send_digest()\n        os.path.join()\n",
            "a.ts": "export interface Bill { sum: number }\n",
            "b.ts": "import { Bill } from './a'\nimport { Ref } from 'vue'\nconst f = (r: Ref<Bill>) => r.value.sum\n",
        })  # fmt: skip
        for name, key, site in (
            ("send_digest", "callers", ("view.py", 5)),
            ("Bill.sum", "uses", ("b.ts", 3)),
            ("User.join", "others", ("view.py", 6)),
        ):
            self.assertEqual(places(self.json("gs", name)["symbols"][0][key]), [site])

    def test_what_nothing_defines(self):
        self.commit(
            {
                "job.py": "import os, json\nn = os.environ['QUEUE_DEPTH']\njson.dumps(n)\nfail('No such card!')\n",
                "pay.js": "t('errors.card_declined')\nfetch('/api/orders/7')\nfetch('/api/ordersheet')\n",
                "en.json": '{\n  "errors": {\n    "card_declined": "No"\n  },\n  "hints": {"card_declined": 1}\n}\n',
                "api/orders/queue_depth.txt": "\n",
            }
        )
        for text, key, lines in (
            ("QUEUE_DEPTH", "mentions", [("job.py", 2)]),
            ("json.dumps", "callers", [("job.py", 3)]),
            ("No such card!", "mentions", [("job.py", 4)]),
            ("errors.card_declined", "mentions", [("en.json", 3), ("pay.js", 1)]),
            ("/api/orders", "mentions", [("pay.js", 2)]),
        ):
            with self.subTest(text):
                data = self.json("gs", text)
                self.assertEqual((data["symbols"], places(data[key])), ([], lines))
                self.assertIn("{}:{}".format(*lines[-1]), self.cli("gs", text))
        done = self.run_cli("gs", "queue_dept", "--json")
        self.assertEqual((done.returncode, json.loads(done.stdout)["mentions"]), (2, []))

    def test_the_text_as_it_is_spelled_comes_before_a_symbol_in_another_style(self):
        self.commit({"job.py": "import os\nqueue_depth = os.environ['QUEUE_DEPTH']\n"})
        self.assertIn("Named like it: queue_depth job.py:2", self.cli("gs", "QUEUE_DEPTH"))
        self.assertEqual(self.json("gs", "queueDepth")["symbols"][0]["name"], "queue_depth")

    def test_a_key_of_several_files_is_one_answer(self):
        self.commit(
            {"en.yml": "a:\n  too_late: x\n", "fr.yml": "a:\n  too_late: y\n", "v.rb": "t('a.too_late')\n"}
        )
        self.assertIn("v.rb:1", self.cli("gs", "a.too_late"))

    def test_namesakes_each_get_their_lines(self):
        self.commit(ORDERS | {"job.py": "class Job:\n    retry_count = 3\n\n\nJob.retry_count\n"})
        done = self.run_cli("gs", "retry_count")
        self.assertEqual(done.returncode, 2)
        self.assertIn(
            "job.py:2 field Job.retry_count (1 resolved line)\n    job.py:5: Job.retry_count", done.stdout
        )
        self.assertIn("Uses, possible (2 in 2 files):\n  app.py:11", done.stdout)
        self.assertIn("Job.retry_count job.py:2", self.cli("gs", "Order.retry_count"))
        self.assertEqual(self.json("gs", "retry_count", "--path", "job.py")["path"], "job.py")

    def test_a_name_that_is_also_a_folder(self):
        self.commit(ORDERS)
        self.assertIn("gs --symbol shop", self.cli("gs", "shop"))
        self.assertEqual(places(self.json("gs", "--symbol", "shop")["uses"]), [("app.py", 1)])

    def test_a_hot_name_fits_a_page_and_every_path_is_whole(self):
        user = "from limits import LIMIT\n" + "print(LIMIT)\n" * 9
        deep = "src/main/python/org/example/platform/services"
        files = {f"{top}/part{n % 3}/user{n}.py": user for n in range(40) for top in (deep, "a_tests")}
        self.commit(files | {"limits.py": "LIMIT = 1\n"})
        page = self.cli("gs", "LIMIT")
        self.assertLess(len(page.encode()), 5200)
        self.assertRegex(page, r"\+\d+ more \(--max 800, or --path DIR\): src/main/.* a_tests/part0/ 140")
        self.assertNotIn("a_tests/part0/user0.py", page)
        for text in (page, self.cli("gs", "limits.py")):
            self.assertLessEqual(set(re.findall(r"[\w./]+\.py", text)), {*files, "limits.py"})
        self.assertEqual(len(self.json("gs", "LIMIT")["symbols"][0]["uses"]), 800)
        self.assertEqual(self.cli("gs", "LIMIT", "--max", "800").count("print(LIMIT)"), 720)
        narrowed = self.json("gs", "LIMIT", "--path", "a_tests/part1")["symbols"][0]["uses"]
        self.assertEqual({use["path"].rpartition("/")[0] for use in narrowed}, {"a_tests/part1"})

    def test_a_text_is_one_line(self):
        self.commit(ORDERS)
        self.assertIn("one line", self.run_cli("gs", "two\nlines").stderr)

    def test_no_line_of_git_grep_is_unaccounted_for(self):
        rng = random.Random(15)
        names = [
            "total",
            "id",
            "x",
            "dryRun",
            "A1B",
            "MAX_SIZE",
            "face",
            "Order",
            "parse_HTTPHeader",
            "v2",
            "_",
            "größe",
        ]
        frames = [
            "def {0}({1}): return {2}.{0}",
            "class {0}:\n  {1} = {2}",
            "{0} = {1}.{2}({0})",
            "# {0} {1}",
            "'{0}-{1}'",
            "int {0}(int {1}) {{ return {2}->{0}; }}",
            "class {0} {{ {1} {2}; }}",
            "{0}: {1}",
            '"""{0}',
            "/* {0}",
            "}}",
            "`${{{0}}}`",
            "import {0} from './{1}'",
            "“{0}”、{1}在{2}",
            "dead-beef-{0}-00ff",
            "sha512-" + "Q" * 30 + "/{0}+Q",
            "a-b-c-d-e-f-g-h-i-j-k-l-m-n-o-p-q-{0}",
            "Long" * 40 + "-{0}",
            "func ({0} {1}) {2}() {{}}",
            "<a b={0}>{1}</a>",
        ]
        endings = "py js ts java go rs c rb php kt cs lua yml json html md vue sql ipynb txt".split()  # noqa: SIM905

        def text():
            return "".join(rng.choice(frames).format(*rng.choices(names, k=3)) + "\n" for _ in range(8))

        self.commit({f"f{n}.{ending}": text().encode() for ending in endings for n in range(2)})
        options = {
            "root": str(self.root),
            "cache_dir": str(self.scratch / "cache"),
            "quiet": True,
            "json": True,
        }
        for name in names:
            hits = [line.split(":")[:2] for line in self.git("grep", "-nwF", name).splitlines()]
            missed = {(path, int(line)) for path, line in hits} - accounted(
                GS.call(file=name, **options).data
            )
            self.assertEqual(missed, set(), name)


class AbsenceTest(RepoTest):
    def test_a_file_over_a_megabyte_is_read(self):
        filler = "# " + "filler " * 20 + "\n"
        big = "from ledger import settle_batch\n" + filler * 9000 + "settle_batch()  # zanzibar\n"
        self.commit({"ledger.py": "def settle_batch():\n    pass\n", "big.py": big})
        self.assertEqual(places(self.json("gs", "settle_batch")["symbols"][0]["callers"]), [("big.py", 9002)])
        self.assertIn("big.py:1", self.cli("gs", "ledger.py"))
        self.assertIn("only in files over 1 MB", self.cli("find", "zanzibar"))
        self.assertEqual(self.json("find", "zanzibar")["absent"], [])

    def assert_unread(self, path, reason, term="zanzibar"):
        done = self.run_cli("gs", term)
        self.assertEqual(done.returncode, 2)
        for page in (done.stderr, self.cli("find", term)):
            self.assertRegex(page, f"Not searched: {path}.*{reason}")
            self.assertNotIn("No indexed file contains", page)
        for data in (json.loads(self.run_cli("gs", term, "--json").stdout), self.json("find", term)):
            self.assertEqual([entry["path"].rstrip("/") for entry in data["unread"]], [path])

    def test_a_nested_clone(self):
        self.commit({"a.py": "def lone():\n    pass\n"})
        self.write({"inner/b.py": "zanzibar = lone()\n"})
        self.git("init", "-q", "inner")
        self.assert_unread("inner", "--root")
        self.assertRegex(self.cli("gs", "lone"), r"No callers in what was searched.\nNot searched: inner")
        self.assertIn("Not searched: inner", self.cli("gs", "a.py"))

    def test_a_sparse_checkout(self):
        self.commit({"web/a.py": "pass\n", "api/b.py": "zanzibar = 1\n"})
        self.git("sparse-checkout", "set", "web")
        self.assert_unread("api", "sparse")

    def test_a_scope_left_by_index(self):
        self.commit({"web/a.py": "pass\n", "api/b.py": "zanzibar = 1\n"})
        self.cli("index", "--exclude", "api")
        self.assert_unread("api", "--exclude")

    def test_an_undecodable_file_until_its_encoding_is_declared(self):
        self.commit({"stock.py": "def check():\n    raise Error('库存不足')\n".encode("gbk")})
        self.assert_unread("stock.py", "working-tree-encoding", "库存不足")
        self.assertEqual(self.json("gs", "check")["unread"], [])
        self.write({".gitattributes": "stock.py working-tree-encoding=GBK\n"})
        self.assertEqual(self.ranked("库存不足"), ["stock.py"])
        self.assertEqual(places(self.json("gs", "库存不足")["mentions"]), [("stock.py", 2)])

    def test_an_unparsed_file_claims_nothing_of_its_imports(self):
        self.commit({"a.cob": "COPY b.\n", "site.css": "a {}\n", "Makefile": "all: site.css\n"})
        self.assertNotIn("none", self.cli("gs", "a.cob"))
        self.assertIn("Makefile:1: all: site.css", self.cli("gs", "site.css"))
