"""``python3 -m coldstart``, and the script by which keepers and workers are started."""

import os
import sys


def start() -> None:
    """Run the command line, once ``sys.path`` is safe."""
    from coldstart.cli.main import run

    run()


if __name__ == "__main__":
    package = os.path.dirname(os.path.abspath(__file__))
    # Neither the working folder nor ours may supply modules: see coldstart.py.
    unsafe = {package, os.path.abspath("")}
    others = [entry for entry in sys.path if os.path.abspath(entry) not in unsafe]
    sys.path[:] = [os.path.dirname(package)]
    __import__("coldstart")
    sys.path[:] = others
    start()
