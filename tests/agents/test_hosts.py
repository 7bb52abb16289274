"""What the real clients sent, replayed; and what no client should send."""

import json
import random
import subprocess
import sys
import unittest

from coldstart.agents.activity import shell
from coldstart.agents.hooks.entry import MAX_INPUT_BYTES
from coldstart.agents.hooks.observe import transcripts
from coldstart.agents.hosts import registry
from coldstart.system import portable
from tests.agents.support import RECORDED, HookTest, text_of
from tests.support import LAUNCHER

ODD_VALUES = (None, True, -1, 1.5, "", "\0", "\ud800", "x" * 5000, [], [[]], [1, "a"], {}, {"command": 1})


def mutated(rng, value):
    """The value with one of its parts replaced by something odd."""
    if isinstance(value, (dict, list)) and value and rng.random() < 0.9:
        copy = type(value)(value)
        key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
        copy[key] = mutated(rng, value[key])
        return copy
    return rng.choice(ODD_VALUES)


class ReplayTest(HookTest):
    def localised(self, name):
        text = (RECORDED / name).read_text().replace("/home/user", self.home.as_posix())
        return text.replace('"/repo', f'"{self.root.as_posix()}').replace("file:///repo", self.root.as_uri())

    def replay(self, host, name="hook-sequence.jsonl"):
        """The answers that were given, with their events."""
        self.note("src/a.py", "The function a gives the base rate.", ["a() return"])
        answers = []
        for line in self.localised(f"{host}/{name}").splitlines():
            event = json.loads(line)
            is_edit = event.get("tool_name") in ("Edit", "Write", "apply_patch")
            if is_edit and event["hook_event_name"].lower() == "posttooluse":
                self.write({"src/a.py": "def a():\n    return 3\n"})
            answers.append((event["hook_event_name"], self.send(line.encode(), host)))
        self.assertEqual(self.logged_errors(), "")
        return [(event, answer) for event, answer in answers if answer]

    def test_gemini_opencode_and_copilot(self):
        for host, edit in (("gemini", "replace"), ("opencode", "edit"), ("copilot", "Edit")):
            with self.subTest(host):
                self.write({"shop/cart.py": f"rate = 2\n{host} = 1\n", "shop/pay.py": "paid = 0\n"})
                self.note("shop/cart.py", "Coupons apply before tax.", ["coupon pricing"])
                said, as_claude = [], []
                for line in self.localised(f"{host}/hook-sequence.jsonl").splitlines():
                    if json.loads(line).get("tool_name") == edit:
                        self.write({"shop/cart.py": f"rate = 9\n{host} = 1\n"})
                    said.append(text_of(self.send(line.encode(), host)))
                    as_claude.append(registry.load("claude").parse(json.loads(line)))
                self.assertRegex("".join(said), r"(?s)Coupons apply.*evidence changed.*pay.py \(edited")
                self.assertEqual((self.logged_errors(), any(as_claude)), ("", False))

    def test_copilot_in_vs_code_and_its_subagents(self):
        def fire(event, **fields):
            payload = {"hookEventName": event, "sessionId": "s", "cwd": str(self.root), **fields}
            return self.send(json.dumps(payload).encode(), "copilot")

        edits = {
            "replacements": [{"filePath": str(self.root / f"src/{n}.py"), "newString": "x"} for n in "ab"]
        }
        fire("PostToolUse", tool_name="multi_replace_string_in_file", tool_input=edits)
        child = {"session_id": "c", "agent_id": "c", "parent_agent_id": "s"}
        fire("PostToolUse", tool_name="Read", tool_input={"path": "src/c.py"}, **child)
        verdict = fire("Stop")["hookSpecificOutput"]
        self.assertEqual(verdict["decision"], "block")
        self.assertRegex(verdict["reason"], r"(?s)a.py \(edited.*b.py \(edited.*c.py \(read")

    def test_a_root_as_cursor_writes_it_on_windows(self):
        self.assertEqual(
            registry.load("cursor").folder_of({"workspace_roots": ["/c:/my work"]}), "c:/my work"
        )

    def test_claude_code_and_codex(self):
        for host in ("claude", "codex"):
            with self.subTest(host):
                self.write({"src/a.py": "def a():\n    return 1\n"})
                (first, stale), (second, capture) = self.replay(host)
                self.assertEqual((first, second), ("PostToolUse", "Stop"))
                context = {"hookEventName": "PostToolUse", "additionalContext": text_of(stale)}
                self.assertEqual(stale, {"hookSpecificOutput": context})
                self.assertIn("[evidence changed: src/a.py]", text_of(stale))
                self.assertEqual(capture, {"decision": "block", "reason": text_of(capture)})
                self.assertRegex(
                    text_of(capture), r"a.py \(edited; stale.*\n.*c.py \(edited.*\n.*b.py \(read"
                )

    def test_cursor(self):
        answers = self.replay("cursor", "hook-sequence.constructed.jsonl")
        shapes = [(event, list(answer)) for event, answer in answers]
        self.assertEqual(shapes, [("postToolUse", ["additional_context"]), ("stop", ["followup_message"])])

    def test_claudes_hooks_are_silent_inside_cursor(self):
        self.edit("src/a.py")
        self.assertEqual(self.stop(cursor_version="3"), "")

    def test_transcripts_alone_are_evidence_enough(self):
        sessions = {
            "claude/transcript.jsonl": "ac", "codex/rollout.code-mode.jsonl": "ac",
            "codex/rollout.direct-tools.jsonl": "acd", "codex/rollout.v0.142.jsonl": "acd",
            "cursor/transcript.constructed.jsonl": "a",
        }  # fmt: skip
        path = self.scratch / "transcript.jsonl"
        for name, edited in sessions.items():
            path.write_text(self.localised(name))
            said = self.fire(
                "Stop", name.split("/")[0], session_id=name, transcript_path=str(path), status="completed"
            )
            expected = [f"- src/{file}.py (edited; no note)" for file in edited] + [
                "- src/b.py (read; no note)"
            ]
            self.assertEqual([line for line in said.split("\n") if line.startswith("- ")], expected, name)

    def test_subagents_transcripts(self):
        self.bash("cat src/c.py src/d.py")
        child = self.scratch / "s/subagents/agent-1.jsonl"
        child.parent.mkdir(parents=True)
        child.write_text(self.localised("claude/transcript.subagent.jsonl"))
        self.assertIn("src/b.py", self.stop(transcript_path=str(self.scratch / "s.jsonl")))
        child.write_text(self.localised("codex/rollout.subagent.jsonl"))
        agent = {"host": "codex", "session_id": "t", "agent_id": "1"}
        self.bash("cat src/c.py src/d.py", **agent)
        self.assertIn("src/a.py", self.fire("SubagentStop", agent_transcript_path=str(child), **agent))

    def test_a_failed_edit_is_no_evidence(self):
        call = {"type": "tool_use", "id": "1", "name": "Edit", "input": {"file_path": "src/a.py"}}
        result = {"type": "tool_result", "tool_use_id": "1", "is_error": True}
        self.write(
            {"t.jsonl": "".join(json.dumps({"message": {"content": [b]}}) + "\n" for b in (call, result))}
        )
        patch = {"command": "*** Begin Patch\n*** Update File: src/b.py\n*** End Patch"}
        self.fire(
            "PostToolUse", "codex", tool_name="apply_patch", tool_input=patch, tool_response="no such lines"
        )
        self.assertEqual(self.stop(transcript_path=str(self.root / "t.jsonl")), "")


