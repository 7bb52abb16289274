"""The editors keep every byte that is not ours, on chosen texts and on generated ones."""

import json
import random
import unittest

from coldstart.agents.editors import json_text, markdown, toml_table
from coldstart.text import jsonc, toml

TABLE = ("mcp_servers", "coldstart")
GAPS = ("", "", " ", "\n", "\n\t", "\r\n  ", " // a, ] }\n", '/* "x", // */', "\n// only\n")


def random_json(rng, depth=0):
    def gap():
        return rng.choice(GAPS)

    if depth > 2 or (depth and rng.random() < 0.4):
        return json.dumps(rng.choice([1, None, True, "a//b", 'x,"}', "/*", "日本"]), ensure_ascii=False)
    is_object = depth == 0 or rng.random() < 0.5
    items = [
        gap() + (f'"k{n}"{gap()}:{gap()}' if is_object else "") + random_json(rng, depth + 1) + gap()
        for n in range(rng.randint(depth == 0, 3))
    ]
    inside = ",".join(items) + ("," if items and rng.random() < 0.3 else "") + gap()
    return f"{{{inside}}}" if is_object else f"[{inside}]"


def containers(value, place=()):
    if isinstance(value, (dict, list)):
        yield place, value
        for name in value if isinstance(value, dict) else range(len(value)):
            yield from containers(value[name], (*place, name))


def damage(rng, text):
    at = rng.randrange(len(text) + 1)
    return text[:at] + rng.choice(["", *'{}[]",:/*\n#=\\\ufeff\0']) + text[at + rng.randrange(3) :]


class JsonTest(unittest.TestCase):
    def test_follows_the_indentation_and_line_endings(self):
        text = '{\r\n\t"a": 1 // mine\r\n}'
        expected = '{\r\n\t"a": 1, // mine\r\n\t"b": {\r\n\t\t"c": [\r\n\t\t\t2\r\n\t\t]\r\n\t}\r\n}'
        self.assertEqual(json_text.put(text, ("b", "c", 0), 2), expected)
        self.assertEqual(json_text.remove(expected, ("b", "c", 0)), text)

    def test_a_one_line_file_stays_on_one_line(self):
        self.assertEqual(json_text.put('{"a":[1]}', ("a", 1), {"b": 2}), '{"a":[1, {"b": 2}]}')

    def test_a_wrong_shape_names_its_line(self):
        with self.assertRaisesRegex(ValueError, "line 3: hooks.Stop must be a list"):
            json_text.get('{\n"hooks": {\n"Stop": 3}}', ("hooks", "Stop"), list)

    def test_adding_then_removing_gives_the_same_bytes(self):
        rng = random.Random(1)
        for _ in range(1500):
            text = rng.choice(GAPS) + random_json(rng) + rng.choice(GAPS)
            expected = jsonc.parse(text)
            place, container = rng.choice(list(containers(expected)))
            was_empty, name = not container, "ours" if isinstance(container, dict) else len(container)
            container.update(ours={"x": [1]}) if name == "ours" else container.append({"x": [1]})
            added = json_text.put(text, (*place, name), {"x": [1]})
            self.assertEqual(jsonc.parse(added), expected, text)
            if not was_empty:
                self.assertEqual(json_text.remove(added, (*place, name)), text)

    def test_removing_any_item_keeps_the_others(self):
        rng = random.Random(2)
        for _ in range(1500):
            text = random_json(rng)
            expected = jsonc.parse(text)
            choices = [found for found in containers(expected) if len(found[1]) > 1]
            if choices:
                place, container = rng.choice(choices)
                name = rng.choice(list(container) if isinstance(container, dict) else range(len(container)))
                del container[name]
                self.assertEqual(jsonc.parse(json_text.remove(text, (*place, name))), expected, text)

    def test_damaged_text_is_edited_or_refused_with_a_line(self):
        rng = random.Random(3)
        for _ in range(1500):
            text = damage(rng, random_json(rng))
            try:
                before = json_text.get(text, (), dict)
            except ValueError as error:
                self.assertRegex(str(error), r"^line \d+: ")
            else:
                self.assertEqual(jsonc.parse(json_text.put(text, ("ours",), 1)), {**before, "ours": 1})


class TomlTest(unittest.TestCase):
    PIECES = ('a = "[mcp_servers.coldstart]"', "# note", "", "[mcp_servers.other]", "[[list]]",
              'b = """\n[mcp_servers.coldstart]\n"""', "c = [\n 1, # one\n]")  # fmt: skip

    def test_keeps_the_users_keys_and_comments(self):
        text = '[mcp_servers."coldstart"] # ours\ncommand = "node" # old\nenv = { A = "1" }\n\n# next\n[b]\n'
        edited = toml_table.put(text, TABLE, {"command": "coldstart", "args": []})
        self.assertEqual(edited, text.replace('"node"', '"coldstart"').replace("}\n", "}\nargs = []\n"))
        self.assertEqual(toml_table.remove(edited, TABLE), "# next\n[b]\n")

    def test_sub_tables_go_too(self):
        text = 'x = 1\n\n[mcp_servers.coldstart]\na = 1\n\n[mcp_servers.coldstart.env]\nA = "1"\n'
        self.assertEqual(toml_table.remove(text, TABLE), "x = 1\n")

    def test_an_inline_table_is_refused(self):
        with self.assertRaisesRegex(ValueError, "line 2: mcp_servers is written inline"):
            toml_table.put("\nmcp_servers = { other = {} }\n", TABLE, {"command": "x"})

    def test_generated_files_come_back_or_are_refused(self):
        rng = random.Random(4)
        for _ in range(1000):
            lines = rng.sample(self.PIECES, rng.randint(1, 5))
            text = ("\n".join(lines) + "\n" * rng.randrange(3)).replace("\n", rng.choice(["\n", "\r\n"]))
            edited = toml_table.put(text, TABLE, {"command": 'a "b"', "args": ["é\\"]})
            self.assertEqual(
                toml.parse(edited)["mcp_servers"]["coldstart"], {"command": 'a "b"', "args": ["é\\"]}
            )
            self.assertEqual(toml_table.remove(edited, TABLE), text)
            try:
                toml_table.put(damage(rng, edited), TABLE, {"command": "c"})
            except ValueError as error:
                self.assertRegex(str(error), r"^line \d+: ")


class MarkdownTest(unittest.TestCase):
    def test_a_block_is_refreshed_where_it_stands(self):
        text = f"a\n\n{markdown.START}\nwas\n{markdown.END}\n\nb\n"
        self.assertEqual(markdown.put_block(text, "new"), text.replace("was", "new"))
        self.assertEqual(markdown.remove_block(text), "a\n\nb\n")

    def test_a_block_without_its_end_is_refused(self):
        with self.assertRaisesRegex(ValueError, "line 2: "):
            markdown.remove_block(f"a\n{markdown.START}\nthe user's own words\n")

    def test_generated_files_come_back(self):
        rng = random.Random(5)
        pieces = ("# Rules", "", " ", f"See `{markdown.START}`", "Not @coldstart.md here", "- é")
        for _ in range(1000):
            text = rng.choice(["\n", "\r\n"]).join(rng.choices(pieces, k=rng.randrange(6)))
            with_block = markdown.put_block(text, "x\n\ny", on_top=bool(text) and rng.random() < 0.5)
            self.assertEqual(markdown.put_block(with_block, "x\n\ny"), with_block)
            self.assertEqual(markdown.remove_block(with_block), text)
            self.assertEqual(
                markdown.remove_line(markdown.add_line(text, "@coldstart.md"), "@coldstart.md"), text
            )
