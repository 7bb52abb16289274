"""The graph page, driven in Chromium with a real mouse and keyboard."""

import json
import shutil
from urllib.parse import quote

from tests.pages.support import HOSTILE_PATH, HOSTILE_TEXT, HUB_USERS, BrowserTest

LEVELS, FIRST, LAST = ".level h2", ".level:first-of-type", ".level:last-of-type"
PICTURE = "document.getElementById('sphere').toDataURL()"
# Sweeps the pointer over the sphere, and gives a place where the tooltip names the file.
FIND_POINT = """{
  const canvas = document.getElementById("sphere"), tip = document.getElementById("tip");
  const box = canvas.getBoundingClientRect();
  let found = null;
  for (let step = 0; !found && step < 80 * 80; step++) {
    const [clientX, clientY] = [box.width / 2 - 400 + (step %% 80) * 10, box.top + Math.floor(step / 80) * 10];
    canvas.dispatchEvent(new PointerEvent("pointermove", {clientX, clientY}));
    if (!tip.hidden && tip.firstChild.textContent === %s) found = [clientX, clientY];
  }
  found;
}"""


class GraphPageTest(BrowserTest):
    @classmethod
    def make_pages(cls, repository):
        cls.empty_page = shutil.copy(repository.graph(), repository.scratch / "empty.html")
        repository.make_shop()
        repository.add_hub()
        repository.add_hostile_note()
        cls.page = repository.graph()

    def focused(self):
        return self.browser.run("document.activeElement.querySelector('b')?.textContent")

    def test_click_from_a_point_through_two_levels_and_back(self):
        browser = self.browser
        browser.open(self.page)
        browser.click_at(*browser.run(FIND_POINT % json.dumps("cart.py")))
        self.assert_texts(LEVELS, ["cart.py"])
        self.assert_texts(".neighbour b", ["store.py", "disk.py", "guide.md"])
        ties = [
            "imports · extends Store · calls save(), load()",
            "same note · How an order is kept",
            "edited together · 2 of 3 commits",
        ]
        self.assert_texts(".ties", ties)
        self.assertEqual(browser.run("document.querySelectorAll('.wires path').length"), 3)
        browser.click(".neighbour", "store.py")
        self.assert_texts(LEVELS, ["cart.py", "store.py"])
        browser.click(f"{LAST} .neighbour", "disk.py")
        self.assert_texts(LEVELS, ["store.py", "disk.py"])
        self.assert_texts(f"{FIRST} [aria-current] b", ["disk.py"])
        self.assert_texts("#crumbs a", ["All files", "cart.py", "store.py", "disk.py"])
        browser.travel(-1)
        self.assert_texts(LEVELS, ["cart.py", "store.py"])
        browser.travel(-2)
        self.assertEqual((browser.texts(LEVELS), len(browser.texts("#sphere"))), ([], 1))
        browser.travel(1)
        self.assert_texts(LEVELS, ["cart.py"])

    def test_dragging_and_zooming_redraw_the_sphere_and_open_nothing(self):
        browser = self.browser
        browser.open(self.page)
        x, y = browser.run(FIND_POINT % json.dumps("cart.py"))
        browser.mouse("mouseMoved", 5, 5)
        pictures = [browser.run(PICTURE)]
        browser.mouse("mousePressed", x, y, button="left")
        browser.mouse("mouseMoved", x + 90, y + 30, button="left")
        browser.mouse("mouseReleased", x + 90, y + 30, button="left")
        browser.settle()
        pictures.append(browser.run(PICTURE))
        browser.mouse("mouseWheel", x, y, deltaX=0, deltaY=-300)
        browser.wait_for(f"{PICTURE} !== {json.dumps(pictures[-1])}")
        self.assertNotEqual(*pictures)
        self.assertEqual(browser.run("location.hash"), "")

    def test_the_panel_has_the_files_symbols_and_notes(self):
        self.browser.open(self.page, "#file=shop/cart.py")
        self.assert_texts("#panel .row code", ["Cart", "checkout()"])
        self.assert_texts(
            "#panel .note .prose", ["Mind that Writes are buffered.", "Holds what is being bought."]
        )
        self.assert_texts("#panel .badge", ["Changed", "Fresh"])

    def test_search_finds_a_symbol_and_puts_its_callers_first(self):
        self.browser.open(self.page)
        self.browser.press("/")
        self.browser.type("STORE save()")
        self.assert_texts("#results .name", ["save"])
        self.browser.press("Enter")
        self.assert_texts("#panel [aria-current] code", ["save()"])
        self.assert_texts(".level .heading", ["Calls save1", "Uses1"])
        self.assertEqual(self.focused(), "cart.py")

    def test_search_finds_files_and_says_when_there_is_none(self):
        self.browser.open(self.page)
        self.browser.click("#search")
        self.browser.type("nowhere")
        self.assert_texts("#results", ["No file or symbol matches."])
        self.browser.press("Escape", "/")
        self.browser.type("請求")
        self.browser.click("#results a")
        self.assert_texts(LEVELS, ["請求書.md"])
        self.assertIn("ties this file to another", self.browser.texts(".level .nothing")[0])

    def test_filters_leave_the_chosen_relations(self):
        self.browser.open(self.page, "#file=shop/cart.py")
        self.browser.click(".chip", "Calls")
        self.assert_texts(".ties", ["calls save(), load()"])
        self.browser.click(".chip", "Edited together")
        self.assert_texts(".neighbour b", ["store.py", "guide.md"])
        self.browser.travel(-2)
        self.assertEqual(len(self.browser.texts(".neighbour")), 3)

    def test_a_hub_shows_a_few_and_gives_the_rest_on_request(self):
        browser = self.browser
        browser.open(self.page, "#file=hub.py&file=users/user59.py")
        self.assertLess(len(browser.texts(f"{FIRST} .neighbour")), 20)
        self.assert_texts(f"{FIRST} [aria-current] b", ["user59.py"])
        browser.click(".level .more")
        self.assertEqual(len(set(browser.texts(f"{FIRST} .neighbour"))), HUB_USERS)
        browser.click(".level input")
        browser.type("user42")
        self.assert_texts(f"{FIRST} .neighbour b", ["user42.py"])

    def test_a_folder_lists_its_files(self):
        self.browser.open(self.page)
        self.browser.click("#panel a[href*=folder]", "docs")
        self.assert_texts("#panel .name", ["guide.md", "請求書.md"])

    def test_the_keyboard_alone_does_it_all(self):
        browser = self.browser
        browser.open(self.page)
        browser.press("ArrowLeft", "+")
        pointed = browser.texts("#tip b")
        browser.press("Enter")
        self.assertEqual((len(pointed), browser.texts(LEVELS)), (1, pointed))
        browser.press("/")
        browser.type("cart.py")
        browser.press("Enter", "ArrowDown", "ArrowRight")
        self.assert_texts(LEVELS, ["cart.py", "disk.py"])
        browser.press("ArrowLeft")
        self.assertEqual((browser.texts(LEVELS), self.focused()), (["cart.py"], "disk.py"))
        browser.press("Escape")
        self.assert_texts("#crumbs a", ["All files"])

    def test_hostile_names_and_notes_stay_text(self):
        self.browser.open(self.page, "#file=odd/plain.py")
        self.assert_texts(".ties", ["same note · " + HOSTILE_TEXT])
        self.browser.click(".neighbour")
        self.assert_texts("#panel .path", [HOSTILE_PATH])
        self.assert_texts("#panel .note .prose", [HOSTILE_TEXT])
        self.assert_no_markup_got_in()

    def test_the_policy_stops_markup_that_a_bug_might_let_in(self):
        self.browser.open(self.page)
        with self.assertRaisesRegex(RuntimeError, "TrustedHTML"):
            self.browser.run("document.body.innerHTML = '<b>x</b>'")
        self.assertIn("TrustedHTML", self.browser.errors.pop())

    def test_a_fragment_that_names_nothing_shows_the_sphere(self):
        self.browser.open(
            self.page, f"#file=gone.py&folder=%E0%A4&only=constructor&symbol={quote(HOSTILE_TEXT)}"
        )
        self.assertEqual(len(self.browser.texts("#sphere")), 1)

    def test_the_theme_follows_the_system_and_the_button(self):
        self.browser.open(self.page)
        light = self.browser.run(PICTURE)
        self.browser.look(theme="dark")
        self.browser.wait_for(f"{PICTURE} !== {json.dumps(light)}")
        self.browser.click("#theme")
        self.assertEqual(self.browser.run(PICTURE), light)

    def test_a_narrow_window_shows_the_last_level(self):
        self.browser.look(360, 700)
        self.browser.open(self.page, "#file=shop/cart.py")
        self.browser.click(".neighbour", "store.py")
        self.assert_texts(LEVELS, ["store.py"])
        self.assert_fits_the_window()

    def test_an_empty_repository_says_what_to_do(self):
        self.browser.open(self.empty_page)
        self.assertIn("coldstart graph", self.browser.texts(".empty code"))
