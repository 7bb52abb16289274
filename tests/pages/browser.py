"""What the page tests ask of a browser.

A driver adds run, visit, refresh, look, mouse, key, type, screenshot and close.
Its visit and refresh return once the new document has loaded: a script sent earlier may die with the old one.
"""

import json
import time
from pathlib import Path

PATIENCE_SECONDS = 60


class Browser:
    """One browser with one tab. ``errors`` and ``requests`` are those since the last ``open``."""

    def open(self, path, fragment=""):
        """As for the first time: with nothing that an earlier page stored."""
        self.run("if (location.protocol === 'file:') localStorage.clear()")
        self.visit("about:blank")
        self.errors, self.requests = [], []
        self.visit(Path(path).as_uri() + fragment)
        self._await_page()

    def reload(self):
        self.requests = []
        self.refresh()
        self._await_page()

    def _await_page(self):
        self.wait_for("document.body?.dataset.ready === ''")
        self.settle()

    def wait_for(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not self.run(f"Boolean({condition})"):
            if self.errors or time.monotonic() > deadline:
                raise AssertionError(f"never true: {condition} {self.errors}")
            time.sleep(0.02)

    def settle(self):
        """Let pending events run, and the frame that they ask for be drawn."""
        self.run(
            "new Promise((done) => setTimeout(() => requestAnimationFrame(() => requestAnimationFrame(done))))"
        )

    def texts(self, selector):
        """The text of each visible element that matches."""
        return self.run(f"{_visible(selector)}.map((node) => node.textContent.replaceAll('\\u00a0', ' '))")

    def middle(self, selector, text=""):
        """The middle of the first visible element that matches and has the text, scrolled into view."""
        return self.run(f"""{{
            const node = {_visible(selector)}.find((node) => node.textContent.includes({json.dumps(text)}));
            node.scrollIntoView({{block: "nearest"}});
            const box = node.getBoundingClientRect();
            [box.x + box.width / 2, box.y + box.height / 2];
        }}""")

    def click(self, selector, text=""):
        self.click_at(*self.middle(selector, text))

    def travel(self, steps):
        """Go back (-1) or forward (1) in the history."""
        self.run(
            f"new Promise((done) => {{ addEventListener('hashchange', () => done()); history.go({steps}); }})"
        )
        self.settle()

    def click_at(self, x, y):
        for action in ("down", "up"):
            self.mouse(action, x, y)
        self.settle()

    def press(self, *keys):
        for key in keys:
            self.key(key)
            self.settle()


def _visible(selector):
    return f"[...document.querySelectorAll({json.dumps(selector)})].filter((node) => node.checkVisibility())"
