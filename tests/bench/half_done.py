"""How often ``impact`` sees what a half-done rename or removal leaves behind, and cries wolf on a whole one.

python3 -m tests.bench.half_done CLONE:TIP... [--changes N] [--commits N] [--misses]

The changes are found by text alone: a commit takes a word from the one file that declared it, other files
that had the word lose it too, and nothing has it afterwards. Only the declaring file's part is applied.
"""

import argparse
import json
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from tests.bench import tasks, tools

DATA = re.compile(r"\.(ya?ml|json|toml|properties)$")
LOCKS = re.compile(r"[-.]lock\b")  # they define nothing, and nobody edits them
PROSE = re.compile(r"(?i)\.(md|rst|txt|adoc|po|rdoc)$|(^|/)(changelog|docs?/)")
MODIFIERS = r"(?:(?:public|private|protected|static|final|readonly|export|pub(?:\(\w+\))?|async|abstract) +)"
# The first that fits a removed line says what kind of thing it declared.
DECLARATIONS = {
    "function": rf"\s*{MODIFIERS}*(?:def|fn|func|function) +(?:\([^)]*\) +|self\.)?(\w+)"
    rf"|\s*{MODIFIERS}+[\w<>\[\], .?]+ (\w+)\(",
    "type": rf"\s*{MODIFIERS}*(?:class|struct|enum|interface|type|trait|module|record) +(\w+)",
    "constant": rf"{MODIFIERS}*(?:const|var|static) +(\w+)|\s*([A-Z][A-Z0-9_]+)(?::[^=]+)? *= "
    rf"|\s*{MODIFIERS}*static final \S+ (\w+)",
    "field": rf"\s+{MODIFIERS}+(\w+)\??: |\s+{MODIFIERS}+[\w<>\[\].?]+ (\w+)(?:;| =)|\s+self\.(\w+) = "
    r"|    (\w+)(?:: [A-Za-z][^,]*$| = \w+\.)|  (\w+)\?: |\t(\w+) +[\w.*\[\]]+(?: +`.*)?$",
    "enum member": r"\s+([A-Z]\w+)(?:\(.*\))?,$",
}
KEY = re.compile(r"""\s*["']?(\w+)["']? *[:=]""")


def log_of(source, tip, count):
    """(commit, {path: (removed lines, added lines)}) for commits of a moderate size."""
    log = tools.git(
        source, "log", "--no-merges", "--no-renames", "--name-only", f"-n{count}", "--format=%x01%H", tip
    )
    for entry in log.split("\x01")[1:]:
        commit, *paths = entry.split()
        if 2 <= len(paths) <= 60:
            shown = subprocess.run(
                ["git", "show", "-U0", "--no-renames", "--format=", commit],
                cwd=source,
                capture_output=True,
                check=False,
            )
            files = {}
            for part in ("\n" + shown.stdout.decode(errors="replace")).split("\ndiff --git a/")[1:]:
                lines = part.partition("\n@@")[2].split("\n")
                sides = ([line[1:] for line in lines if line[:1] == mark] for mark in "-+")
                files[part.partition(" b/")[0]] = tuple(sides)
            yield commit, files


def declared(path, lines):
    """Word -> its kind."""
    found = {}
    patterns = (
        {"key": KEY}
        if DATA.search(path) and not LOCKS.search(path)
        else DECLARATIONS
        if tasks.SOURCE.search(path)
        else {}
    )
    for line in lines:
        for kind, pattern in patterns.items():
            if match := re.match(pattern, line[:300]):
                found.setdefault(match[match.lastindex], kind)
                break
    return {word: kind for word, kind in found.items() if len(word) > 3}


def holders(source, commit, word):
    done = subprocess.run(
        ["git", "grep", "-lIwF", word, commit], cwd=source, capture_output=True, check=False
    )
    paths = [line.partition(":")[2] for line in done.stdout.decode(errors="replace").splitlines()]
    return [path for path in paths if not PROSE.search(path)]


