"""``python3 -m coldstart``, and the script by which keepers and workers are started."""

import os
import sys


def start() -> None:
    """Run the command line, once ``sys.path`` is safe."""
    package = os.path.dirname(os.path.abspath(__file__))
    # Only an installer compiles this module, which nothing imports.
    compiled = f"{package}/cli/__pycache__/bundle_start.{sys.implementation.cache_tag}.pyc"
    is_uncached = sys.dont_write_bytecode or not os.access(package, os.W_OK)
    if is_uncached and os.path.isdir(package) and not os.path.exists(compiled):
        from coldstart.system.bytecode import keep_in_home

        keep_in_home(package)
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
