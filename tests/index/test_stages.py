"""An index that was borrowed from another working tree, or linked late, answers as one built at once."""

import os
import threading
import time
from unittest import mock

from coldstart.index import refresh
from coldstart.index.build import update
from coldstart.index.build.progress import Progress
from coldstart.index.store import catalog, columns
from coldstart.index.store.place import Place
from coldstart.index.store.snapshot import load
from coldstart.navigate.find import page, query
from coldstart.navigate.find.reading.query_text import parse_query
from coldstart.navigate.graph.relations import Relations
from tests.index.answers import differences
from tests.support import RepoTest

FILES = {
    "shop/tax.py": "class Tax:\n    def rate(self):\n        return 8\n",
    "shop/cart.py": "from shop.tax import Tax\nclass Cart(Tax):\n    def total(self):\n        return self.rate()\n",
    "tests/test_cart.py": "from shop.cart import Cart\ndef test_total():\n    Cart().total()\n",
    **{f"lib/m{n}.py": f"from shop.cart import Cart\ndef use{n}():\n    Cart().total()\n" for n in range(8)},
}
QUIET = Progress(quiet=True)


class StagesTest(RepoTest):
    def setUp(self):
        super().setUp()
        self.repository(FILES)
        self.place = self.place_of(self.root)

    def place_of(self, root):
        return Place(os.path.realpath(root), str(self.scratch / "cache"))

    def assert_as_built(self, snapshot):
        rebuilt = update.build(Place(snapshot.root, str(self.scratch / "rebuilt")), [], QUIET)
        self.assertEqual(differences(snapshot, rebuilt), {})

    def worktree(self, changes):
        self.git("worktree", "add", "-q", "-b", "side", str(self.scratch / "side"))
        main, self.root = self.root, self.scratch / "side"
        self.commit(changes)
        self.root = main
        return self.place_of(self.scratch / "side")

    def test_a_new_worktree_reads_only_what_differs(self):
        self.write({"shop/tax.py": "class Tax: ...\n", "draft.py": "def only_here(): ...\n"})
        refresh.current(self.place, QUIET)
        side = refresh.current(self.worktree({"new.py": "from shop.tax import Tax\n"}), QUIET)
        self.assertRegex(side.manifest.events["patch"][1], "^3 files changed")
        self.assert_as_built(side)
        self.assert_as_built(refresh.current(self.place, QUIET))

    def test_a_far_branch_starts_from_the_worktree_that_has_it(self):
        refresh.current(self.place, QUIET)
        refresh.current(self.worktree({path: text + "x = 1\n" for path, text in FILES.items()}), QUIET)
        self.git("checkout", "-q", "--detach", "side")
        with mock.patch.object(update, "_WORTH_A_DONOR", 3):
            switched = refresh.current(self.place, QUIET)
        self.assertEqual(switched.manifest.events, {})
        self.assert_as_built(switched)

    def test_a_damaged_or_narrowed_index_is_not_borrowed(self):
        update.build(self.place, ["!lib"], QUIET)
        side = self.worktree({"new.py": ""})
        self.assert_as_built(refresh.current(side, QUIET))
        for table in (self.scratch / "cache").rglob("text.*"):
            table.write_bytes(b"garbled" * 50)
        self.git("worktree", "add", "-q", "--detach", str(self.scratch / "third"))
        self.assert_as_built(refresh.current(self.place_of(self.scratch / "third"), QUIET))

    def test_a_paged_catalog_answers_and_is_patched_as_a_whole_one_is(self):
        with mock.patch.object(catalog, "_MOST_WHOLE", 2), mock.patch.object(columns, "PAGE", 4):
            refresh.current(self.place, QUIET)
            self.write({"shop/tax.py": "class Tax: ...\n", "new.py": "import shop.tax\n"})
            (self.root / "lib/m3.py").unlink()
            refresh.current(self.place, QUIET)
            paged = load(self.place)
            self.assertIsInstance(paged.catalog.paths, columns.Column)
            self.assertEqual(paged.catalog.paths[3:11], list(paged.catalog.paths)[3:11])
            self.assertEqual([paged.id_of(path) for path in ("", "lib/m3.py", "nowhere")], [None] * 3)
            self.assert_as_built(paged)

    def find(self):
        def question(snapshot):
            found = query.search(snapshot, parse_query("Cart.total has the wrong tax rate"), [], False, 0)
            return snapshot.is_linked(), page.page(found, 0, True)

        return refresh.answer_from(self.place, QUIET, question, needs_links=False)

    @mock.patch.object(update, "WORTH_DEFERRING", 0)
    def test_find_answers_the_same_before_the_links_and_the_next_query_makes_them(self):
        for change in ({}, {"shop/tax.py": "class Tax:\n    def fee(self): ...\n"}):
            self.write(change)
            (was_linked, early), (is_linked, late) = self.find(), self.find()
            self.assertEqual((was_linked, is_linked), (False, True))
            self.assertEqual(early, late)
            self.assert_as_built(load(self.place))

    @mock.patch.object(update, "WORTH_DEFERRING", 0)
    def test_what_points_at_a_file_is_never_answered_in_part(self):
        found = refresh.answer_from(
            self.place, QUIET, lambda it: Relations(it).importers("shop/tax.py"), needs_links=False
        )
        self.assertIn("shop/cart.py", found)

    def test_a_patch_that_left_its_links_does_not_claim_them(self):
        refresh.current(self.place, QUIET)
        self.write({"new.py": "import shop.tax\n"})
        self.find()
        self.assertRegex(load(self.place).manifest.events["patch"][1], r"^1 file changed in ")

    @mock.patch.object(update, "WORTH_DEFERRING", 0)
    def test_find_does_not_wait_for_another_writers_links(self):
        link, answered = update._Update._link, threading.Event()
        time.sleep(0.05)  # a file of this clock tick would count as changed

        def link_late(*arguments):
            answered.wait(20)
            link(*arguments)

        with mock.patch.object(update._Update, "_link", link_late):
            writer = threading.Thread(target=refresh.current, args=(self.place, QUIET))
            writer.start()
            while not refresh.is_being_written(self.place):
                time.sleep(0.001)
            is_linked = self.find()[0]
            answered.set()
            writer.join()
        self.assertFalse(is_linked)


class ClearingTest(RepoTest):
    def test_gone_trees_and_old_scopes_go_and_another_version_stays_while_it_is_used(self):
        self.repository(FILES)
        self.git("worktree", "add", "-q", "--detach", str(self.scratch / "side"))
        self.cli("find", "tax", cwd=self.scratch / "side")
        self.git("worktree", "remove", str(self.scratch / "side"))
        self.cli("find", "tax")
        [manifest] = self.state_files("manifest.jsonl")
        used, idle = (manifest.parents[1] / name for name in ("index-2.9.0-1", "index-2.8.0-1"))
        used.mkdir()
        idle.mkdir()
        os.utime(idle, (0, 0))
        for number in range(5):
            self.cli("find", "tax", "--exclude", f"lib/m{number}.py")
        self.assertEqual(
            (len(self.state_files("manifest.jsonl")), used.exists(), idle.exists()), (4, True, False)
        )
