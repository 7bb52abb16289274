"""The notebook page, driven in Chromium with a real mouse and keyboard."""

import shutil

from tests.pages.support import HOSTILE_PATH, HOSTILE_TEXT, BrowserTest

ENTRIES, TITLE = ".entry b", "#reader h1"
FLOW, LESSON, ABSENCE = "How an order is kept", "Writes are buffered", "Nothing is flushed"


class NotebookPageTest(BrowserTest):
    @classmethod
    def make_pages(cls, repository):
        (repository.root / ".coldstart" / "notebook").mkdir(parents=True)
        cls.empty_page = shutil.copy(repository.view(), repository.scratch / "empty.html")
        repository.make_shop()
        scope = {"terms": ["flush"], "globs": ["shop/disk.py"]}
        repository.write_notes(
            [{"type": "lesson", "kind": "absence", "title": ABSENCE, "body": "Ever.", "scope": scope}]
        )
        cls.page = shutil.copy(repository.view(), repository.scratch / "shop.html")
        repository.add_hostile_note()
        repository.write({".coldstart/notebook/.raw/torn.jsonl": '{"v":1,"ts":'})
        cls.hostile_page = repository.view()

    def test_the_first_screen_has_notes_by_folder_and_the_files_that_lack_one(self):
        self.browser.open(self.page)
        self.assert_texts("#list h3", ["Flows1", "Lessons2", "shop/1"])
        self.assert_texts(ENTRIES, [FLOW, ABSENCE, LESSON, "cart.py"])
        self.assert_texts(".legend a", ["1 fresh", "3 changed"])
        self.assert_texts("div.card b", ["store.py"])

    def test_a_flow_is_its_steps_and_links_lead_on_and_back(self):
        browser = self.browser
        browser.open(self.page)
        browser.click(".entry", FLOW)
        self.assert_texts(".steps .prose", ["collects it", "writes it out"])
        self.assert_texts(".steps .claim-top > .badge", ["Fresh", "Code changed"])
        self.assert_texts(".steps .tag", ["Cart.checkout", "flushchanged"])
        browser.click(".prose a", LESSON)
        self.assert_texts(TITLE, [LESSON])
        self.assert_texts(".card .count", ["names this note"])
        browser.travel(-1)
        browser.click("a.place")
        self.assert_texts(TITLE, ["cart.py"])
        self.assert_texts(".entry[aria-current] b", ["cart.py"])

    def test_history_keeps_the_earlier_wording(self):
        self.browser.open(self.page)
        self.browser.click(".entry", "cart.py")
        self.assertEqual(len(self.browser.texts(".history li")), 2)
        self.browser.click(".history summary")
        self.assert_texts(".history .prose", ["Holds the basket."])

    def test_an_absence_that_no_longer_holds_names_the_files(self):
        self.browser.open(self.page, "#note=nothing-is-flushed")
        self.assert_texts(".claim .badge", ["Now in 1 file"])
        self.assert_texts(".claim .bullets li", ["shop/disk.py"])

    def test_search_puts_names_first_and_offers_a_way_out(self):
        browser = self.browser
        browser.open(self.page)
        browser.press("/")
        browser.type("BUFFERED")
        self.assert_texts(ENTRIES, [LESSON, FLOW])
        self.assert_texts(".entry mark", ["buffered", "buffered"])
        browser.type(" zebra")
        self.assert_texts(ENTRIES, [])
        browser.click("#list .link")
        self.assertEqual(
            (len(browser.texts(ENTRIES)), browser.run("document.getElementById('search').value")), (4, "")
        )

    def test_filters_combine_and_back_undoes_them(self):
        browser = self.browser
        browser.open(self.page)
        browser.click(".chip", "Changed")
        self.assert_texts(ENTRIES, [FLOW, ABSENCE, LESSON])
        browser.click(".chip", "Flows")
        self.assert_texts(ENTRIES, [FLOW])
        browser.travel(-2)
        browser.click(".chip", "Retired")
        browser.click(".entry", "An old rule")
        self.assert_texts(".notice", ["This note was retracted."])

    def test_the_keyboard_alone_does_it_all(self):
        browser = self.browser
        browser.open(self.page)
        browser.press("/", "ArrowDown", "ArrowDown", "ArrowDown", "ArrowUp", "Enter")
        self.assert_texts(TITLE, [ABSENCE])
        browser.press("/", *"lost", "Enter")
        self.assert_texts(TITLE, [LESSON])
        browser.press("Escape", "Escape")
        self.assert_texts(TITLE, ["4 notes on 2 files"])

    def test_hostile_notes_stay_text_and_damage_is_reported(self):
        self.browser.open(self.hostile_page)
        self.assertIn("torn", self.browser.texts(".bullets li")[0])
        self.browser.click(".entry", "onerror")
        self.assert_texts(TITLE, [HOSTILE_TEXT])
        self.assertEqual(self.browser.texts("#reader .prose"), [HOSTILE_TEXT] * 4)
        self.assertIn(HOSTILE_PATH.partition("/")[2], self.browser.texts(".place b"))
        self.assert_no_markup_got_in()

    def test_a_narrow_window_shows_the_list_or_the_note(self):
        browser = self.browser
        browser.look(360, 700)
        browser.open(self.hostile_page)
        self.assert_fits_the_window()
        browser.click(".entry", "onerror")
        self.assert_texts(ENTRIES, [])
        self.assert_fits_the_window()
        browser.click(".back")
        self.assertIn(FLOW, browser.texts(ENTRIES))

    def test_an_empty_notebook_says_what_to_do(self):
        self.browser.open(self.empty_page)
        self.assertIn("coldstart kb write", self.browser.texts(".empty code"))
