"""The notebook page, driven in a browser with a real mouse and keyboard."""

import json
import random
import shlex
import shutil
from urllib.parse import quote

from coldstart.notebook.store.tallies import search_words
from coldstart.system.launch import read_resource
from tests.pages.support import HOSTILE_PATH, HOSTILE_TEXT, PHONE, BrowserTest, data_of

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
        self.search("zebra")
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


def lesson(title, body="So it is.", **more):
    return {"type": "lesson", "kind": "rule", "title": title, "body": body, **more}


def function(name, body="return 1"):
    return f"def {name}():\n    {body}\n"


FENCED = "Run this:\n\n```sh\nmake <b>all</b> [[spread]] `x`\n```\n\nThen `rest`.\n~~~\n  unclosed"
STEPS = [
    {"path": f"{name}.py", "symbols": [name], "role": f"does {name}"}
    for name in ("one", "two", "three", "four")
]
STATES = [
    {"type": "flow", "id": "steps", "title": "Caching of parsed headers", "steps": STEPS},
    {"type": "file", "path": "main.py", "summary": "It's the start.", "anchors": [{"path": "side.py"}]},
    {"type": "file", "path": "gone.py", "summary": "Was here."},
    {"type": "file", "path": "old.py", "summary": "請求書を作る。"},
    {"type": "file", "path": "wide.py", "symbols": ["kept"], "summary": "Validates the cached tokens."},
    {"type": "file", "path": "user.py", "symbols": ["user"], "summary": "Leans on two helpers."},
    lesson("Spread", anchors=[{"path": "one.py"}, {"path": "side.py"}]),
    lesson("Unanchored", FENCED),
    lesson("No zebra", kind="absence", scope={"terms": ["zebra"]}, anchors=[{"path": "one.py"}]),
    *(lesson(f"Filler {number}", anchors=[{"path": "one.py"}]) for number in range(20)),
]  # fmt: skip


