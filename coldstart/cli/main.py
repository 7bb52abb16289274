"""The entry point. Hooks and workers, which start often, branch off before anything else is imported."""

from __future__ import annotations

import gc
import os
import sys

from coldstart.cli import importer

_INTERRUPTED = 130
# Young objects between collections. We make many and free few, so the default of 700 only costs time.
_COLLECT_AFTER = 200_000


def run() -> None:
    """Run ``sys.argv`` and end the process."""
    importer.install()
    if hasattr(gc, "set_threshold"):  # PyPy's collector has none
        gc.set_threshold(_COLLECT_AFTER)
    try:
        code = main(sys.argv[1:])
        for stream in (sys.stdout, sys.stderr):
            if stream:
                stream.flush()
    except BrokenPipeError:
        code = 0  # the reader, such as `head`, has all that it wants
    except KeyboardInterrupt:
        code = _INTERRUPTED
    except OSError as error:
        print(f"coldstart: cannot write the output: {error.strerror}.", file=sys.stderr, flush=True)
        code = 1
    os._exit(code)  # tearing the interpreter down would take a tenth of a query's time


def run_as_hook() -> None:
    """``coldstart-hook``, a name that the Node tool does not have."""
    sys.argv.insert(1, "hook")
    run()


def main(words: list[str]) -> int:
    """Run a command line and return its exit status."""
    if words[:1] == ["hook"]:
        from coldstart.agents.hooks.entry import run_hook

        return run_hook(words[1:])
    if words[:1] == ["--worker"]:
        from coldstart.index.build.worker import serve_job

        return serve_job()
    from coldstart.cli.command_line import run_command_line

    return run_command_line(words)
