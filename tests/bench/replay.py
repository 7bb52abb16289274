"""Check out real commits one after another, and compare the patched index with a rebuilt one at each.

python3 -m tests.bench.replay CLONE [--commits N]
"""

import argparse
import os
import tempfile
from pathlib import Path

from coldstart.index import refresh
from coldstart.index.build import update
from coldstart.index.build.progress import Progress
from coldstart.index.store.place import Place
from tests.bench.tools import git
from tests.index.answers import differences


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone")
    parser.add_argument("--commits", type=int, default=100)
    options = parser.parse_args()
    commits = git(
        options.clone, "rev-list", "--first-parent", "-n", str(options.commits + 1), "HEAD"
    ).split()[::-1]
    with tempfile.TemporaryDirectory() as scratch:
        root, quiet = os.path.realpath(scratch) + "/tree", Progress(quiet=True)
        git(scratch, "clone", "-q", "-s", "--no-checkout", os.path.abspath(options.clone), root)
        builds, differing = set(), 0
        for commit in commits:
            git(root, "checkout", "-q", commit)
            patched = refresh.current(Place(root, scratch + "/patched"), quiet)
            builds.add(patched.manifest.events["rebuild"][0])
            found = differences(patched, update.build(Place(root, scratch + "/rebuilt"), [], quiet))
            differing += bool(found)
            for key in list(found)[:3]:
                print(commit[:10], key, str(found[key])[:600], flush=True)
        repairs = sum(len(log.read_text().splitlines()) for log in Path(scratch).rglob("repairs.log"))
    print(f"{len(commits) - 1} commits: {differing} differed, {len(builds) - 1} rebuilt, {repairs} repairs")
    raise SystemExit(bool(differing or repairs))


if __name__ == "__main__":
    main()