class BadInputTest(HookTest):
    def test_garbage_gets_silence(self):
        for content in (
            b"",
            b"[]",
            b"{",
            b"\xff\x00",
            b"[" * 100_000,
            self.payload("Stop", cwd="/nowhere/\0"),
        ):
            self.assertEqual(self.send(content), {})
        self.assertEqual(self.run_cli("hook").returncode, 0)
        self.assertEqual(self.run_cli("hook", "--no-such", "flag").returncode, 0)

    def test_the_limit_is_logged(self):
        self.assertEqual(self.send(b" " * (MAX_INPUT_BYTES + 1)), {})
        self.assertIn("over 32 MB", self.logged_errors())

    def test_boms_and_utf16(self):
        for session, encode in enumerate(
            (lambda text: ("\ufeff\ufeff" + text).encode(), lambda t: t.encode("utf-16"))
        ):
            self.edit("src/a.py", session_id=str(session))
            self.assertTrue(self.send(encode(self.payload("Stop", session_id=str(session)).decode())))

    def test_a_pipe_that_stays_open(self):
        self.edit("src/a.py")
        command = [sys.executable, str(LAUNCHER), "hook", "claude"]
        with subprocess.Popen(
            command, env=self.env, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        ) as process:
            process.stdin.write(self.payload("Stop"))
            process.stdin.flush()
            self.assertIn(b"src/a.py", process.stdout.read())

    def test_mutated_payloads_and_transcripts_raise_nothing(self):
        rng = random.Random(1)
        rows = [
            json.loads(line)
            for path in sorted(RECORDED.glob("*/*.jsonl"))
            for line in path.read_text().splitlines()
        ]
        payloads = [row for row in rows if "hook_event_name" in row]
        events = []
        for _ in range(3000):
            payload = mutated(rng, rng.choice(payloads))
            events += [host.parse(payload) for host in registry.everyone() if isinstance(payload, dict)]
        self.assertGreater(len(list(filter(None, events))), 3000)
        path = self.scratch / "t.jsonl"
        path.write_text("".join(json.dumps(mutated(rng, rng.choice(rows))) + "\n" for _ in range(4000)))
        for event in {event.host: event for event in events if event}.values():
            actions, offset = transcripts.actions_since(event, str(path), 0)
            self.assertEqual(bool(actions), bool(registry.load(event.host).call_marks))
            self.assertEqual(offset, path.stat().st_size)


