"""The texts that agents read. They are the files in ``texts/``, with ``{{NAME}}`` for what varies."""

from __future__ import annotations

from coldstart.system import launch

MARK = "[coldstart]"  # opens whatever a hook says


def load(name: str, **values: str) -> str:
    text = launch.read_resource("agents/texts/" + name).decode().replace("\r\n", "\n")
    return fill(text, **values).strip()


def fill(template: str, **values: str) -> str:
    """In one pass, so that a value is never read as a template."""
    first, *pieces = template.split("{{")
    for piece in pieces:
        name, closed, rest = piece.partition("}}")
        first += values[name] + rest if closed and name in values else "{{" + piece
    return first


def example_call(program: str) -> str:
    """A `kb write` of the one example note, as typed in a shell."""
    return f"```sh\n{program} kb write - <<'EOF'\n{load('note-example.md')}\nEOF\n```"
