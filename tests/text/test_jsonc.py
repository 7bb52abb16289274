import unittest

from coldstart.text import jsonc


class JsoncTest(unittest.TestCase):
    def test_comments_trailing_commas_and_a_bom_are_read(self):
        text = (
            '\ufeff// top\r\n{\r\n\t"a": [1, 2, /* two */ ],\r\n\t"b": {"c": null, // why\r\n},\r\n} // end'
        )
        self.assertEqual(jsonc.parse(text), {"a": [1, 2], "b": {"c": None}})

    def test_strings_keep_what_looks_like_a_comment_or_a_comma(self):
        text = r'{"url": "http://x/*y*/", "glob": "a,]", "quote": "\"// z\\", }'
        self.assertEqual(jsonc.parse(text), {"url": "http://x/*y*/", "glob": "a,]", "quote": '"// z\\'})

    def test_plain_json_keeps_offsets_and_lines(self):
        self.assertEqual(jsonc.to_plain_json("[1, /* a\nb */ ]"), "[1      \n     ]")

    def test_an_error_names_its_line(self):
        cases = {
            "": 1,
            '/* a\nb */\n{"a" 1}': 3,
            '{\n"a": "open\n}': 2,
            "[1]\n/* open": 2,
            "[1]\n/*/": 2,
            "\n[,]": 2,
            "\n\n[1,,]": 3,
            "[" * 200_000: 1,
        }
        for text, line in cases.items():
            with self.subTest(text=text[:30]), self.assertRaisesRegex(ValueError, f"^line {line}: "):
                jsonc.parse(text)
