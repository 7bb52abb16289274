"""One notebook shared with the real Node tool, whose executable COLDSTART_TEST_NODE_TOOL names."""

import json
import os
import subprocess
import unittest

from tests.notebook.support import NotebookTest, absence, file_note, flow, hub, lesson

NODE_TOOL = os.environ.get("COLDSTART_TEST_NODE_TOOL", "")


@unittest.skipUnless(NODE_TOOL, "needs COLDSTART_TEST_NODE_TOOL")
class NodeToolTest(NotebookTest):
    def node(self, *words, stdin=""):
        """None of the verbs used here starts its keeper."""
        done = subprocess.run(
            [NODE_TOOL, "kb", *words], cwd=self.root, env=self.env, input=stdin,
            capture_output=True, encoding="utf-8", timeout=120, check=False,
        )  # fmt: skip
        self.assertEqual((done.returncode, done.stderr), (0, ""), done.stdout)
        return done.stdout

    def test_it_reads_our_notes_without_a_warning(self):
        self.commit()
        kinds = [lesson(f"請求 {kind}", kind=kind) for kind in ("trap", "rule", "bug-cause", "rationale")]
        self.send(
            [flow(), hub(f="adds", g="doubles"), file_note("shop/fees.py"), absence("zz"), *kinds], new=True
        )
        self.put({"op": "retract", "path": "tile.py", "target": {"kind": "facet", "key": "g"}})
        self.git("mv", "tile.py", "cell.py")
        self.edit("x + 1", "x + 2", "cell.py")
        for note in ("cell.py", "how-a-fee-is-charged"):
            self.kb("verify", id=note)
        theirs, ours = json.loads(self.node("status", "--json")), self.kb("status").data
        self.assertEqual(theirs, {key: ours[key] for key in theirs})
        self.assertEqual((theirs["total"], theirs["warnings"], theirs["flagged"]), (9, 0, 0))
        seen = json.loads(self.node("lookup", "cell.py", "--json"))
        self.assertEqual(
            seen["fileNote"]["facets"], self.kb("lookup", path="cell.py").data["fileNote"]["facets"]
        )
        self.assertEqual((seen["fileNote"]["state"], len(seen["flows"])), ("fresh", 1))

    def test_we_read_its_notes_and_both_extend_one_log(self):
        self.commit()
        specs = [flow(verified=["tile.py", "shop/fees.py"]), hub(f="adds"), absence("zz")]
        self.node("write", "-", "--force", stdin=json.dumps(specs))
        self.edit("x + 1", "x + 2")
        self.put(hub(g="doubles"))
        self.node("write", "-", stdin=json.dumps(hub(h="roots")))
        changed = "[evidence changed: tile.py] symbol changed: f"
        self.assertEqual(self.labels(), {"f": changed, "g": "[fresh]", "h": "[fresh]", "step 1": changed})
        self.assertEqual((self.kb("status").data["total"], self.notebook().warnings()), (3, []))
