"""Overloads of one arity are told apart by the types of a call's arguments."""

from tests.link.support import LinkTest

PARAMETERS = ("int", "String", "Tile", "java.util.List<Tile>", "byte[]")
JAVA = {
    "p/Tile.java": """package p;
        class Tile { static final long MOST = 1; String name() { return ""; } Tile twin; }
    """,
    "p/Glazed.java": "package p; class Glazed extends Tile {}",
    "p/Box.java": "package p; class Box {\n"
    + "".join(f"void put({written} it) {{}}\n" for written in PARAMETERS)
    + "}",
}


class OverloadsTest(LinkTest):
    def chosen(self, files, caller, callee, name, parameters):
        [_, fitting] = self.link(files).links[caller].choices[callee][name]
        return [written for number, written in enumerate(parameters) if fitting >> number & 1]

    def in_java(self, statements):
        text = f"package p; class Use {{ String key; void run(Box box, Glazed glazed) {{\n{statements}\n}} }}"
        return self.chosen({**JAVA, "p/Use.java": text}, "p/Use.java", "p/Box.java", "Box.put", PARAMETERS)

    def test_a_local_hides_a_field_only_within_its_scope(self):
        self.assertEqual(self.in_java("for (int key = 0; key < 3; key++) {}\nbox.put(key);"), ["String"])
        self.assertEqual(self.in_java("{ int key = 0; }\nbox.put(key);"), ["String"])
        self.assertEqual(self.in_java("for (int key = 0; key < 3; key++) {\nbox.put(key); }"), ["int"])
        self.assertEqual(self.in_java("int key = 0;\nbox.put(this.key);"), ["String"])

    def test_members_subtypes_and_literals(self):
        for argument, expected in (
            ("glazed", "Tile"),
            ("glazed.twin.name()", "String"),
            ("'c'", "int"),
            ('"a, b".getBytes()', "byte[]"),
            ("List.of(glazed, glazed)", "java.util.List<Tile>"),
        ):
            with self.subTest(argument):
                self.assertEqual(self.in_java(f"box.put({argument}); // box.put(1)"), [expected])

    def test_what_is_not_known_rules_nothing_out(self):
        for statements in ("keys.forEach(key -> box.put(key));", "var key = find();\nbox.put(key);"):
            self.assertEqual(self.in_java(statements), list(PARAMETERS))

    def test_csharp(self):
        files = {
            "Box.cs": "class Box {\npublic void Put(int it) {}\npublic void Put(string it) {}\n}",
            "Use.cs": "class Use { string Key { get; }\nvoid Run(Box box) {\n{ int Key = 0; }\nbox.Put(Key);\n} }",
        }
        self.assertEqual(self.chosen(files, "Use.cs", "Box.cs", "Box.Put", ("int", "string")), ["string"])
