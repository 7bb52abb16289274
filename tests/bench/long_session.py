"""The MCP server's descriptors and memory over many rounds of an edit and a query. Linux only.

    python3 -m tests.bench.long_session <a clone> [--rounds 2000]

It works on a copy, with a scratch state folder and no keeper, so the server does every patch itself.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support import LAUNCHER


def play(server, root, number):
    name = f"probe{number}"
    (root / "probe.py").write_text(f"def {name}(): pass\n")
    tool, key = (("find", "query"), ("gs", "file_path"))[number % 2]
    params = {"name": tool, "arguments": {key: name}}
    request = {"jsonrpc": "2.0", "id": number, "method": "tools/call", "params": params}
    print(json.dumps(request), file=server.stdin, flush=True)
    reply = server.stdout.readline()
    if "probe.py" not in reply:
        sys.exit(f"round {number}: {reply}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone")
    parser.add_argument("--rounds", type=int, default=2000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "repo")
        subprocess.run(
            ["git", "-c", "advice.detachedHead=false", "clone", "-q", "--shared", options.clone, root],
            check=True,
        )
        command = [
            "sh",
            "-c",
            'ulimit -n 256; exec "$@"',
            "sh",
            sys.executable,
            LAUNCHER,
            "--quiet",
            "--no-daemon",
        ]
        env, pipe = {**os.environ, "COLDSTART_HOME": scratch + "/state"}, subprocess.PIPE
        with subprocess.Popen(command, cwd=root, env=env, stdin=pipe, stdout=pipe, text=True) as server:
            process = Path("/proc", str(server.pid))
            for number in range(1, options.rounds + 1):
                play(server, root, number)
                if number % max(1, options.rounds // 10) == 0:
                    memory = int(re.search(r"VmRSS:\s*(\d+)", (process / "status").read_text())[1]) / 1024
                    descriptors = len(os.listdir(process / "fd"))
                    print(f"round {number}: {descriptors} descriptors, {memory:.1f} MB resident", flush=True)


if __name__ == "__main__":
    main()
