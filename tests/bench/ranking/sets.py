"""Turn public data into ranking tasks, one JSON object a line.

python3 -m tests.bench.ranking.sets swe-bench FILE.json CLONES
python3 -m tests.bench.ranking.sets multi-swe-bench FILE.jsonl CLONES
python3 -m tests.bench.ranking.sets semble BENCHMARKS_FOLDER CLONES
python3 -m tests.bench.ranking.sets commits CLONE CUT_OFF TIP [ext,ext]
python3 -m tests.bench.ranking.sets symptoms FILE.json FOLDER
python3 -m tests.bench.ranking.sets shared TASKS.jsonl DAYS
python3 -m tests.bench.ranking.sets titles TASKS.jsonl

CLONES is a folder with a clone of each repository under its own name, in lower case.
"""

import json
import re
import sys
from pathlib import Path
from typing import NamedTuple

from tests.bench import tasks
from tests.bench.tools import git


class Task(NamedTuple):
    kind: str
    clone: str
    commit: str  # "" for a folder without history
    folder: str  # the root, within the clone
    text: str
    answer: dict  # path -> the lines that the fix touched, as they were numbered before it

    @property
    def repository(self):
        return Path(self.clone).name


def read(path):
    return [Task(**json.loads(line)) for line in Path(path).read_text(encoding="utf-8").splitlines()]


def touched(patch):
    """The source files that a patch modifies, tests aside. An insertion touches the line before it."""
    found, lines, number = {}, [], 0
    for line in patch.split("\n"):
        if line.startswith("diff --git"):
            lines, number = [], 0
        elif line.startswith("--- a/") and not number:
            path = line[6:].strip()
            if tasks.SOURCE.search(path) and not tasks.TEST.search(path):
                found[path] = lines
        elif line.startswith("@@"):
            number = int(re.match(r"@@ -(\d+)", line)[1])
        elif number and line.startswith(("-", "+")):
            lines.append(number - line.startswith("+"))
            number += line.startswith("-")
        elif number and not line.startswith("\\"):
            number += 1
    return {path: sorted(set(lines)) for path, lines in found.items()}


def swe_bench(path, clones):
    for row in json.loads(Path(path).read_text(encoding="utf-8")):
        clone = Path(clones, row["repo"].rpartition("/")[2].lower())
        answer = touched(row["golden_patch"])
        yield Task("swe-bench", str(clone), row["base_commit"], "", row["problem_statement"], answer)


def multi_swe_bench(path, clones):
    with open(path, encoding="utf-8") as file:
        for row in map(json.loads, file):
            text = "\n".join(f"{issue['title']}\n{issue['body'] or ''}" for issue in row["resolved_issues"])
            clone = Path(clones, row["repo"].lower())
            yield Task("multi-swe-bench", str(clone), row["base"]["sha"], "", text, touched(row["fix_patch"]))


def semble(folder, clones):
    """Only the repositories that have both annotations and a clone."""
    for repository in json.loads(Path(folder, "repos.json").read_text(encoding="utf-8")):
        name, root = repository["name"], repository.get("benchmark_root") or ""
        clone, annotations = Path(clones, name), Path(folder, "annotations", f"{name}.json")
        if clone.exists() and annotations.exists():
            for row in json.loads(annotations.read_text(encoding="utf-8")):
                targets = row["relevant"] + row.get("secondary", [])
                paths = [target if isinstance(target, str) else target["path"] for target in targets]
                answer = {path.removeprefix(root + "/"): [] for path in paths}
                yield Task("semble", str(clone), repository["revision"], root, row["query"], answer)


def commits(clone, cut_off, tip, extensions=""):
    commit = git(clone, "rev-parse", cut_off).strip()
    for terms, answer in tasks.from_history(clone, commit, tip, extensions.split(",") if extensions else ()):
        yield Task("commits", clone, commit, "", " ".join(terms), {path: [] for path in answer})


def symptoms(path, folder):
    for row in json.loads(Path(path).read_text(encoding="utf-8"))["tasks"]:
        yield Task("symptoms", folder, "", "", " ".join(row["terms"]), {path: [] for path in row["gold"]})


def titles(path):
    """An issue's title is a short query whose right functions are known."""
    for task in read(path):
        yield task._replace(kind=task.kind + "-titles", text=task.text.strip().splitlines()[0])


def shared(path, days):
    """Tasks that are close in time share the tree of the earliest, which saves most of the indexing.

    No task gets a later tree than its own. One whose files are not yet there keeps its own.
    """
    dated, earliest = [], {}
    for task in read(path):
        if date := git(task.clone, "log", "-1", "--ignore-missing", "--format=%ct", task.commit).strip():
            dated.append((task.clone, int(date), task))
    for clone, date, task in sorted(dated, key=lambda each: each[:2]):
        for since, commit in earliest.setdefault(clone, []):
            if date - since <= int(days) * 86400 and (answer := _answer_at(task, commit)):
                yield task._replace(commit=commit, answer=answer)
                break
        else:
            earliest[clone].append((date, task.commit))
            yield task


def _answer_at(task, commit):
    """With its lines as the commit numbers them. None unless that is an ancestor and has the files."""
    if git(task.clone, "rev-list", "-1", f"{task.commit}..{commit}"):
        return None
    answer = {}
    for path, lines in task.answer.items():
        patch = git(task.clone, "diff", "-U0", task.commit, commit, "--", path)
        if "\ndeleted file mode" in patch:
            return None
        hunks = re.findall(r"^@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))?", patch, re.M)
        answer[path] = [
            line
            + sum(
                max(int(new or 1) - int(old or 1), int(at) - line) for at, old, new in hunks if int(at) < line
            )
            for line in lines
        ]
    return answer


def main():
    kind, *arguments = sys.argv[1:]
    readers = {"swe-bench": swe_bench, "multi-swe-bench": multi_swe_bench, "semble": semble,
               "commits": commits, "symptoms": symptoms, "titles": titles, "shared": shared}  # fmt: skip
    for task in readers[kind](*arguments):
        if task.answer:
            print(json.dumps(task._asdict()))


if __name__ == "__main__":
    main()
