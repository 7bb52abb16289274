"""Every line that holds a name or a text as whole words. This is what makes an answer complete."""

from __future__ import annotations

from coldstart.index.store import keys
from coldstart.languages.registry import LANGUAGES
from coldstart.navigate.graph.coverage import large_files
from coldstart.repo import read
from coldstart.text.concordance import places
from coldstart.text.terms import is_unspaced, normalise, parts, squash

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from coldstart.navigate.graph.relations import Relations

_CASELESS = tuple(ending for it in LANGUAGES.values() if it.ignores_case for ending in it.files)
_ENOUGH_KEYS = 6  # more would cost more to look up than the files that they rule out cost to read
_FEW_FILES = 4
_WORTH_A_LOOK_AT_BYTES = 12  # files; past this, those without the text are ruled out before they are decoded


def lines_holding(
    relations: Relations, text: str, admits: Callable[[str], bool] | None = None, in_blobs: bool = False
) -> dict[str, list[int]]:
    """Path -> line numbers, in order. Large files are among them, so a path may not be an indexed one.

    With ``in_blobs``, also where a short name stands by chance in a hash or in Base64, which takes a scan.
    """
    snapshot = relations.snapshot
    paths = [path for path in _candidates(relations, text, in_blobs) if not admits or admits(path)]
    large = [path for path in large_files(snapshot) if not admits or admits(path)]
    if text.isascii():
        if len(paths) > _WORTH_A_LOOK_AT_BYTES:
            paths = [path for path in paths if _may_hold(relations, path, text)]
        large = [path for path in large if _may_hold(relations, path, text)]
    found = {path: numbers_of(relations.texts[path], text) for path in sorted(paths + large)}
    for path in filter(admits, _in_any_case(relations, text)):
        found[path] = numbers_of(relations.texts[path].lower(), text.lower())
    return {path: found[path] for path in sorted(found) if found[path]}


def _in_any_case(relations: Relations, text: str) -> list[str]:
    """The files in which the name is the same in any case. One word may there be a keyword, such as ORDER."""
    if not text.replace("-", "_").isidentifier():
        return []
    joined, paths = squash(text), relations.paths
    if len(parts(text)) < 2 and not any(
        path.lower().endswith(_CASELESS) for path in relations.defining(text)
    ):
        return []
    under = (
        relations.snapshot.files_under(key) for key in (keys.word_key(joined), keys.compound_key([joined]))
    )
    return [paths[file] for files in under for file in files if paths[file].lower().endswith(_CASELESS)]


def numbers_of(content: str, text: str) -> list[int]:
    """The lines of the content on which the text stands whole."""
    if not text.isascii():
        content, text = normalise(content), normalise(text)
    found = places(content, text)
    return list({number: None for at, number, _ in found if _is_whole(content, at, text)})


def offsets_of(content: str, text: str) -> Iterator[int]:
    return (at for at, _, _ in places(content, text) if _is_whole(content, at, text))


def _is_whole(content: str, at: int, text: str) -> bool:
    end = at + len(text)
    return not (at and is_word(content[at - 1]) and is_word(text[0])) and not (
        is_word(content[end : end + 1]) and is_word(text[-1])
    )


def is_word(char: str) -> bool:
    """Whether the character continues a word. Those of Chinese and the like each stand alone."""
    return char == "_" or (char.isalnum() and not is_unspaced(char))


def _runs(text: str) -> list[str]:
    return "".join([char if char.isalnum() or char == "_" else " " for char in normalise(text)]).split()


def _candidates(relations: Relations, text: str, in_blobs: bool) -> list[str]:
    """The indexed files that may hold the text: by the postings, or by the scan where those cannot tell."""
    snapshot = relations.snapshot
    runs = sorted(_runs(text), key=len, reverse=True)
    files: set[int] | None = None
    sure = [run for run in runs if not (in_blobs and keys.may_be_data(run))][:_ENOUGH_KEYS]
    for key in [key for run in sure for key in keys.certain_keys(run)][:_ENOUGH_KEYS]:
        under = snapshot.files_under(key)
        files = set(under) if files is None else files.intersection(under)
        if len(files) <= _FEW_FILES:
            break
    if files is not None:
        return [relations.paths[file] for file in files]
    from coldstart.repo.scan import shortlist

    snapshot.confirm()
    by_kind: dict[str, list[str]] = {"y": [], "n": []}
    for file in snapshot.files():
        by_kind[snapshot.catalog.plain[file]].append(relations.paths[file])
    return by_kind["n"] + shortlist(snapshot.root, [squash("".join(runs[:1]))], by_kind["y"])


def _may_hold(relations: Relations, path: str, text: str) -> bool:
    """For a text in ASCII, which is in a file's bytes as it is, unless they have the NULs of UTF-16."""
    if path in relations.texts:
        return True
    try:
        content = read.read_bytes(relations.snapshot.root, path, read.MAX_SCANNED_BYTES)
    except read.Unreadable:
        return True  # reading it in earnest finds out what has changed
    return text.encode() in content or b"\0" in content