class MendingTest(BrowserTest):
    """A notebook with a note in every state."""

    @classmethod
    def make_pages(cls, repository):
        names = ["one", "two", "three", "four", "main", "side", "gone", "old"]
        user = "from one import one\n" + function("near") + function("user", "return near() + one()")
        files = {f"{name}.py": function(name, f"return '{name}'") for name in names}
        files["four.py"] = function("four", "yield from sorted(range(4), reverse=True)")
        repository.commit({**files, "wide.py": function("kept"), "user.py": user})
        repository.write_notes(STATES)
        repository.commit()
        repository.git("checkout", "-qb", "other")
        repository.write_notes([{"id": "filler-0", "body": "Their's."}])
        repository.commit()
        repository.git("checkout", "-q", "main")
        repository.write_notes([{"id": "filler-0", "body": "Ours."}])
        repository.commit()
        repository.git("merge", "-q", "--no-edit", "other")
        repository.git("mv", "old.py", "new.py")
        repository.git("rm", "-q", "gone.py", "four.py")
        repository.write(
            {f"{name}.py": function(name, "return 'zebra'") for name in ("two", "three", "side")}
        )
        repository.write(
            {"wide.py": function("kept") + "x = 1\n", "user.py": user.replace(function("near"), "")}
        )
        cls.page = shutil.copy(repository.view(), repository.scratch / "states.html")
        cls.review = repository.json("kb", "review")["claims"]

    def listed(self):
        return self.browser.run("[...document.querySelectorAll('.entry')].map((node) => node.dataset.note)")

    def test_the_first_screen_has_each_stale_claim_and_its_reason_in_the_order_of_review(self):
        self.browser.open(self.page)
        states = ["1 usable", "1 moved", "4 changed", "2 gone", "1 in conflict", "1 unverified"]
        self.assert_texts(".legend a", ["19 fresh", *states])
        self.browser.click(".cards .more")
        self.assert_texts(".stale .evidence", [claim["label"] for claim in self.review])

    def test_the_file_that_changed_is_named_and_every_stale_claim_counted(self):
        browser = self.browser
        browser.open(self.page, "#note=steps")
        self.assertIn("3 of 4 claims are stale", browser.texts("#reader .heading"))
        for name, path in (("main.py", "side.py"), ("Spread", "side.py"), ("user.py", "user.py")):
            browser.click(".entry", name)
            reasons = browser.texts(".mend .evidence, .claim .evidence")
            self.assertEqual({text.partition("]")[0] for text in reasons}, {f"[evidence changed: {path}"})
        browser.click(".entry", "No zebra")
        self.assert_texts(".claim:has(.place) .badge", ["Fresh"])

    def test_every_note_that_is_behind_has_commands_that_mend_it(self):
        browser, commands = self.browser, []
        browser.open(self.page, "#state=moved&state=changed&state=missing&state=conflict&state=unverified")
        for note in self.listed():
            browser.click(f"[data-note='{note}']")
            own = browser.texts(".command code")
            self.assertTrue(own and all(note in command for command in own), note)
            commands += own
        copy = shutil.copytree(self.repository.root, self.repository.scratch / "mended")
        # A diff is read before a claim is verified, and a note is retracted last.
        for command in sorted(commands, key=lambda command: command.split()[2]):
            self.repository.cli(*shlex.split(command)[1:], cwd=copy)
        notes = data_of(self.repository.json("kb", "view", "--no-open", cwd=copy)["path"])["notes"]
        self.assertEqual({note["state"] for note in notes if note["status"] == "active"}, {"fresh", "usable"})

    def test_the_button_copies_the_whole_command(self):
        browser = self.browser
        browser.open(self.page, "#note=spread")
        browser.run("navigator.clipboard.writeText = async (text) => { window.copied = text; }; 0")
        browser.click(".command:last-child button")
        self.assertEqual(browser.run("window.copied"), "coldstart kb verify spread")

    def test_search_finds_what_kb_search_finds_in_its_order(self):
        for query in (
            "why is the cache validated",
            "header_parsing zebras",
            "new.py",
            "請求書の",
            "lean help start",
        ):
            hits = [hit["id"] for hit in self.repository.json("kb", "search", query, "--max", 50)["hits"]]
            self.browser.open(self.page, "#q=" + quote(query))
            self.assertTrue(hits, query)
            self.assertEqual(self.listed(), hits)

    def test_a_query_has_the_same_words_as_in_kb_search(self):
        pieces = "parse HTTP Headers URLs V2 x A _ - . caching string mapped ies ization the"
        pieces += " Straße ΟΔΟΣ ｆｕｌｌ é 請 求書 ก 한글 ’ 42"
        rng, pieces = random.Random(1), [*pieces.split(), " "]
        queries = ["".join(rng.choices(pieces, k=rng.randint(1, 5))) for _ in range(2000)]
        tables = json.dumps(data_of(self.page)["search"])
        script = read_resource("pages/notebook/words.js").decode()
        self.browser.open(self.page)
        asking = f"{json.dumps(queries)}.map((query) => searchWords(query, tables))"
        found = self.browser.run(f"(() => {{ {script}; const tables = {tables}; return {asking}; }})()")
        for query, words in zip(queries, found):
            self.assertEqual(words, list(dict.fromkeys(search_words(query))), query)

    def test_a_fence_is_a_block_of_plain_text(self):
        self.browser.open(self.page, "#note=unanchored")
        self.assert_texts(".lead pre", ["make <b>all</b> [[spread]] `x`", "  unclosed"])
        self.assert_texts(".lead code, .lead a, .lead b", ["rest"])

    def test_on_a_phone_the_overview_comes_first_and_results_and_the_focus_are_in_sight(self):
        browser = self.browser
        browser.look(*PHONE)
        browser.open(self.page)
        self.assert_in_sight(TITLE)
        self.assert_in_sight(".stale")
        browser.click(".skip")
        self.assert_in_sight(".entry")
        browser.click(".entry", "gone.py")
        self.assert_in_sight(".command")
        self.assert_fits_the_window()
        browser.press("Escape")
        self.assertIn("gone.py", browser.texts(":focus")[0])
        self.assert_in_sight(":focus")
        self.search("filler")
        self.assert_in_sight("#list h3")

    def test_on_a_phone_back_returns_to_the_same_place(self):
        browser = self.browser
        browser.look(*PHONE)
        browser.open(self.page)
        browser.middle(".entry", "wide.py")
        place = self.scrolled()
        browser.click(".entry", "wide.py")
        self.assertEqual((self.scrolled(), place > 1000), (0, True))
        browser.travel(-1)
        self.assertEqual(self.scrolled(), place)
        self.assert_in_sight(":focus")
