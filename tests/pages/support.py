"""A small shop with history and notes, and ways to read the pages made from it."""

import atexit
import base64
import functools
import json
import os
import re
import unittest
import zlib
from pathlib import Path

from tests.pages import chromium, firefox
from tests.support import RepoTest

HOSTILE_TEXT = '</script><img src=x onerror="document.title=1"> [[x" onfocus="document.title=1]] <!-- $data'
HOSTILE_PATH = "odd/<img src=x onerror=alert(1)>\"'&#=%.py"
HUB_USERS = 60
PHONE = (390, 844)
IN_FIREFOX = os.environ.get("COLDSTART_TEST_BROWSER") == "firefox"

SHOP = {
    "shop/cart.py": """
        from shop.store import Store, load, save

        class Cart(Store):
            def checkout(self):
                save(1)
                save(2)
                return load()
        """,
    "shop/store.py": """
        from shop.disk import flush

        class Store:
            pass

        def save(item):
            flush()

        def load():
            return []
        """,
    "shop/disk.py": "def flush():\n    return 'body of flush'\n",
    "shop/views.py": """
        from django.shortcuts import render

        def show(request):
            return render(request, "shop/cart.html")
        """,
    "shop/templates/shop/cart.html": "<p>cart</p>\n",
    "docs/guide.md": "# Guide\n",
    "docs/請求書.md": "# Invoices\n",
}
NOTES = [
    {"type": "lesson", "kind": "trap", "title": "Writes are buffered", "body": "Nothing is safe before `flush`.",
     "anchors": [{"path": "shop/disk.py", "symbols": ["flush"]}], "incidentAliases": ["lost order"]},
    {"type": "flow", "title": "How an order is kept", "summary": "Mind that [[writes-are-buffered]].",
     "steps": [{"path": "shop/cart.py", "symbols": ["Cart.checkout"], "role": "collects it"},
               {"path": "shop/disk.py", "symbols": ["flush"], "role": "writes it out"}]},
    {"type": "file", "path": "shop/cart.py", "summary": "Holds the basket."},
    {"type": "file", "path": "shop/cart.py", "summary": "Holds what is being bought."},
    {"type": "lesson", "kind": "rule", "title": "An old rule", "body": "No longer so."},
    {"op": "retract", "id": "an-old-rule", "target": {"kind": "note"}},
]  # fmt: skip


def data_of(page):
    packed = re.search(r'<script id="data"[^>]*>([^<]*)</script>', Path(page).read_text(encoding="utf-8"))
    return json.loads(zlib.decompress(base64.b64decode(packed[1])))


class PageTest(RepoTest):
    def make_shop(self):
        """cart.py and guide.md share 2 of cart.py's 3 commits, and disk.py has changed since it was noted."""
        self.commit({**SHOP, **{f"data/{n}.txt": "x" for n in range(40)}}, "a sweep, which pairs nothing")
        for edit in ("one", "two"):
            self.commit(
                {
                    path: (self.root / path).read_text() + f"# {edit}\n"
                    for path in ("shop/cart.py", "docs/guide.md")
                }
            )
        self.write_notes(NOTES)
        self.write({"shop/disk.py": "def flush():\n    return 'new body of flush'\n"})

    def add_hub(self):
        users = {f"users/user{n:02}.py": "from hub import serve\nserve()\n" for n in range(HUB_USERS)}
        self.write({**users, "hub.py": "def serve():\n    pass\n"})

    def add_hostile_note(self):
        self.write({HOSTILE_PATH: "def odd():\n    pass\n", "odd/plain.py": "x = 1\n"})
        steps = [{"path": path, "role": HOSTILE_TEXT} for path in (HOSTILE_PATH, "odd/plain.py")]
        texts = {"title": HOSTILE_TEXT, "summary": HOSTILE_TEXT, "invariants": [HOSTILE_TEXT]}
        self.write_notes([{"type": "flow", "id": "hostile", "steps": steps, **texts}])

    def write_notes(self, specs):
        self.assertIn(
            f"{len(specs)} written" if len(specs) > 1 else "put",
            self.cli("kb", "write", "-", "--new", stdin=json.dumps(specs)),
        )

    def graph(self):
        return self.json("graph", "--no-open")["path"]

    def view(self):
        return self.json("kb", "view", "--no-open")["path"]


@functools.cache
def shared_browser():
    browser = firefox.Firefox() if IN_FIREFOX else chromium.Chromium()
    atexit.register(browser.close)
    return browser


@unittest.skipUnless(IN_FIREFOX or chromium.AVAILABLE, "needs chromium")
class BrowserTest(unittest.TestCase):
    """One set of pages from ``make_pages`` for a whole class, and one browser for all classes.

    Every test also checks that the page reported no error and asked for nothing but itself.
    """

    maxDiff = None

    @classmethod
    def setUpClass(cls):
        repository = PageTest()
        repository.setUp()
        cls.addClassCleanup(repository.doCleanups)
        cls.make_pages(repository)
        cls.repository, cls.browser = repository, shared_browser()

    def setUp(self):
        self.browser.look()

    def tearDown(self):
        self.assertEqual(self.browser.errors, [])
        # Firefox reports no request for a file.
        schemes = [url.partition(":")[0] for url in self.browser.requests]
        self.assertEqual(schemes, [] if IN_FIREFOX else ["file"])

    def assert_texts(self, selector, expected):
        self.assertEqual(self.browser.texts(selector), expected)

    def assert_no_markup_got_in(self):
        self.assertEqual(self.browser.run("document.querySelectorAll('img, [onfocus], [onerror]').length"), 0)
        self.assertEqual(self.browser.run("document.scripts.length"), 2)

    def assert_in_sight(self, selector):
        """The middle of the first that matches is on the screen, and nothing covers it."""
        script = f"""{{
            const node = document.querySelector({json.dumps(selector)}), box = node.getBoundingClientRect();
            node.contains(document.elementFromPoint(box.x + box.width / 2, box.y + Math.min(box.height / 2, 40)));
        }}"""
        self.assertTrue(self.browser.run(script), selector)

    def scrolled(self, selector="main"):
        return self.browser.run(f"Math.round(document.querySelector({json.dumps(selector)}).scrollTop)")

    def search(self, query):
        self.browser.run(
            "document.getElementById('search').focus(); document.getElementById('search').select()"
        )
        self.browser.type(query)

    def assert_fits_the_window(self):
        overflow = "[...document.querySelectorAll('html, main')].map((n) => n.scrollWidth - n.clientWidth)"
        self.assertEqual(self.browser.run(overflow), [0, 0])
