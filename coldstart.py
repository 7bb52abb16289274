#!/usr/bin/env python3
"""Run a vendored copy of coldstart with nothing installed: ``python3 coldstart.py find ...``."""

import sys

if __name__ == "__main__":
    import os

    # This folder may be someone's repository, with a json.py of its own. It stays on the path
    # only for the import of our package, whose __init__ imports nothing.
    here = os.path.dirname(os.path.realpath(__file__))
    others = [entry for entry in sys.path if os.path.realpath(entry) != here]
    if not os.path.isfile(os.path.join(here, "coldstart", "__main__.py")):
        sys.exit(
            "coldstart.py is only a launcher and needs the coldstart/ folder beside it. For one file that\n"
            "runs alone, run `python3 coldstart.py bundle --out coldstart.pyz` in a full checkout."
        )
    sys.path[:] = [here]
    __import__("coldstart")
    sys.path[:] = others
    __import__("coldstart.__main__", fromlist=["start"]).start()
