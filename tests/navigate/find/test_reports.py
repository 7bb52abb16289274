import json

from tests.support import RepoTest

SHOP = {
    "shop/api.py": """
        from shop.pricing import work_out


        def checkout(basket):
            return work_out(basket)


        def status():
            return "open"
        """,
    "shop/pricing.py": """
        from shop.maths import nearest


        def describe(basket):
            return str(basket)


        def work_out(basket):
            return nearest(basket.sum)
        """,
    "shop/maths.py": "def nearest(amount):\n    return round(amount)\n",
    "shop/stock.py": """
        def count(item):
            return item.left


        def reserve(item, wanted):
            raise ValueError("only %d of %s are left on the shelf" % (item.left, item))
        """,
    "shop/coupons.py": """
        def list_all():
            return []


        def redeem(coupon, basket):
            # a coupon gives its discount once
            basket.discount += coupon.discount
        """,
    "shop/settings.py": "DEBUG = False\n",
    "shop/mail.py": "def send(letter):\n    return letter\n",
}


class ReportTest(RepoTest):
    def setUp(self):
        super().setUp()
        self.commit(SHOP)

    def answer(self, report):
        data = self.json("find", "-", stdin=report)
        return [row["path"] for row in data["ranked"]], [row["name"] for row in data["symbols"]]

    def test_a_mention_is_no_pin_and_the_function_leads_its_file(self):
        report = (
            "Coupon discount is given twice\nI redeem a coupon, with nothing special in shop/settings.py.\n"
        )
        lines = self.cli("find", "-", stdin=report).split("\n")
        self.assertEqual((lines[0].split()[0], lines[1]), ("shop/coupons.py", "  Symbols: redeem 5-7"))
        best = self.json("find", report)["symbols"][0]
        self.assertGreater(best.pop("score"), 0)
        self.assertEqual(best, {"path": "shop/coupons.py", "name": "redeem", "start": 5, "end": 7})

    def test_the_title_outweighs_the_body(self):
        self.write({"a.py": "def run():\n    return walrus\n", "b.py": "def run():\n    return badger\n"})
        for title, body, path in (("walrus", "badger", "a.py"), ("badger", "walrus", "b.py")):
            report = f"The {title} is late\nIt was so when we last saw the {body} there."
            self.assertEqual(self.answer(report)[0][0], path)

    def test_the_deepest_of_our_own_frames_is_first(self):
        report = """It crashes
            Traceback (most recent call last):
              File "/srv/app/shop/api.py", line 5, in checkout
              File "/srv/app/shop/pricing.py", line 90, in work_out
              File "/usr/lib/python3/site-packages/post/mail.py", line 2, in deliver
            KeyError: 3"""
        paths, names = self.answer(report)
        self.assertEqual((paths[0], names[0]), ("shop/pricing.py", "work_out"))
        self.assertIn("shop/pricing.py deepest frame", self.cli("find", report))

    def test_colour_codes_change_nothing(self):
        for query in (
            'It crashes\nTraceback (most recent call last):\n  File <"/srv/shop/pricing.py">, line <9>, in <work_out>',
            "<coupon> <discount>",
        ):
            with self.subTest(query):
                coloured = query.replace("<", "\x1b[1;35m").replace(">", "\x1b[0m\x1b[K")
                plain = query.replace("<", "").replace(">", "")
                self.assertEqual(self.cli("find", "-", stdin=coloured), self.cli("find", plain))

    def test_a_message_is_found_in_a_format_string(self):
        self.write({"shop/shelf.py": "def shelf(left):\n    return left  # only the shelf\n"})
        paths, names = self.answer(
            "Cannot buy\nI see this:\nValueError: only 3 of Teapot are left on the shelf"
        )
        self.assertEqual((paths[0], names[0]), ("shop/stock.py", "reserve"))

    def test_a_quoted_phrase_that_occurs_verbatim_is_first(self):
        self.write({"shop/left_shelf.py": "def shelf_left(shelf, left):\n    return shelf.left\n"})
        self.assertEqual(self.ranked("left", "shelf")[0], "shop/left_shelf.py")
        for query in (
            '"left on the shelf"',
            "left on the shelf",
            'Odd wording\nWhy does it say "left on the shelf"?',
        ):
            with self.subTest(query):
                self.assertEqual(self.ranked(query)[0], "shop/stock.py")

    def test_a_message_that_the_source_wraps_is_first(self):
        wrapped = (
            'def f():\n    raise Bad("The basket total must be settled "\n "before a refund is issued.")\n'
        )
        self.write({"shop/z.py": wrapped})
        for number in range(6):
            self.write({f"shop/refund_total{number}.py": "def refund_issued(basket):\n    basket.settled\n"})
        message = "The basket total must be settled before a refund is issued."
        for query in (message, f'No refund\nAll that I get is "{message}"'):
            with self.subTest(query):
                self.assertEqual(self.ranked(query)[0], "shop/z.py")

    def test_the_calls_lead_from_a_public_function_to_the_work(self):
        report = "`checkout()` is a cent off\nWe call it and are charged one cent too much."
        paths, names = self.answer(report)
        self.assertEqual(paths, ["shop/api.py", "shop/pricing.py", "shop/maths.py"])
        self.assertEqual(names, ["checkout", "work_out", "nearest"])
        self.assertIn("shop/pricing.py reached from checkout", self.cli("find", report))

    def test_a_test_with_the_reported_words_leads_to_its_code(self):
        test = "from shop.mail import send\n\n\ndef test_umlaut_in_greeting():\n    assert send('ü')\n"
        self.write({"tests/test_letters.py": test})
        self.assertEqual(
            self.answer("Umlaut is garbled\nThe greeting has a broken umlaut.")[0], ["shop/mail.py"]
        )

    def test_a_commit_that_reads_like_the_report_leads_to_its_files(self):
        self.commit({"shop/mail.py": "def send(letter):\n    return [letter]\n"}, "Fix a garbled umlaut")
        self.assertEqual(
            self.answer("Umlaut is garbled\nThe greeting has a broken umlaut.")[0], ["shop/mail.py"]
        )

    def test_a_long_report_is_reduced_and_its_end_still_counts(self):
        report = "Trouble\n" + "".join(f"line{n} of some log\n" for n in range(9000)) + "in `work_out`"
        self.assertEqual(self.answer(report)[1][0], "work_out")
        done = self.run_cli("find", "-", stdin=report * 2)
        self.assertEqual(done.returncode, 1)
        self.assertIn("over 200,000 characters", done.stderr)

    def test_empty_input_is_refused(self):
        self.assertIn("find needs words", self.run_cli("find", "-").stderr)

    def test_the_mcp_tool_takes_a_report_and_never_reads_its_own_input(self):
        queries = ["-", "Coupon discount is given twice\nI redeem a coupon and it counts double."]
        calls = [
            {
                "jsonrpc": "2.0",
                "id": n,
                "method": "tools/call",
                "params": {"name": "find", "arguments": {"query": q}},
            }
            for n, q in enumerate(queries)
        ]
        printed = self.cli("mcp", stdin="".join(json.dumps(call) + "\n" for call in calls))
        texts = [json.loads(line)["result"]["content"][0]["text"] for line in printed.splitlines()]
        self.assertIn("find needs words", texts[0])
        self.assertIn("Symbols: redeem 5-7", texts[1])


