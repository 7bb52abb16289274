"""Which of the methods that share a name a call may reach."""

from tests.support import RepoTest


class DispatchTest(RepoTest):
    def callers(self, path, text):
        """For each definition that has some, by its first line: the lines, with `?` after a possible one."""
        self.write({path: text})
        return {
            symbol["start"]: [f"{it['line']}{'' if it['certainty'] == 'resolved' else '?'}" for it in callers]
            for symbol in self.json("gs", path)["symbols"]
            if symbol["kind"] == "method" and (callers := symbol["callers"])
        }

    def test_a_mixin_overrides_the_bases_after_it(self):
        text = (
            "class Base:\n def save(self): self.flush()\n def flush(self): pass\n"
            "class Loud:\n def flush(self): pass\n"
            "class Late:\n def flush(self): pass\n"
            "class Doc(Loud, Base, Late): pass\n"
        )
        self.assertEqual(self.callers("m.py", text), {3: ["2"], 5: ["2?"]})

    def test_an_inherited_method_implements_an_interface(self):
        text = (
            "interface Job { void run(); }\nclass Base { public void run() {} }\nclass Middle extends Base {}\n"
            "class Impl extends Middle implements Job {}\nclass Other { void run() {} }\n"
            "class Use { void f(Job job) { job.run(); } }\n"
        )
        self.assertEqual(self.callers("M.java", text), {1: ["6"], 2: ["6?"]})

    def test_a_class_fits_a_protocol_without_naming_it(self):
        text = "class Store(Protocol):\n def put(self): ...\nclass Disk:\n def put(self): pass\n"
        text += "def f(s: Store): s.put()\n"
        self.assertEqual(self.callers("m.py", text), {2: ["5"], 4: ["5?"]})

    def test_a_class_and_its_instances_each_have_the_method(self):
        script = (
            "class Parser {\n static parse(x) {}\n parse(x) {}\n again() { this.parse(1) }\n"
            " static quick() { this.parse(1) }\n}\nParser.parse(1)\nnew Parser().parse(1)\n"
        )
        self.assertEqual(self.callers("m.js", script), {2: ["5", "7"], 3: ["4", "8"]})
        ruby = (
            "class Job\n  class << self\n    def run\n      new.run\n    end\n  end\n  def run; end\n"
            "  def again\n    run\n    self.class.run\n  end\nend\nJob.run\nJob.new.run\n"
        )
        self.assertEqual(self.callers("m.rb", ruby), {3: ["10", "13"], 7: ["4", "9", "14"]})

    def test_a_call_with_another_label_is_not_resolved(self):
        text = (
            "class Tile: View {\n func move(to x: Int) {}\n func f() {\n  move(to: 1)\n  move(by: 1)\n }\n}\n"
        )
        self.assertEqual(self.callers("m.swift", text), {2: ["4", "5?"]})


class FileCallersTest(RepoTest):
    def test_a_file_lists_the_senders_of_its_tasks_too(self):
        self.write({"t.py": "@shared_task\ndef mail(): pass\n", "u.py": "from t import mail\nmail.delay()\n"})
        self.assertIn("u.py:2", self.cli("gs", "t.py", "--view", "callers"))
