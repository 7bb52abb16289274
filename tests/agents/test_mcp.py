"""The MCP server over its real pipes."""

import json
import os
import random
import subprocess
import sys
import unittest
from pathlib import Path

from coldstart.agents.mcp.transport import MAX_MESSAGE_BYTES
from tests.agents.support import RECORDED, AgentTest
from tests.agents.test_hosts import mutated
from tests.support import LAUNCHER, needs_posix

SDK_PYTHON = os.environ.get("COLDSTART_TEST_MCP_PYTHON")
META = "io.modelcontextprotocol/"
PING = {"jsonrpc": "2.0", "id": "last", "method": "ping"}
LAST = {**PING, "method": "prompts/list"}  # answered in its turn, as a ping is not
SPEC = {
    "type": "file-single",
    "path": "shop/cart.py",
    "summary": "Prices a cart.",
    "identityAliases": ["basket"],
}


def request(method, request_id=1, **params):
    return {"jsonrpc": "2.0", "id": request_id, "method": method, "params": params}


def call(tool, request_id=1, **arguments):
    return request("tools/call", request_id, name=tool, arguments=arguments)


class ServerTest(AgentTest):
    def setUp(self):
        super().setUp()
        self.repository({
            "shop/cart.py": "def total(lines):\n    return sum(lines)  # 合計\n",
            "shop/pay.py": "from shop.cart import total\n\ndef pay():\n    return total([])\n",
        })  # fmt: skip

    def talk(self, *messages, flags=(), cwd=None):
        lines = [m if isinstance(m, bytes) else json.dumps(m).encode() for m in messages]
        done = subprocess.run(
            [sys.executable, str(LAUNCHER), *flags], cwd=cwd or self.root, env=self.env,
            input=b"\n".join(lines), capture_output=True, timeout=120, check=True,
        )  # fmt: skip
        self.assert_no_crash(done.stderr)
        self.assertNotIn(b"internal error", done.stdout)
        return [json.loads(line) for line in done.stdout.splitlines()]

    def results(self, *messages, **options):
        replies = [reply["result"] for reply in self.talk(*messages, **options)]
        return [(result["content"][0]["text"], result["isError"]) for result in replies]