class ShellTest(unittest.TestCase):
    def test_what_commands_do(self):
        cases = {
            "cd src && cat 'a b.py' 2>&1 | head": "read:src/a b.py",
            "X=1 nl -ba a.py # cat b.py": "read:a.py",
            "echo 'cat a.py > b.py'": "",
            "cat > a.py <<'EOF'\ncat b.py > c.py\nEOF\ntail d.py": "edit:a.py read:d.py",
            "echo x | tee -a a.py >> b.py": "edit:a.py edit:b.py",
            "perl -pi.bak a.py": "edit:a.py",
            "python3 - <<EOF\nopen('a.py', 'w').write('x')\nEOF": "edit:a.py",
            'bash -lc "cat a.py"': "read:a.py",
            "Set-Location src; Get-Content a.py | Set-Content -Path b.py": "read:src/a.py edit:src/b.py",
            "& py tools/coldstart.py gs a.py; Select-String x *.py": "query: search:",
            "false || git grep x": "search:",
            "python3 tools/coldstart.pyz gs a.py": "query:",
        }
        for line, expected in cases.items():
            found = " ".join(f"{action.kind}:{action.subject}" for action in shell.actions_of(line, ""))
            self.assertEqual(portable.slashed(found), expected, line)

    def test_no_line_fails_and_no_compound_is_a_lone_find(self):
        rng = random.Random(2)
        pieces = [*"'\"\\<>|&;()#`$ \n\0", "<<", "EOF", "cat ", "sh -c ", "cd ", "a.py", "python -c ", "2"]
        for _ in range(5000):
            line = "".join(rng.choices(pieces, k=rng.randrange(14)))
            shell.actions_of(line, "/nowhere")
            self.assertEqual(shell.lone_find(f"coldstart find x; ls {line}"), [])
