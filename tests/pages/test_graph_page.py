"""The graph page, driven in a browser with a real mouse and keyboard."""

import json
import shlex
import shutil
import unittest
from urllib.parse import quote

from tests.pages.support import HOSTILE_PATH, HOSTILE_TEXT, HUB_USERS, IN_FIREFOX, PHONE, BrowserTest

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

MORE = {
    "go.mod": "module example.com/till\n",
    "till.go": """
        package money

        type Till struct{}
        type Drawer struct{}

        func (t *Till) OpenLid() {}
        func Count() { new(Till).OpenLid() }
        func (d Drawer) Slide() {}
        func (t *Till) Close() {}
        """,
    **{f"deep/{'er/' * (n > 6)}{n}.txt": "x" for n in range(21)},
    "api/limits.py": "MOST_ITEMS = 5\n",
    "api/orders.py": """
        from fastapi import FastAPI
        from api.limits import MOST_ITEMS

        app = FastAPI()

        @app.get("/api/orders/{number}")
        def read_order(number):
            return MOST_ITEMS
        """,
    "web/client.js": "export const order = (id) => fetch(`/api/orders/${id}`);\n",
}


class GraphPageTest(BrowserTest):
    @classmethod
    def make_pages(cls, repository):
        cls.empty_page = shutil.copy(repository.graph(), repository.scratch / "empty.html")
        repository.make_shop()
        repository.add_hub()
        repository.write(MORE)
        steps = [
            {"path": "api/orders.py", "role": "reads it"},
            {"path": "web/client.js", "role": "asks:\n```\nf()\n```"},
        ]
        repository.write_notes([{"type": "flow", "title": "Fetching", "steps": steps}])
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
        browser.mouse("move", 5, 5)
        pictures = [browser.run(PICTURE)]
        browser.mouse("down", x, y)
        browser.mouse("move", x + 90, y + 30)
        browser.mouse("up", x + 90, y + 30)
        browser.settle()
        pictures.append(browser.run(PICTURE))
        browser.mouse("wheel", x, y)
        browser.wait_for(f"{PICTURE} !== {json.dumps(pictures[-1])}")
        self.assertNotEqual(*pictures)
        self.assertEqual(browser.run("location.hash"), "")

    def test_the_panel_has_the_files_symbols_and_notes(self):
        self.browser.open(self.page, "#file=shop/cart.py")
        self.assert_texts("#panel .row code", ["Cart", "checkout()"])
        self.assert_texts(
            "#panel .note .prose",
            ["Mind that Writes are buffered.", "collects it", "Holds what is being bought."],
        )
        self.assert_texts("#panel .badge", ["Changed", "Fresh"])

    def test_search_finds_a_symbol_and_puts_its_callers_first(self):
        self.browser.open(self.page)
        self.browser.press("/")
        self.browser.type("STORE save()")
        self.assert_texts("#results .name", ["save"])
        self.browser.press("Enter")
        self.assert_texts("#panel [aria-current] code", ["save()"])
        self.assert_texts(".level .heading", ["Calls save1", "Depends on1"])
        self.assertEqual(self.focused(), "cart.py")

    def test_search_finds_files_and_says_when_there_is_none(self):
        self.browser.open(self.page)
        self.browser.click("#search")
        self.browser.type("nowhere")
        self.assert_texts("#results", ["No file, symbol or route matches."])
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
        self.assert_texts("#panel .note .prose", [HOSTILE_TEXT] * 2)
        self.assert_no_markup_got_in()

    def test_the_policy_stops_markup_that_a_bug_might_let_in(self):
        self.browser.open(self.page)
        with self.assertRaisesRegex(RuntimeError, "TrustedHTML|blocked by CSP"):
            self.browser.run("document.body.innerHTML = '<b>x</b>'")
        self.repository.eventually(lambda: self.browser.settle() or self.browser.errors)
        self.assertRegex(self.browser.errors.pop(), "TrustedHTML|trusted-types")

    def test_a_fragment_that_names_nothing_shows_the_sphere(self):
        self.browser.open(
            self.page, f"#file=gone.py&folder=%E0%A4&only=constructor&symbol={quote(HOSTILE_TEXT)}"
        )
        self.assertEqual(len(self.browser.texts("#sphere")), 1)

    @unittest.skipIf(IN_FIREFOX, "its driver cannot change the system's theme")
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

    def test_a_method_is_listed_under_its_own_type(self):
        self.browser.open(self.page, "#file=till.go")
        self.assert_texts(
            "#panel .row code", ["Till", "OpenLid()", "Close()", "Drawer", "Slide()", "Count()"]
        )
        self.assert_texts("#panel .member code", ["OpenLid()", "Close()", "Slide()"])

    def test_a_flows_card_has_the_step_on_this_file(self):
        self.browser.open(self.page, "#file=web/client.js")
        self.assert_texts("#panel .note .prose", ["asks:f()"])
        self.assert_texts("#panel .note pre", ["f()"])

    def test_search_takes_words_in_any_order_and_qualified_names(self):
        self.browser.open(self.page)
        queries = {
            "Till.OpenLid": [
                "lid open",
                "openlid till",
                "money.Till.OpenLid",
                "(*Till).OpenLid",
                "Till::open_lid",
            ],
            "Cart.checkout": ["shop.cart.Cart.checkout", "shop/cart.py:checkout", "Cart#checkout"],
            "store.py": ["store.py", "shop/store.py", "./shop/store.py"],
            "GET /api/orders/{number}": ["/api/orders/42", "get orders"],
        }
        for name, spellings in queries.items():
            for query in spellings:
                self.search(query)
                self.assertEqual(self.browser.texts("#results .name")[:1], [name], query)

    def test_search_goes_on_past_the_first_results(self):
        self.browser.open(self.page)
        self.search("users")
        self.assertEqual(len(self.browser.texts("#results a")), 10)
        self.browser.press("ArrowUp", "Enter")
        self.assertEqual(len(set(self.browser.texts("#results a"))), HUB_USERS)
        self.browser.click("#results a", "user59")
        self.assert_texts(LEVELS, ["user59.py"])

    def test_a_symbol_without_callers_says_so_with_the_command_that_has_the_rest(self):
        self.browser.open(self.page, "#file=till.go")
        self.browser.click("#panel .row", "OpenLid")
        self.assertRegex(
            self.browser.texts(".remark")[0], "^No resolved call or use in another.*own file calls it"
        )
        (command,) = self.browser.texts(".command code")
        self.assertIn("func Count()", self.repository.cli(*shlex.split(command)[1:]))

    def test_a_command_keeps_a_hostile_path_as_one_word(self):
        self.browser.open(self.page, f"#file={quote(HOSTILE_PATH)}&symbol=odd")
        words = shlex.split(self.browser.texts(".command code")[0])
        self.assertEqual(words, ["coldstart", "gs", HOSTILE_PATH, "--symbol=odd"])

    def test_a_filter_that_hides_everything_says_so(self):
        self.browser.open(self.page, "#folder=docs")
        self.assert_texts("#unlit", [])
        self.browser.click(".chip", "Calls")
        self.assert_in_sight("#unlit")
        self.browser.open(self.page, "#file=shop/store.py&only=together&symbol=save")
        self.assertIn("The filters hide 1 file that reaches it.", self.browser.texts(".remark")[0])
        self.assertIn("No connection of the chosen kinds", self.browser.texts(".level .nothing")[0])

    def test_the_top_has_its_name_and_a_split_folder_its_whole_count(self):
        self.browser.open(self.page)
        rows = self.browser.texts("#panel a[href*=folder]")
        self.assertEqual(rows[0], "top level3")
        self.assertIn("deep7 of 21", rows)
        self.browser.click("#panel a[href*=folder]", "7 of 21")
        self.assert_texts("#panel a[href*=folder]:not([href*=file])", ["deep/er14"])

    def test_a_constant_has_its_users_and_a_route_its_clients(self):
        browser = self.browser
        browser.open(self.page, "#file=api/limits.py&symbol=MOST_ITEMS")
        self.assert_texts(".level .heading", ["Uses MOST_ITEMS1"])
        self.assert_texts(".ties", ["imports · uses MOST_ITEMS"])
        browser.press("Escape")
        browser.click("#panel .route")
        self.assert_texts(".level .heading", ["Requests GET /api/orders/{number}1", "Depends on1"])
        self.assertEqual(
            (self.focused(), browser.texts(".ties")[0]), ("client.js", "requests GET /api/orders/{number}")
        )
        (command,) = browser.texts(".command code")
        self.assertIn("web/client.js", self.repository.cli(*shlex.split(command)[1:]))
        browser.click("#panel .row", "read_order")
        self.assertEqual(browser.texts(".level .heading")[0], "Requests read_order1")

    def test_a_reload_keeps_the_theme_and_the_filters(self):
        browser, paper = self.browser, "getComputedStyle(document.body).backgroundColor"
        browser.open(self.page, "#file=hub.py")
        light = browser.run(paper)
        browser.click("#theme")
        browser.click(".chip", "Calls")
        browser.click(".level input")
        browser.press(*"r42")
        browser.reload()
        self.assertNotEqual(browser.run(paper), light)
        self.assert_texts(".neighbour b", ["user42.py"])
        self.assert_texts(".ties", ["calls serve()"])
        self.search("store.py")
        browser.press("Enter")
        self.assert_texts(".neighbour b", ["disk.py", "cart.py"])

    def test_on_a_phone_results_callers_and_the_focus_are_in_sight(self):
        browser = self.browser
        browser.look(*PHONE)
        browser.open(self.page)
        self.search("hub.py")
        self.assert_in_sight("#results a")
        browser.press("Enter")
        browser.click("#panel .row", "serve")
        self.assert_in_sight(".level .heading")
        self.assert_in_sight(":focus")
        browser.click(".level .more")
        browser.click(".neighbour", "user50")
        browser.press("ArrowLeft")
        self.assertEqual(self.focused(), "user50.py")
        self.assert_in_sight(":focus")
        self.assert_fits_the_window()

    def test_back_and_reload_return_to_the_same_place(self):
        browser = self.browser
        for size, scroller in ((PHONE, "main"), ((1440, 900), ".rows")):
            browser.look(*size)
            browser.open(self.page, "#file=hub.py")
            browser.click(".level .more")
            browser.middle(".neighbour", "user50")
            place = self.scrolled(scroller)
            self.assertGreater(place, 1000)
            browser.click(".neighbour", "user50")
            browser.click("#crumbs a")
            browser.travel(-2)
            self.assertEqual((self.scrolled(scroller), self.focused()), (place, "user50.py"))
            browser.reload()
            self.assertEqual(self.scrolled(scroller), place)

    def test_an_empty_repository_says_what_to_do(self):
        self.browser.open(self.empty_page)
        self.assertIn("coldstart graph", self.browser.texts(".empty code"))
