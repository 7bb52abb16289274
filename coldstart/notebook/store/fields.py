"""Reading a record's fields. A log may come from anywhere, so a value of the wrong type is passed over."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.notebook.store.note import Entry


def strings(value: object) -> list[str]:
    return [item for item in value if isinstance(item, str)] if isinstance(value, list) else []


def string_table(value: object) -> dict[str, str]:
    return (
        {key: item for key, item in value.items() if isinstance(item, str)} if isinstance(value, dict) else {}
    )


def entries(value: object, *required: str) -> list[Entry]:
    """The objects in a list that have a string under each of these keys."""
    listed = value if isinstance(value, list) else []
    return [e for e in listed if isinstance(e, dict) and all(isinstance(e.get(key), str) for key in required)]


def copy_strings(source: Entry, target: Entry, *keys: str) -> Entry:
    target.update({key: source[key] for key in keys if isinstance(source.get(key), str)})
    return target
