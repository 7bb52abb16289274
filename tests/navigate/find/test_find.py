import json

from tests.support import RepoTest, needs_git

SHOP = {
    "shop/session.py": """
        from shop.cookies import sign_cookie


        class Session:
            def refresh(self):
                # the expiry moves on each visit
                return sign_cookie(self)
        """,
    "shop/cookies.py": "def sign_cookie(value):\n    return value\n",
    "shop/views.py": "from shop.session import Session\n\n\ndef visit():\n    Session().refresh()\n",
    "tests/test_session.py": "def test_session_expiry():\n    assert only_in_tests\n",
    "docs/sessions.md": "# Sessions\nA cookie holds it.\n",
    "static/site.css": ".cookie-banner {}\n",
}


class FindTest(RepoTest):
    def setUp(self):
        super().setUp()
        self.repository(SHOP)

    def test_a_version_is_matched_as_written(self):
        self.write({"needs.txt": "jinja>=3.1.2\n", "numbers.py": "a = [3, 1, 2, 312]\n"})
        self.assertEqual(self.ranked("3.1.2"), ["needs.txt"])
        self.assertIn("No indexed file contains 3.2.1", self.cli("find", "3.2.1"))

    def test_a_hash_in_a_lock_file_gives_no_words_but_is_still_found(self):
        self.write({"a.lock": "integrity sha512-Qx/Session+Zebra0123456789abcdefghij==\n"})
        self.assertNotIn("a.lock", self.ranked("session"))
        self.assertEqual(self.ranked("Zebra0123456789abcdefghij"), ["a.lock"])

    def test_the_page_carries_the_evidence(self):
        page = self.cli("find", "session", "cookie", "expiry", "nowhere")
        lines = page.split("\n")
        self.assertEqual(lines[0], "No indexed file contains nowhere.")
        self.assertEqual(lines[1], "shop/session.py [3/4] defines session; imports cookie; mentions expiry")
        for expected in (
            "  Symbols: Session.refresh 5-7, Session 4-7",
            "  6: # the expiry moves on each visit",
            "shop/session.py -> shop/cookies.py",
            "Prose: docs/sessions.md [2/4]",
            "Stylesheets: static/site.css [1/4]",
            "1 test file with a term (--tests): tests/test_session.py",
        ):
            self.assertIn(expected, page)

    def test_json_has_the_documented_keys(self):
        data = self.json("find", "session", "cookie")
        self.assertEqual((data["terms"], data["nFiles"]), (["session", "cookie"], 6))
        row = next(row for row in data["ranked"] if row["path"] == "shop/session.py")
        self.assertEqual((row["coverage"], row["defines"], row["inPath"]), (2, ["session"], ["session"]))
        scores = [row["score"] for row in data["ranked"]]
        self.assertEqual(scores, sorted(scores, reverse=True))

    def test_json_is_one_object_when_nothing_matches_and_on_failure(self):
        self.assertEqual(self.ranked("nowhere"), [])
        done = self.run_cli("find", "--json")
        self.assertEqual((done.returncode, list(json.loads(done.stdout))), (1, ["error"]))

    def test_filters(self):
        self.assertEqual(self.ranked("only_in_tests"), [])
        self.assertNotIn("No indexed file", self.cli("find", "only_in_tests"))
        self.assertEqual(self.ranked("only_in_tests", "--tests"), ["tests/test_session.py"])
        self.assertEqual(
            sorted(self.ranked("cookie", "--path", "*.{md,css}")), ["docs/sessions.md", "static/site.css"]
        )
        self.assertEqual(self.ranked("cookie", "--path=shop,!**/session.py"), ["shop/cookies.py"])
        self.assertEqual(len(self.ranked("session", "cookie", "--max", "2")), 2)

    def test_translations_are_listed_apart(self):
        self.write(
            {f"locale/{code}/shop.po": 'msgid "session cookie expiry"\n' for code in ("de", "fr", "ja", "nl")}
        )
        lines = self.cli("find", "session", "cookie", "expiry").split("\n")
        self.assertEqual([line.split()[0] for line in lines if ".po" in line], ["Prose:"])

    def test_via_names_the_links(self):
        self.assertIn(
            "shop/views.py -> shop/session.py: Session, Session.refresh", self.cli("find", "session", "--via")
        )

    def test_an_absent_term_gets_near_spellings(self):
        self.assertIn("No indexed file contains sesion. Near: Session.", self.cli("find", "sesion"))
        self.assertIn("Near: sign_cookie", self.cli("find", "sign_cokie"))
        self.assertIn("Near: only_in_tests", self.cli("find", "only_in_tsets"))

    def test_the_start_and_the_inside_of_a_word_are_found(self):
        self.assertEqual(self.ranked("expir"), ["shop/session.py"])
        self.assertEqual(self.ranked("xpir"), ["shop/session.py"])

    def test_a_long_name_is_found_inside_a_longer_one_and_not_in_its_scattered_pairs(self):
        self.write({"a.py": "fetchUserNameQuickly\n", "b.py": "fetch_user, user_name\n"})
        self.assertEqual(self.ranked("fetch_user_name"), ["a.py"])

    def test_commit_subjects_bridge_a_symptom_to_the_code(self):
        for number in range(3):
            self.commit(
                {"shop/cookies.py": SHOP["shop/cookies.py"] + "#" * number + "\n"}, "Fix the login timeout"
            )
        self.assertEqual(self.ranked("timeout"), ["shop/cookies.py"])
        self.assertIn("shop/cookies.py [0/1] its commits mention timeout", self.cli("find", "timeout"))

    @needs_git
    def test_notes_are_shown_and_their_words_count(self):
        spec = {"type": "file-single", "path": "shop/cookies.py", "summary": "Guards against tampering."}
        self.cli("kb", "write", "-", stdin=json.dumps(spec))
        self.assertEqual(self.ranked("tampering"), ["shop/cookies.py"])
        self.assertRegex(
            self.cli("find", "cookie"), r"Summary: \[fresh\].* Guards against tampering\. \(\.coldstart/"
        )
        self.write({"shop/cookies.py": "def sign_cookie(): pass\n"})
        for words in (("find", "cookie"), ("gs", "cookies.py"), ("gs", "shop"), ("impact",)):
            self.assertIn("[evidence changed: shop/cookies.py]", self.cli(*words))

    def test_a_scope_on_a_query_is_its_own_and_on_index_it_lasts(self):
        self.assertEqual(self.ranked("cookie", "--include", "docs"), ["docs/sessions.md"])
        self.assertEqual(len(self.ranked("cookie")), 4)
        self.cli("index", "--exclude", "shop,static")
        self.write({"shop/new.py": "cookie\n"})
        self.assertEqual(self.ranked("cookie"), ["docs/sessions.md"])
        self.assertIn(
            "Not searched: shop, static (left out by --include or --exclude).",
            self.cli("find", "sign_cookie"),
        )

    def test_cache_dir_holds_the_index(self):
        self.assertEqual(self.ranked("sign_cookie", "--cache-dir", "cache")[0], "shop/cookies.py")
        self.assertEqual(self.json("find", "cookie", "--cache-dir", "cache")["nFiles"], 6)
        self.assertEqual(self.state_files(), [])
