import random
import unittest

from coldstart.navigate.find.reading.query_text import LONGEST_QUERY, parse_query
from coldstart.navigate.find.reading.terms import CODE, MESSAGE, PASTED, PROSE, QUOTED, TITLE
from coldstart.system.errors import Refusal

ISSUE = """Coupon is applied twice
<!-- Please search the forum first -->
### Describe the bug

The basket says "discount exceeds the total" when a voucher meets `Basket.apply`.

### Steps to reproduce

- [x] I have read the guidelines
```python
basket = make_basket(shipping=None)
```
ValueError: negative amount for line 7

### Environment

* Operating system: Ubuntu
* numpy: 1.24.3

### Additional context
pandas==2.0.1
See https://example.org/shop/blob/main/shop/basket.py#L40-L44
"""


def frames(text):
    return [[(f.path, f.line, f.function) for f in trace] for trace in parse_query(text).traces]


class ReportTest(unittest.TestCase):
    def test_each_word_is_counted_where_it_stands(self):
        counts = {term.text.lower(): term.counts for term in parse_query(ISSUE).terms}
        self.assertEqual(
            [counts["coupon"][TITLE], counts["voucher"][PROSE], counts["shipping"][CODE]], [1, 1, 1]
        )

    def test_a_form_and_a_list_of_versions_give_no_terms(self):
        terms = {term.joined for term in parse_query(ISSUE).terms}
        boilerplate = {"forum", "steps", "guidelines", "environment", "ubuntu", "numpy", "pandas", "context"}
        self.assertEqual(terms & boilerplate, set())

    def test_names_paths_and_quotations(self):
        query = parse_query(ISSUE)
        self.assertEqual(query.names, {"Basket.apply": PROSE})
        self.assertEqual(query.paths, {"https://example.org/shop/blob/main/shop/basket.py": 40})
        self.assertEqual(
            [(quote.kind, quote.text) for quote in query.quotes],
            [
                (QUOTED, "discount exceeds the total"),
                (MESSAGE, "negative amount for line 7"),
                (PASTED, "basket = make_basket(shipping=None)"),
            ],
        )

    def test_windows_line_endings_make_no_difference(self):
        plain, saved = parse_query(ISSUE), parse_query(ISSUE.replace("\n", "\r\n"))
        self.assertEqual([(t.text, t.counts) for t in plain.terms], [(t.text, t.counts) for t in saved.terms])

    def test_a_report_on_one_line_has_its_first_sentence_for_a_title(self):
        query = parse_query("Coupon is applied twice. " + "The basket shows a lower total than before. " * 5)
        self.assertEqual([t.text for t in query.terms if t.counts[TITLE]], ["Coupon", "applied", "twice"])

    def test_the_longest_report_keeps_its_title_and_a_name_at_its_end(self):
        chance = random.Random(1)
        filler = " ".join(
            "".join(chance.choices("bcdfghklmnprt", k=7)) for _ in range(LONGEST_QUERY // 8 - 10)
        )
        terms = [term.text for term in parse_query(f"Coupon twice\n{filler}\nin `apply_coupon`").terms]
        self.assertLessEqual(len(terms), 120)
        self.assertLessEqual({"Coupon", "apply_coupon"}, set(terms))

    def test_any_text_is_read_or_refused(self):
        chance = random.Random(2)
        pieces = [
            *ISSUE.split(" "),
            *"\n\n\n\"'`:#/.²",
            "```",
            "<!--",
            "at ",
            "a.py:",
            "\udc80",
            "库存",
            "\x0c",
        ]
        read = 0
        for _ in range(300):
            try:
                read += bool(parse_query("".join(chance.choices(pieces, k=chance.randrange(60)))).terms)
            except Refusal as refusal:
                self.assertIn("needs words", str(refusal))
        self.assertGreater(read, 250)


class TraceTest(unittest.TestCase):
    def test_the_deepest_frame_comes_first_in_every_runtime(self):
        traces = {
            "py": 'Traceback (most recent call last):\n  File "a/out.py", line 9, in outer\n    inner()\n'
            '  File "a/in.py", line 3, in inner\n    fail()',
            "js": "    at Shop.inner (a/in.js:3:7)\n    at async outer (a/out.js:9:1)",
            "java": "\tat a.in.inner(in.java:3)\n\tat java.base/a.out.outer(out.java:9)",
            "rb": "a/in.rb:3:in `inner'\n\tfrom a/out.rb:9:in 'Shop#outer'",
            "cs": "   at Shop.inner(Int32 n) in a\\in.cs:line 3\n   at Shop.outer() in a\\out.cs:line 9",
            "c": "#0  0x01 in inner (n=1) at a/in.c:3\n#1  0x02 in outer () at a/out.c:9",
        }
        for ending, trace in traces.items():
            with self.subTest(ending):
                expected = [(f"a/in.{ending}", 3, "inner"), (f"a/out.{ending}", 9, "outer")]
                self.assertEqual(frames("It crashes\n" + trace), [expected])

    def test_a_generated_function_goes_by_the_one_that_holds_it(self):
        for frame in (
            "at a.Cart$In.lambda$pay$0(Cart.java:7)",
            "at a.Cart.$anonfun$pay$1$adapted(Cart.scala:7)",
            "at a.CartKt.pay$lambda$2(Cart.kt:7)",
            "at a.CartKt.pay$default(Cart.kt:7)",
            "at Shop.Cart.<>c.<pay>b__3_0(Int32 n) in a\\Cart.cs:line 7",
            "at Shop.Cart.<pay>d__3.MoveNext() in a\\Cart.cs:line 7",
        ):
            [[(_, line, function)]] = frames("It crashes\n  " + frame)
            self.assertEqual((line, function), (7, "pay"), frame)

    def test_frames_that_give_only_a_line(self):
        traces = {
            "go": "main.inner(0x1)\n\ta/in.go:3 +0x1d\nmain.outer()\n\ta/out.go:9 +0x20",
            "rs": "   0: shop::inner\n      at a/in.rs:3:5\n   1: shop::outer\n      at a/out.rs:9:5",
            "php": "#0 a/in.php(3): Shop->fail()\n#1 a/out.php(9): Shop->inner()",
        }
        for ending, trace in traces.items():
            with self.subTest(ending):
                self.assertEqual(frames(trace), [[(f"a/in.{ending}", 3, ""), (f"a/out.{ending}", 9, "")]])

    def test_a_notebook_prints_source_between_its_frames(self):
        trace = "It crashes\n~/a/out.py in outer(n)\n      8 x = 1\n----> 9 inner()\n\nFile ~/a/in.py:3, in A.inner()\n"
        self.assertEqual(frames(trace), [[("~/a/in.py", 3, "inner"), ("~/a/out.py", 0, "outer")]])