class ToolsTest(ServerTest):
    def test_text_is_the_command_lines(self):
        note = self.note("shop/cart.py", "Prices a cart.")
        self.write({"shop/cart.py": "def total(lines):\n    return 0  # 合計\n"})
        pairs = [
            (call("find", query="cart 合計", max=1), "find cart 合計 --max 1"),
            (call("find", query="total", path="shop", json=True), "find total --path shop --json"),
            (
                call("gs", file_path="cart.py", symbol="total", depth="2"),
                "gs cart.py --symbol total --depth 2",
            ),
            (call("gs", file="shop"), "gs shop"),
            (call("impact", paths=["shop/cart.py"]), "impact shop/cart.py"),
            (call("kb_search", query="prices"), "kb search prices"),
            (call("kb_lookup", path="shop/cart.py"), "kb lookup shop/cart.py"),
            (call("kb_diff", id=note), f"kb diff {note}"),
            (call("kb_status", paths=["shop/cart.py"]), "kb status --paths shop/cart.py --json"),
            (call("kb_repair_aliases", limit=1), "kb repair-aliases --limit 1"),
            (call("kb_write"), "kb write"),
        ]
        for (_, line), (text, failed) in zip(pairs, self.results(*(message for message, _ in pairs))):
            self.assertEqual((text + "\n", failed), (self.cli(*line.split()), False), line)

    def test_notes_are_written_and_mended_without_a_shell(self):
        wrong = {**SPEC, "path": "absent.py"}
        results = self.results(call("kb_write", specs=[wrong]), call("kb_write", spec=json.dumps(SPEC)))
        self.assertEqual([failed for _, failed in results], [True, False])
        self.write({"shop/cart.py": "def total(lines):\n    return 0\n"})
        look = call("kb_lookup", path="shop/cart.py")
        before, _, _, after = self.results(
            look, call("kb_verify", id="shop/cart.py"), call("kb_repair"), look
        )
        self.assertIn("[evidence changed", before[0])
        self.assertIn("[fresh]", after[0])

    def test_bad_inputs_are_errors_that_the_model_can_act_on(self):
        cases = {
            "query is required": call("find"),
            "max must be a whole number": call("find", query="x", max=-1),
            "file_path must be text": call("gs", file_path=3),
            "no input 'cache_dir'": call("find", query="x", cache_dir="c"),
            "no input 'file'": call("kb_write", file="spec.json"),
            "no input 'force'": call("kb_write", spec=SPEC, force=True),
        }
        for expected, (text, failed) in zip(cases, self.results(*cases.values())):
            self.assertIn(expected, text)
            self.assertTrue(failed)

    def test_the_servers_flags_reach_the_queries(self):
        flags = ("--root", str(self.root), "--exclude", "shop/pay.py", "--quiet")
        [(text, _)] = self.results(call("find", query="total"), flags=flags, cwd=self.home)
        self.assertIn("shop/cart.py", text)
        self.assertNotIn("shop/pay.py", text)
        [(text, _)] = self.results(call("find", query="total"), flags=("--root", "${workspaceFolder}"))
        self.assertIn("shop/pay.py", text)
        [(text, failed)] = self.results(call("find", query="total"), cwd=self.home)
        self.assertTrue(failed and "--root" in text)

    def test_the_list(self):
        tools = {tool["name"]: tool for tool in self.talk(request("tools/list"))[0]["result"]["tools"]}
        writers = {name for name, tool in tools.items() if not tool["annotations"]["readOnlyHint"]}
        self.assertEqual(writers, {"kb_write", "kb_verify", "kb_repair"})
        self.assertNotIn("kb_commit", tools)
        self.assertEqual(tools["gs"]["inputSchema"]["required"], ["file_path"])
        self.assertLessEqual(
            {"symbol", "match", "view", "depth"}, set(tools["gs"]["inputSchema"]["properties"])
        )