def half_done_changes(source, tip, count):
    """(commit, declaring file, word, kind, the other files). No kind is more than a third of them."""
    found, kinds = [], Counter()
    for commit, files in log_of(source, tip, 3000):
        added = set(re.findall(r"\w+", "\n".join(line for _, lines in files.values() for line in lines)))
        lost = {path: set(re.findall(r"\w+", "\n".join(lines))) - added for path, (lines, _) in files.items()}
        declarations = {path: declared(path, lines) for path, (lines, _) in files.items()}
        candidates = [
            (kinds[kind], path, word, kind)
            for path in files
            for word, kind in declarations[path].items()
            if word in lost[path] and kinds[kind] < count / 3 and not tasks.TEST.search(path)
            and any(word in lost[o] and word not in declarations[o] and not PROSE.search(o) for o in files)
            and (kind == "key" or sum(word in own for own in declarations.values()) == 1)
        ]  # fmt: skip
        for _, path, word, kind in sorted(candidates)[:2]:
            if not holders(source, commit, word):
                others = [
                    o
                    for o in files
                    if word in lost[o] and word not in declarations[o] and not PROSE.search(o)
                ]
                found.append((commit, path, word, kind, others))
                kinds[kind] += 1
                break
        if len(found) == count:
            break
    return found[::-1]


def quiet_git(root, *words):
    """A snapshot may lack its largest files, which git reports as a failure."""
    subprocess.run(["git", *words], cwd=root, capture_output=True, check=False)


def impact(tool, root, commit, *words):
    report = json.loads(tool.run(root, "impact", "--json", "--no-daemon", *words))
    if "error" in report:
        print("failed", commit[:10], report["error"], flush=True)
    absent = tools.git(root, "ls-files", "-z", "--deleted").split(
        "\0"
    )  # from the snapshot, not by the commit
    left = [entry for entry in report.get("leftBehind", ()) if entry["text"] not in absent]
    return {"brokenImports": [], "symbols": [], **report, "leftBehind": left}


def shown_files(report):
    sites = [
        *report["brokenImports"],
        *(site for text in report.get("removedText", ()) for site in text["mentions"]),
    ]
    sites += [
        site
        for symbol in report["symbols"]
        for key in ("callers", "uses", "mentions")
        for site in symbol[key]
    ]
    return {site["path"] for site in sites}


def measure(tool, source, tip, options):
    counts = Counter()
    with tempfile.TemporaryDirectory() as root:
        tools.git(root, "clone", "-q", "-s", "--no-checkout", source, ".")
        for commit, path, word, kind, others in half_done_changes(source, tip, options.changes):
            quiet_git(root, "checkout", "-q", "-f", commit + "^")
            quiet_git(root, "restore", "--source", commit, "--staged", "--worktree", "--", path)
            report = impact(tool, root, commit)
            missed = sorted(set(others) - shown_files(report))
            counts.update(changes=1, functions=kind == "function", shown=not missed)
            counts.update(failed=bool(report.get("leftBehind")))
            if missed:
                counts.update(clear="No callers outside" in tool.run(root, "impact", "--no-daemon"))
            if options.misses and (missed or not report.get("leftBehind")):
                print("missed" if missed else "passed", commit[:10], kind, word, path, missed[:3], flush=True)
        commits = tools.git(source, "rev-list", "--no-merges", f"-n{options.commits}", tip).split()
        for commit in reversed(commits):
            quiet_git(root, "checkout", "-q", "-f", commit)
            report = impact(tool, root, commit, "--base", commit + "^")
            counts.update(commits=1, alarms=bool(report.get("leftBehind")))
            if options.misses and report.get("leftBehind"):
                print("alarm", commit[:10], len(report["leftBehind"]), report["leftBehind"][:2], flush=True)
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+")
    parser.add_argument("--changes", type=int, default=30)
    parser.add_argument("--commits", type=int, default=100)
    parser.add_argument("--misses", action="store_true")
    options = parser.parse_args()
    columns = {
        "changes": "Half-done changes", "functions": "Of functions", "shown": "Every file shown",
        "clear": "All-clear", "failed": "--check fails", "commits": "Whole commits", "alarms": "Alarms",
    }  # fmt: skip
    rows = []
    with tools.ours() as tool:
        for spec in options.clones:
            source, tip = spec.split(":")[:2]
            counts = measure(tool, str(Path(source).resolve()), tip, options)
            rows.append([Path(source).name, *(counts[name] for name in columns)])
    tools.print_table(["Repository", *columns.values()], rows)


if __name__ == "__main__":
    main()
