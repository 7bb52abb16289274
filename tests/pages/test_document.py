"""The page as a file: what is in it, and what can never be."""

import base64
import hashlib
import re
import unittest
from html.parser import HTMLParser
from pathlib import Path

from coldstart.pages import document
from tests.pages.support import HOSTILE_TEXT

VIEWERS = (document.GRAPH, document.NOTEBOOK)
SOURCES = Path(document.__file__).parent


class Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.found = []
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        self.found.append((tag, dict(attrs)))


class DocumentTest(unittest.TestCase):
    def test_data_cannot_change_the_markup(self):
        for viewer in VIEWERS:
            plain, hostile = (
                document.render(viewer, {"name": name}).decode() for name in ("a", HOSTILE_TEXT + "\udcff")
            )
            self.assertEqual(Tags(hostile).found, Tags(plain).found)
            self.assertNotIn("onerror", hostile)

    def test_the_policy_admits_our_script_and_style_and_nothing_else(self):
        for viewer in VIEWERS:
            page = document.render(viewer, {}).decode()
            (policy,) = [attrs["content"] for _, attrs in Tags(page).found if "http-equiv" in attrs]
            rules = dict(rule.split(" ", 1) for rule in policy.split("; "))
            self.assertEqual(rules["default-src"], "'none'")
            for rule, element in (
                ("script-src", '<script type="module">(.*?)</script>'),
                ("style-src", "<style>(.*?)</style>"),
            ):
                digest = hashlib.sha256(re.search(element, page, re.DOTALL)[1].encode()).digest()
                self.assertEqual(rules[rule], f"'sha256-{base64.b64encode(digest).decode()}'")

    def test_a_page_refers_to_nothing_outside_itself(self):
        for viewer in VIEWERS:
            tags = Tags(document.render(viewer, {}).decode()).found
            self.assertEqual(
                {attrs[key] for _, attrs in tags for key in ("src", "href") if key in attrs}, {"#"}
            )

    def test_every_script_and_style_is_in_a_page(self):
        pages = "".join(document.render(viewer, {}).decode() for viewer in VIEWERS)
        sources = [*SOURCES.rglob("*.js"), *SOURCES.rglob("*.css")]
        self.assertGreater(len(sources), 10)
        self.assertEqual([path.name for path in sources if path.read_text(encoding="utf-8") not in pages], [])
