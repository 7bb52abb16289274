"""How often prompt recall shows the right notes, on model-written notes and model-labelled prompts.

    python3 -m tests.bench.recall <clone of caddyserver/caddy> [--verbose]            the held-out set
    python3 -m tests.bench.recall <clone of vitejs/vite> --set vite [--verbose]       the set for tuning

A set in ``recall_sets/`` has notes, as ``key | path:symbols ... | title | aliases | summary`` (several
paths make a flow), and prompts, as ``keys of the relevant notes | text``, with ``-`` for none.
The notes are written with `kb write` into a scratch copy of their files, and each prompt goes to the real
hook in a session of its own. The clone is only read.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support import LAUNCHER

SETS = Path(__file__).with_name("recall_sets")


def read_set(name):
    notes, _, prompts = (
        (SETS / f"{name}.txt").read_text("utf-8").partition("[notes]")[2].partition("[prompts]")
    )
    specs = {}
    for line in notes.strip().split("\n"):
        key, *fields = (field.strip() for field in line.split("|"))
        specs[key] = to_spec(*fields)
    labelled = (line.split(" | ", 1) for line in prompts.strip().split("\n"))
    return specs, [(set(keys.split(",")) - {"-"}, text) for keys, text in labelled]


def to_spec(places, title, aliases, summary):
    pairs = (place.split(":") for place in places.split())
    anchors = [{"path": path, "symbols": symbols.split(",")} for path, symbols in pairs]
    common = {"identityAliases": aliases.split("; "), "summary": summary, "anchors": anchors}
    if len(anchors) == 1:
        return {"type": "file-single", "path": anchors[0]["path"], **common}
    steps = [{**anchor, "role": anchor["symbols"][0]} for anchor in anchors]
    return {"type": "flow", "title": title, "steps": steps, **common}


def run(root, words, given):
    done = subprocess.run(
        [sys.executable, str(LAUNCHER), *words],
        cwd=root, input=json.dumps(given), capture_output=True, encoding="utf-8", check=False,
    )  # fmt: skip
    if done.returncode:
        sys.exit(done.stdout + done.stderr)
    return done.stdout


def write_notes(clone, root, specs):
    """Returns note id -> key."""
    for path in {anchor["path"] for spec in specs.values() for anchor in spec["anchors"]}:
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(clone / path, root / path)
    written = json.loads(run(root, ["kb", "write", "-", "--force", "--json"], list(specs.values())))
    return {result["id"]: key for key, result in zip(specs, written["results"])}


def recalled(root, keys, session, prompt):
    event = {"hook_event_name": "UserPromptSubmit", "session_id": session, "cwd": str(root), "prompt": prompt}
    answer = run(root, ["hook", "claude"], event)
    return {key for note_id, key in keys.items() if f"/{note_id}.md" in answer}


def share(part, whole):
    return f"{part}/{whole} = {part / max(whole, 1):.1%}"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clone", type=Path)
    parser.add_argument("--set", default="caddy", choices=[path.stem for path in SETS.glob("*.txt")])
    parser.add_argument("--verbose", action="store_true", help="list the mistakes")
    options = parser.parse_args()
    specs, prompts = read_set(options.set)
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch).resolve()
        keys = write_notes(options.clone, root, specs)
        rows = [
            (wanted, recalled(root, keys, str(n), text), text) for n, (wanted, text) in enumerate(prompts)
        ]
    for wanted, shown, text in rows:
        if options.verbose and (shown - wanted or (wanted and not shown)):
            print(f"wanted {sorted(wanted)}, shown {sorted(shown)}: {text}")
    related = [(wanted, shown) for wanted, shown, _ in rows if wanted]
    unrelated = [shown for wanted, shown, _ in rows if not wanted]
    print(f"{len(specs)} notes, {len(related)} prompts with a relevant note, {len(unrelated)} without")
    relevant, total = sum(len(wanted & shown) for wanted, shown in related), sum(len(row[1]) for row in rows)
    print("recalled notes that are relevant:   ", share(relevant, total))
    print("prompts that get their note:        ", share(sum(bool(w & s) for w, s in related), len(related)))
    print("unrelated prompts that get any note:", share(sum(map(bool, unrelated)), len(unrelated)))


if __name__ == "__main__":
    main()
