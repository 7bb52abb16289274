"""What ``gs`` finds where no line has the text as it was asked for."""

import json

from tests.support import RepoTest

MESSAGES = {
    "a.py": 'raise Error(f"Card {number} was declined by the bank")\nlog("Card %s was declined by the shop", n)\n',
    "b.go": 'package b\nvar e = fmt.Errorf("payment failed: %w", err)\nvar f = "was declined"\n',
    "en.yml": "declined: Card %{number} was declined by the bank\n",
    "tests/test_a.py": 'assert text == "payment failed: Card 7 was declined by the bank"\n',
}
STYLES = {
    "shop.proto": "message Order {\n  int32 retry_count = 1;\n}\n",
    "main.go": "package main\nfunc f() { print(order.RetryCount) }\n",
    "web.ts": "show(order.retryCount)\nshow(order.maxRetryCount)\nconst retryCount = order.retry_count\n",
    "cli.rs": 'fn f() { arg().long("retry-count"); }\n',
}


def places(entries):
    return [(it["path"], it["line"]) for it in entries]


class MessageTest(RepoTest):
    def formats(self, message):
        done = self.run_cli("gs", message, "--json")
        self.assertEqual(done.returncode, 2)
        return places(json.loads(done.stdout)["formats"])

    def test_a_filled_in_and_wrapped_message_finds_its_format_strings(self):
        self.write(MESSAGES)
        message = "payment failed: Card 42 was declined by the bank"
        self.assertEqual(self.formats(message), [("a.py", 1), ("en.yml", 1), ("b.go", 2)])
        self.assertEqual(self.formats("payment failed: timed out"), [("b.go", 2)])
        self.assertIn("a.py:1: raise Error(", self.run_cli("gs", message).stdout)

    def test_a_message_that_nothing_writes(self):
        self.write(MESSAGES)
        self.assertEqual(self.formats("the bank has closed for today"), [])


class StyleTest(RepoTest):
    def test_a_field_as_other_languages_write_it(self):
        self.write(STYLES)
        [field] = self.json("gs", "retry_count")["symbols"]
        self.assertEqual(
            [(it["name"], it["path"], it["line"]) for it in field["otherStyles"]],
            [("RetryCount", "main.go", 2), ("retry-count", "cli.rs", 1), ("retryCount", "web.ts", 1)],
        )
        self.assertIn("RetryCount: main.go:2", self.cli("gs", "retry_count"))

    def test_a_flag_that_is_declared_without_its_dashes(self):
        self.write(STYLES | {"README.md": "Pass --retry-count.\n"})
        self.assertIn("retry-count: cli.rs:1", self.cli("gs", "--", "--retry-count"))

    def test_a_variable_of_the_environment_with_the_programs_prefix(self):
        self.write(STYLES)
        self.assertIn("retry-count: cli.rs:1", self.run_cli("gs", "SHOP_RETRY_COUNT").stdout)

    def test_a_nested_key_with_hyphens(self):
        self.write(
            {
                "en.json": '{"cart": {\n"is-empty": "-"},\n"box": {"is-empty": "-"}}',
                "a.js": "t('cart.is-empty')",
            }
        )
        self.assertEqual(places(self.json("gs", "cart.is-empty")["mentions"]), [("a.js", 1), ("en.json", 2)])

    def test_a_variable_is_not_its_type_in_another_style(self):
        self.write({"a.ts": "export class OrderLine {}\n", "b.ts": "const orderLine = 1\n"})
        self.assertEqual(self.json("gs", "a.ts", "--symbol", "OrderLine")["symbols"][0]["otherStyles"], [])


class FalseLeadTest(RepoTest):
    def test_a_message_that_only_a_test_spells_out(self):
        self.write(
            {
                "stock.py": "text = 'a maximum of %(max)d can be bought'\n",
                "test_stock.py": "assert text == 'a maximum of 5 can be bought'\n",
            }
        )
        self.assertRegex(self.cli("gs", "a maximum of 5 can be bought"), "(?s)test_stock.py:1.* stock.py:1")

    def test_a_url_is_near_no_hidden_file(self):
        self.write({".coveragerc": "[run]\n", "a3.py": "\n"})
        self.assertNotIn("Near", self.run_cli("gs", "/basket/add/3/").stderr)

    def test_a_setting_and_a_records_field_are_not_taken_for_a_librarys(self):
        record = (
            "import { Record } from 'orm'\nclass Job extends Record {\n  f() { return this.retryCount }\n}\n"
        )
        self.write({"job.js": record, "form.js": "export class Form {\n  retryCount = 0\n}\n"})
        self.write(
            {"defaults.py": "SHOP_OPEN = 1\n", "a.py": "from web import settings\nsettings.SHOP_OPEN\n"}
        )
        for name, place in (("SHOP_OPEN", ("a.py", 2)), ("retryCount", ("job.js", 3))):
            [symbol] = self.json("gs", name)["symbols"]
            self.assertEqual(places(symbol["uses"]), [place])

    def test_a_fixture_is_used_by_the_tests_that_take_it(self):
        taker = "def test_a(session): pass\n"
        self.write(
            {"a/conftest.py": "@fixture\ndef session(): pass\n", "a/test_a.py": taker, "b/test_b.py": taker}
        )
        self.assertEqual(places(self.json("gs", "session")["symbols"][0]["uses"]), [("a/test_a.py", 1)])
