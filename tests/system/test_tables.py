import json
import random
from unittest import mock

from coldstart.system import fastjson, tables
from coldstart.system.errors import Damaged
from coldstart.system.tables import Table, write_table
from tests.support import RepoTest


class TableTest(RepoTest):
    def setUp(self):
        super().setUp()
        few_blocks = mock.patch.object(tables, "PAGE_BLOCKS", 2)
        few_blocks.start()
        self.addCleanup(few_blocks.stop)
        rng = random.Random(5)
        letters = 'ab",\\\n語\udc80😀'
        self.entries = {
            "".join(rng.choices(letters, k=rng.randint(0, 5))): [n] * rng.randrange(60) for n in range(2000)
        }
        self.path = self.scratch / "table"
        write_table(str(self.path), sorted(self.entries.items()))

    def test_keys_and_prefixes_across_blocks(self):
        table = Table(str(self.path))
        self.assertEqual({key: table.get(key) for key in self.entries}, self.entries)
        self.assertIsNone(table.get("absent"))
        for prefix in ("", "a", '"', "語b", "z"):
            expected = sorted(key for key in self.entries if key.startswith(prefix))
            self.assertEqual([key for key, _ in table.items(prefix)], expected)
            self.assertEqual(list(table.keys(prefix)), expected)

    def test_a_long_line_among_short_ones(self):
        for length in range(tables.BLOCK_BYTES - 20, 3 * tables.BLOCK_BYTES, 509):
            entries = {"a": "", "b": "x" * length, "c": "", "d": "y" * length, "e": "z" * length}
            write_table(str(self.path), entries.items())
            table = Table(str(self.path))
            self.assertEqual({key: table.get(key) for key in entries}, entries)
            self.assertEqual([table.get(key + "2") for key in entries], [None] * len(entries))
            table.close()

    def test_every_line_is_json(self):
        rows = [json.loads(line) for line in self.path.read_text().splitlines()]
        self.assertEqual(dict(row for row in rows[:-1] if len(row) == 2), self.entries)

    def test_a_garbled_key_is_damage_and_not_absence(self):
        self.path.write_bytes(self.path.read_bytes().replace(b'["a",', b'["c",', 1))
        with self.assertRaises(Damaged):
            Table(str(self.path)).get("a")

    def test_fastjson_agrees_with_json(self):
        value = {"a": [1, 2.5, None, True, "語\udc80\x1b"], "b": {}}
        self.assertEqual(fastjson.dumps(value), json.dumps(value, separators=(",", ":")))
        self.assertEqual(fastjson.loads(" " + fastjson.dumps(value) + "\n"), value)
        for bad in ("", "{", "[1] 2", "NaN", "[" * 100_000, b"\xff"):
            with self.assertRaises(ValueError):
                fastjson.loads(bad)
