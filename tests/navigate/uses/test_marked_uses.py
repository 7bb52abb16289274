"""No use of a symbol is filed under its name's other meanings, and writes are told from reads."""

from pathlib import Path

from tests.link.test_marked_calls import read_case
from tests.support import RepoTest


class MarkedUsesTest(RepoTest):
    def test_each_use_is_listed_as_it_is_marked(self):
        files, marks = {}, {}
        for case in (
            Path(__file__).with_name("marked_uses.txt").read_text(encoding="utf-8").split("\n=== ")[1:]
        ):
            folder, (texts, marked) = case.partition("\n")[0], read_case(case)
            for path, text in texts.items():
                is_jvm = path.endswith((".java", ".kt", ".scala", ".groovy"))
                files[f"{folder}/{path}"] = f"package {folder}s; " * is_jvm + text
            for path, line, mark in marked:
                wanted, home, name = mark.split(":")
                marks.setdefault((f"{folder}/{home}", name), []).append((f"{folder}/{path}", line, wanted))
        self.repository(files)
        for (home, name), marked in marks.items():
            symbol = self.json("gs", home, "--symbol", name)["symbols"][0]
            for path, line, wanted in marked:
                uses, callers, mentions = (
                    [it for it in symbol.get(key, ()) if (it["path"], it["line"]) == (path, line)]
                    for key in ("uses", "callers", "mentions")
                )
                is_resolved = any(it["certainty"] == "resolved" for it in uses + callers)
                accesses = {it["access"] for it in uses}
                holds = {
                    "R": is_resolved,
                    "G": is_resolved and accesses == {"read"},
                    "W": "write" in accesses,
                    "P": uses or callers or mentions,
                    "N": not is_resolved,
                }
                with self.subTest(name, path=path, line=line, wanted=wanted):
                    self.assertTrue(holds[wanted])