class ProtocolTest(ServerTest):
    def test_what_the_real_clients_sent(self):
        for path in sorted(RECORDED.glob("*/mcp.*.jsonl")):
            rows = [json.loads(line) for line in path.read_text().splitlines()]
            sent = [row["message"] for row in rows if row["from"] == "client"]
            cancelled = {
                m["params"]["requestId"] for m in sent if m.get("method") == "notifications/cancelled"
            }
            asked = [m["id"] for m in sent if "method" in m and "id" in m and m["id"] not in cancelled]
            replies = [reply for reply in self.talk(*sent) if reply.get("id") not in cancelled]
            self.assertCountEqual([reply["id"] for reply in replies if "result" in reply], asked, path)

    def test_handshake_revisions(self):
        asked = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "1999-01-01")
        replies = self.talk(*(request("initialize", 0, protocolVersion=revision) for revision in asked))
        self.assertEqual(
            [reply["result"]["protocolVersion"] for reply in replies], [*asked[:4], "2025-11-25"]
        )
        [batch] = self.talk([PING, {"jsonrpc": "2.0", "method": "notifications/initialized"}, 1])
        self.assertEqual([reply["id"] for reply in batch], ["last", None])

    def test_stateless_revision(self):
        meta = {META + "protocolVersion": "2026-07-28", META + "clientCapabilities": {}}
        listed, found, newer, partial = self.talk(
            request("tools/list", _meta=meta),
            request("server/discover", _meta=meta),
            request("tools/list", _meta={**meta, META + "protocolVersion": "2099-01-01"}),
            request("tools/list", _meta={META + "protocolVersion": "2026-07-28"}),
        )
        for result in (listed["result"], found["result"]):
            self.assertEqual(
                (result["resultType"], result["ttlMs"], result["cacheScope"]), ("complete", 0, "private")
            )
        self.assertEqual(newer["error"]["data"], {"supported": ["2026-07-28"], "requested": "2099-01-01"})
        self.assertEqual((newer["error"]["code"], partial["error"]["code"]), (-32022, -32602))

    def test_an_error_without_an_id_follows_the_revision(self):
        for revision, keys in (("2025-06-18", ["id"]), ("2025-11-25", [])):
            _, error = self.talk(request("initialize", protocolVersion=revision), b"{oops")
            self.assertEqual(list(error), ["jsonrpc", *keys, "error"])

    def test_no_line_ends_the_server(self):
        cases = [
            (b"{oops", -32700), (b"\xff\xfe", -32700), (b"[" * 100_000, -32700), (b"[]", -32600), (b"null", -32600),
            ({**LAST, "id": None}, -32600), (request("nope"), -32601), (call("kb_commit"), -32602),
            ({**LAST, "params": 3}, -32602), (b"x" * (MAX_MESSAGE_BYTES + 5), -32600),
        ]  # fmt: skip
        *errors, last = self.talk(
            *(line for line, _ in cases), b"", b"\xef\xbb\xbf" + json.dumps(LAST).encode() + b"\r"
        )
        self.assertEqual([reply["error"]["code"] for reply in errors], [code for _, code in cases])
        self.assertEqual(last, {"jsonrpc": "2.0", "id": "last", "result": {"prompts": []}})

    def test_a_cancelled_request_is_not_run_and_an_unknown_id_is_ignored(self):
        def cancel(request_id):
            return {
                "jsonrpc": "2.0",
                "method": "notifications/cancelled",
                "params": {"requestId": request_id},
            }

        replies = self.talk(
            cancel("last"), call("find", query="cart"), call("kb_write", 2, spec=SPEC), cancel(2), LAST
        )
        self.assertEqual([reply["id"] for reply in replies], [1, "last"])
        self.assertFalse((self.root / ".coldstart").exists())

    def test_mutated_requests(self):
        rng = random.Random(1)
        seeds = [
            call("find", query="cart", max=2, path="shop"), call("gs", file_path="cart.py", symbol="total", match="t"),
            call("kb_write", spec=SPEC), call("kb_lookup", path="cart.py"), call("kb_status", paths=["shop/cart.py"]),
            request("initialize", protocolVersion="x"), request("tools/list", _meta={META + "protocolVersion": "x"}),
        ]  # fmt: skip
        replies = self.talk(*(mutated(rng, rng.choice(seeds)) for _ in range(400)), LAST)
        self.assertEqual(replies[-1]["id"], "last")

    @unittest.skipUnless(SDK_PYTHON, "needs COLDSTART_TEST_MCP_PYTHON, a Python that has the `mcp` package")
    def test_with_the_official_sdks_client(self):
        script = Path(__file__).with_name("sdk_client.py")
        done = subprocess.run(
            [SDK_PYTHON, "-I", str(script), sys.executable, str(LAUNCHER)],
            cwd=self.root, env=self.env, capture_output=True, encoding="utf-8", timeout=120, check=False,
        )  # fmt: skip
        self.assertEqual(done.returncode, 0, done.stderr)
        sessions = json.loads(done.stdout)
        self.assertEqual([session["revision"] for session in sessions], ["2025-11-25", "2026-07-28"])
        for session in sessions:
            self.assertIn("kb_repair_aliases", session["tools"])
            self.assertEqual(session["find"] + "\n", self.cli("find", "total"))
            self.assertTrue(session["refused"])


@needs_posix
class LongSessionTest(ServerTest):
    def test_edits_and_queries_use_up_no_descriptors(self):
        command = ["/bin/sh", "-c", 'ulimit -n 64; exec "$@"', "sh", sys.executable, str(LAUNCHER), "--quiet"]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with subprocess.Popen(command, cwd=self.root, env=self.env, bufsize=0, **pipes) as server:
            for number in range(40):
                self.write({"shop/tax.py": f"def rate{number}(): pass\n"})
                server.stdin.write(json.dumps(call("gs", file_path=f"rate{number}")).encode() + b"\n")
                self.assertIn(f"def rate{number}()", server.stdout.readline().decode())
            self.assertEqual(server.communicate(timeout=60), (b"", b""))