class ExactTest(RepoTest):
    def test_a_product_file_with_a_name_like_a_test_is_ranked(self):
        self.write({"lib/test_functions.bash": "setup_suite() {\n  :\n}\n"})
        self.write({"lib/test_suite.py": "def test_it():\n    setup_suite()\n"})
        self.assertEqual(self.ranked("setup_suite"), ["lib/test_functions.bash"])

    def test_a_file_among_tests_that_the_product_imports_is_ranked(self):
        self.write({"shop/test/client.py": "cookies = []\n", "shop/run.py": "import shop.test.client\n"})
        self.assertEqual(self.ranked("cookies"), ["shop/test/client.py"])

    def test_a_test_is_shown_only_if_it_alone_defines_the_name(self):
        self.write({"tests/helpers.py": "def fake_clock():\n    pass\n", "clock.py": "fake = 1\n"})
        self.assertEqual(self.ranked("fake_clock"), ["tests/helpers.py"])
        self.write({"clock.py": "def fake_clock():\n    pass\n"})
        self.assertEqual(self.ranked("fake_clock"), ["clock.py"])

    def test_a_name_or_path_is_a_pin_only_as_the_whole_query(self):
        self.write({"tiles.py": "class Tile:\n    def load(self): ...\n    def save(self): ...\n"})
        self.write({"tile_save.py": "def save_tile(tile):\n    tile.save()\n"})
        data = self.json("find", "Tile.save")
        self.assertEqual((data["ranked"][0]["path"], data["symbols"][0]["name"]), ("tiles.py", "Tile.save"))
        self.assertEqual(self.cli("find", "Tile.save").split("\n")[-2], "Every use: coldstart gs Tile.save")

    def test_a_function_with_only_a_part_of_the_name_is_not_offered(self):
        self.write({"store.py": "def create():\n    pass\n\n\ndef load(rows):\n    rows.get_or_create()\n"})
        self.assertEqual([row["name"] for row in self.json("find", "get_or_create")["symbols"]], ["load"])

    def test_one_definition_lifts_a_large_file(self):
        filler = "".join(
            f"class Model{n}:\n    def field{n}(self):\n        return {n}\n" for n in range(900)
        )
        self.write({"models.py": filler + "class SavedSearch:\n    owner = None\n"})
        self.write({f"view{n}.py": "def show():\n    return saved, search, owner\n" for n in range(8)})
        data = self.json("find", "saved", "search", "owner")
        self.assertEqual(
            (data["ranked"][0]["path"], data["symbols"][0]["name"]), ("models.py", "SavedSearch")
        )

    def test_most_of_the_terms_are_not_enough_far_behind_a_full_match(self):
        self.write({"retry/upload_backoff.py": "def retry_upload_backoff():\n    pass\n"})
        self.write({"a/b/c/misc.py": "# upload\n" + "x = y\n" * 3000 + "# retry\n"})
        self.write({f"other{n}.py": "def run():\n    pass\n" for n in range(20)})
        self.assertIn("a/b/c/misc.py", self.ranked("retry", "upload", "backoff"))
        self.assertNotIn("misc.py", self.cli("find", "retry", "upload", "backoff"))

    def test_weak_matches_are_dropped_beside_a_full_one(self):
        self.write({"retry.py": "def retry_upload(backoff):\n    return backoff\n"})
        self.write({f"other{n}.py": "def run():\n    return upload\n" for n in range(5)})
        page = self.cli("find", "retry", "upload", "backoff")
        self.assertNotIn("other", page)
        self.assertIn("+5 more files with a term (--max N).", page)
        self.assertIn("other4.py", self.cli("find", "retry", "upload", "backoff", "--max", "6"))
