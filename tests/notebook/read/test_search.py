"""``kb search`` and ``kb lookup``."""

from coldstart.notebook.read.search import search
from coldstart.notebook.store import layout, limits
from coldstart.system.errors import Refusal
from tests.notebook.support import FEES, NotebookTest, file_note, flow, hub, lesson

TILE_ID, FEES_ID = layout.file_note_id("tile.py"), layout.file_note_id("shop/fees.py")


class SearchTest(NotebookTest):
    def setUp(self):
        super().setUp()
        self.send([
            hub(f="adds the authentication header", g="doubles"),
            file_note("shop/fees.py", "Prices an overdue loan.", identityAliases=["penalty"]),
            flow(),
            lesson("請求書の丸め", "端数は切り捨てる。税は最後に足す。", anchors=[]),
        ])  # fmt: skip

    def test_task_words_symbols_file_names_and_japanese(self):
        japanese = layout.titled_note_id("請求書の丸め")
        for query, best in {
            "where are overdue loans priced?": FEES_ID,
            "PENALTIES": FEES_ID,
            "shop/fees.py": FEES_ID,
            "charging fees": "how-a-fee-is-charged",
            "Tile.validate()": TILE_ID,
            "auth": TILE_ID,
            "請求書の端数を調べる": japanese,
            "税": japanese,
        }.items():
            self.assertEqual(self.found(query)[:1], [best], query)
        self.assertEqual(self.found("how is the zebra"), [])

    def test_a_hit_tells_where_its_words_were_found_and_how_rare_they_are(self):
        results = search(self.notebook(), "penalty fees overdue", 1)
        self.assertEqual(
            results.hits[0].matched, {"names": ["penalt"], "anchors": ["fee"], "text": ["overdu"]}
        )
        self.assertGreater(results.rarity["penalt"], results.rarity["fee"])

    def test_a_cut_page_says_so_and_seen_notes_are_left_out(self):
        self.assertIn("1 weaker not shown: --max 2", self.kb("search", words=["fees"], max=1).text)
        hits = self.kb("search", words=["fees"], seen=[FEES_ID], json=True).data["hits"]
        self.assertEqual([hit["id"] for hit in hits], ["how-a-fee-is-charged"])

    def test_a_page_stays_small(self):
        self.send([lesson(f"Zebra {n}", "zebra " * 2000) for n in range(20)], new=True)
        for answer in (self.kb("search", words=["zebra"]), self.kb("lookup", path="shop/fees.py")):
            self.assertLess(len(answer.text), 6000)
        with self.assertRaisesRegex(Refusal, "the query is over"):
            self.found("x" * (limits.QUERY_CHARACTERS + 1))

    def test_lookup_by_symbol_id_and_ambiguous_name(self):
        data = self.kb("lookup", path="./tile.py", symbol="g").data
        self.assertEqual(
            ([facet["symbol"] for facet in data["fileNote"]["facets"]], data["flows"]), (["g"], [])
        )
        self.assertEqual(self.kb("lookup", path="tile.py", symbol="h").code, 2)
        self.assertIn("2. shop/fees.py late_fee", self.kb("lookup", path="how-a-fee-is-charged").text)
        self.write({"bank/fees.py": FEES})
        self.put(file_note("bank/fees.py"))
        with self.assertRaisesRegex(Refusal, "bank/fees.py, shop/fees.py"):
            self.kb("lookup", path="fees.py")
        self.assertEqual(self.kb("lookup", path="fees.py", symbol="late_fee").data["path"], "shop/fees.py")
