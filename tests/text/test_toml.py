import random
import unittest

from coldstart.text import toml

DOCUMENT = "\n".join(
    [
        "# A comment",
        'title = "a # b \\"c\\" \\u00e9\\n"  # another',
        "path = 'C:\\dir'",
        '"quoted.key".inner = true',
        "numbers = [ 1_000, -2, 0xff, 0o7, 0b11, 1.5e3, 2E-1, -inf, # why",
        "]",
        "times = [1979-05-27 07:32:00Z, 1979-05-27, 07:32:00.5]",
        'folded = """',
        "one \\",
        '    two ""quoted"""""',
        "raw = '''",
        "[not.a.table]",
        "\\n'''''",
        "empty = ''",
        "[ server . 'a b' ]",
        "point = { x = 1, y.z = [{}] }",
        "[server]",
        "port = 80",
        "[[bin]]",
        "name = 'one'",
        "[bin.extra]",
        "[[bin]]",
        "[bin.extra]",
        "deep = false",
    ]
)
VALUE = {
    "title": 'a # b "c" \u00e9\n',
    "path": "C:\\dir",
    "quoted.key": {"inner": True},
    "numbers": [1000, -2, 255, 7, 3, 1500.0, 0.2, float("-inf")],
    "times": ["1979-05-27 07:32:00Z", "1979-05-27", "07:32:00.5"],
    "folded": 'one two ""quoted""',
    "raw": "[not.a.table]\n\\n''",
    "empty": "",
    "server": {"a b": {"point": {"x": 1, "y": {"z": [{}]}}}, "port": 80},
    "bin": [{"name": "one", "extra": {}}, {"extra": {"deep": False}}],
}


class TomlTest(unittest.TestCase):
    def test_every_kind_of_value_and_table_is_read(self):
        self.assertEqual(toml.parse(DOCUMENT), VALUE)

    def test_a_bom_and_crlf_change_nothing(self):
        self.assertEqual(toml.parse("\ufeff" + DOCUMENT.replace("\n", "\r\n") + "\r\n"), VALUE)

    def test_an_error_names_its_line_and_cause(self):
        cases = {
            "a = 1\na = 2": "line 2: the key 'a' is defined twice",
            "[a]\n\n[a]": "line 3: the table 'a' is defined twice",
            "a = 1\n[a.b]": "line 2: 'a' already has a value",
            "a = 1\n[[a]]": "line 2: 'a' already has a value",
            '\na = """open\nb = 1': "line 2: the string is never closed",
            'a = "\\q"': "line 1: the string has an unknown escape",
            'a = "\\UFFFFFFFF"': "line 1: the string has an unknown escape",
            "a = [1\n2]": "line 2: expected ',' or ']'",
            "a = 1 b = 2": "line 1: expected the end of the line",
            "a = 007": "line 1: the number is malformed",
            "a =": "line 1: expected a value",
            "[a": "line 1: expected ']'",
            "= 1": "line 1: expected a key",
            "a = " + "[" * 100_000: "line 1: the value is nested too deeply",
            "a." * 100_000: "line 1: the key is nested too deeply",
        }
        for text, message in cases.items():
            with self.subTest(text=text[:30]), self.assertRaisesRegex(ValueError, "^" + message):
                toml.parse(text)

    def test_damaged_text_gives_a_table_or_an_error_with_a_line(self):
        chance = random.Random(1)
        for _ in range(2000):
            start = chance.randrange(len(DOCUMENT))
            text = (
                DOCUMENT[:start] + chance.choice("[]{}\"'=.,\\\n#_") + DOCUMENT[start + chance.randrange(4) :]
            )
            try:
                self.assertIsInstance(toml.parse(text), dict)
            except ValueError as error:
                self.assertRegex(str(error), r"^line \d+: ")
