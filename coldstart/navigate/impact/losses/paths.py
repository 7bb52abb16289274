"""Files that are gone from their place, and the lines that still have their paths without importing them."""

from __future__ import annotations

import posixpath
import re

from coldstart.languages.registry import CODE, category_of, language_of
from coldstart.navigate.impact.losses.loss import DOUBTFUL, FILE, IN_DATA, IN_PROSE, SURE, TALK, Loss
from coldstart.navigate.impact.losses.text_search import Hit, TextSearch, left_of

_FOLDERS = re.compile(r"[\w./@~$-]*$")
_GOES_ON = re.compile(r"[.-]\w")
_NAMED_BY_DOTS = (".py", ".java", ".kt")  # a manifest names such a file as a module or a class


def lost_path(search: TextSearch, path: str) -> Loss:
    folder, _, name = path.rpartition("/")
    living = search.relations.called(name)

    def weigh(hit: Hit) -> int | None:
        folders = _FOLDERS.search(hit.before)
        written = (folders[0] if folders else "") + name
        if _GOES_ON.match(hit.after) or hit.path.endswith("ignore") or not _could_be(written, hit.path, path):
            return None
        if any(_could_be(written, hit.path, other) for other in living):
            return None
        is_path = (
            "." in name and "://" not in hit.before and (hit.string is not None or hit.setting == IN_DATA)
        )
        return TALK if hit.setting == IN_PROSE else SURE if is_path else DOUBTFUL

    verdicts = [(hit, weigh(hit)) for hit in (search.hits(name) if "." in name or not living else ())]
    ending = f"{folder.rpartition('/')[2]}/{name}"
    is_replaced = path.rpartition(".")[0] in search.relations.snapshot.catalog.folders or any(
        f"/{other}".endswith("/" + ending) for other in living
    )
    if name.endswith(_NAMED_BY_DOTS) and folder and not name.startswith("__") and not is_replaced:
        verdicts += [
            (hit, TALK if hit.setting == IN_PROSE else SURE)
            for hit in search.hits(ending.rpartition(".")[0].replace("/", "."))
            if hit.string is not None or category_of(language_of(hit.path)) != CODE
        ]
    return Loss(path, name, path, 1, FILE, left_of(verdicts))


def _could_be(written: str, holder: str, path: str) -> bool:
    """Whether a path as a file has it may mean this one: from that file, or by its end below some web root."""
    names = [name for name in written.split("/") if name not in ("", ".", "..", "@", "~") and "$" not in name]
    ending, whole = "/" + "/".join(names), "/" + path
    if written.startswith(("./", "../")):
        return (
            whole == ending or posixpath.normpath(posixpath.join(posixpath.dirname(holder), written)) == path
        )
    return bool(names) and (whole.endswith(ending) or (ending.endswith(whole) and "/" in path))
