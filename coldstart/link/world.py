"""The repository as resolvers and conventions see it: every look is recorded.

That is what keeps a patched index equal to a rebuilt one, and it holds as long as they keep no cache
of their own. To save work, mark a method ``@remembered``: its questions are replayed with its answer.
"""

from __future__ import annotations

from coldstart.languages.engine.facts import Facts
from coldstart.link.paths import through_symlinks
from coldstart.link.questions import SYMLINKS, file_key, filing_key, presence_key, space_key
from coldstart.link.surface import NAMES, NAMESPACES, Surface, as_table
from coldstart.system.memo import Memo

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from typing import Any, TypeVar

    from coldstart.link.records import Source
    from coldstart.link.surface import Binding, Definition, Pool

    Method = TypeVar("Method", bound=Callable[..., Any])
    # Only `World.members_named` may look inside: it records the name.
    Members = Sequence[tuple[str, dict[str, str], dict[str, Sequence[Definition]]]]

BY_NAME, BY_FOLDER = "name", "folder:"  # the spaces in which every file is filed

# Caches are emptied between files once they pass these sizes.
MAX_SURFACE_ENTRIES = 250_000
MAX_ANSWER_BYTES = 100_000_000
# Measured roughly: an answer with its key, each question or path that it holds besides, a surface's entry.
_ANSWER_BYTES, _ITEM_BYTES, _ENTRY_BYTES = 400, 40, 200
# Remembered calls within each other. Each takes a few Python frames, of which there are 1,000.
MAX_DEPTH = 60


class TooDeep(Exception):
    """A chain of aliases, bases or re-exports that is longer than any written in earnest."""


class _Answer:
    """What a remembered method gave, the questions that it asked, and how deep its remembered calls went."""

    __slots__ = ("value", "questions", "height", "replayed_for")

    def __init__(self, value: Any, questions: tuple[str, ...], height: int) -> None:
        self.value = value
        self.questions = questions
        self.height = height
        self.replayed_for = -1  # the number of the last file whose own record was given the questions


class World:
    """Results are shared between callers and must not be changed. A missing file is an empty one."""

    def __init__(self, source: Source, symlinks: dict[str, str] | None = None) -> None:
        self._symlinks = symlinks or {}
        self._links_named: dict[str, list[str]] = {}
        for link in sorted(self._symlinks):
            self._links_named.setdefault(link.rpartition("/")[2], []).append(link)
        self.asked: set[str] = set()
        self._source = source
        self._linking = ""
        self._files_begun = 0
        self._surfaces: dict[str, tuple[str, Surface]] = {}
        self._pool: Pool = {}
        self._surface_entries = 0
        self._filed: dict[tuple[str, str], tuple[str, str, list[str]]] = {}
        # By method, then by arguments.
        self._answers: Memo[object, dict[object, _Answer]] = Memo(lambda method: {})
        # An answer that met a cycle depends on where the cycle was entered, so it is kept for one file only.
        self._cyclic_answers: dict[object, _Answer] = {}
        self._answer_bytes = 0
        self._cycles_met = 0
        self._in_progress: set[object] = set()
        self._deepest = 0

    def begin(self, path: str, facts: Facts) -> None:
        """Start a new record, for the linking of this file."""
        if self._surface_entries > MAX_SURFACE_ENTRIES:
            held_by_answers = sum(it.size for _, it in self._surfaces.values() if it.has_given_members)
            self._answer_bytes += _ENTRY_BYTES * held_by_answers
            self._surfaces.clear()
            self._pool.clear()
            self._surface_entries = 0
        if self._answer_bytes > MAX_ANSWER_BYTES:
            self._answers.clear()
            self._filed.clear()
            self._answer_bytes = 0
        self._cyclic_answers.clear()
        self.asked, self._linking = set(), path
        self._files_begun += 1
        if path not in self._surfaces:
            self._keep(path, facts)

    # Which files there are

    def has(self, path: str) -> bool:
        self.asked.add(file_key(path))
        return self._source.has(path)

    def real(self, path: str) -> str:
        """Where a path leads through the repository's symbolic links."""
        self.asked.add(SYMLINKS)
        return through_symlinks(path, self._symlinks) if self._symlinks else path

    def first_file(self, paths: Iterable[str]) -> str | None:
        """The real path of the first of these, as an import writes them, that leads to a file."""
        for path in paths:
            if self.has(path) or ((real := self.real(path)) != path and self.has(path := real)):
                return path
        return None

    def language(self, path: str) -> str:
        return self._source.language(path) if self.has(path) else "text"

    def filed(self, space: str, name: str) -> list[str]:
        """The sorted files for which a resolver's or a convention's ``filing`` gave this pair."""
        key, _, paths = self._filed.get((space, name)) or self._look_up(space, name)
        self.asked.add(key)
        self.asked.add(name)
        return paths

    def any_filed(self, space: str, name: str) -> bool:
        """Whether there is such a file. Whoever asks is not relinked when one more joins a namespace."""
        _, key, paths = self._filed.get((space, name)) or self._look_up(space, name)
        self.asked.add(key)
        self.asked.add(name)
        return bool(paths)

    def _look_up(self, space: str, name: str) -> tuple[str, str, list[str]]:
        paths = self._source.filed_under(filing_key(space, name))
        entry = self._filed[space, name] = space_key(space), presence_key(space), paths
        self._answer_bytes += _ANSWER_BYTES + _ITEM_BYTES * len(paths)
        return entry

    def named(self, name: str) -> list[str]:
        """The files with this base name."""
        return self.filed(BY_NAME, name)

    def ending_with(self, suffix: str) -> dict[str, str]:
        """The files that a path leads to which ends in these whole segments, each with the start of that path."""
        tail = "/" + suffix
        found = (
            path for path in self.named(tail.rpartition("/")[2]) if path == suffix or path.endswith(tail)
        )
        return {**self.linked_ending_with(suffix), **{path: path[: -len(suffix)] for path in found}}

    def linked_ending_with(self, suffix: str) -> dict[str, str]:
        """Those of them for which one of the segments is a symbolic link."""
        self.asked.add(SYMLINKS)
        found, head = {}, ""
        for segment in suffix.split("/") if self._symlinks else ():
            head += "/" + segment
            for link in self._links_named.get(segment, ()):
                written = link + suffix[len(head) - 1 :]
                if f"/{link}".endswith(head) and (file := self.first_file([written])):
                    found[file] = written[: -len(suffix)]
        return found

    def in_folder(self, folder: str) -> list[str]:
        """The files directly in a folder, or in the one that it is a link to; the root is ""."""
        return self.filed(BY_FOLDER + self.real(folder), "")

    def nearest(self, folder: str, name: str) -> str | None:
        """The file of this relative name in the folder, or in the closest one above it."""
        while folder:
            if self.has(f"{folder}/{name}"):
                return f"{folder}/{name}"
            folder = folder.rpartition("/")[0]
        return name if self.has(name) else None

    # What is in a file

    def definitions(self, path: str, name: str) -> Sequence[Definition]:
        """The symbols of this dotted name (overloads, say), then its entry of ``Facts.fields``."""
        key, surface = self._surfaces.get(path) or self._read(path)
        if self._in_progress or path != self._linking:  # as `_look`, which is too slow for so many calls
            self.asked.add(key)
            self.asked.add(name.rpartition(".")[2])
        return surface.definitions.get(name, ())

    def members(self, owners: Iterable[tuple[str, str]]) -> Members:
        """The members of each of these (file, dotted name), ready for many calls of `members_named`.

        Those that a trait only declares come last, since any body overrides them.
        """
        found, declared = [], []
        for path, owner in owners:
            key, surface = self._surfaces.get(path) or self._read(path)
            self.asked.add(key)
            if names := surface.members(owner):
                if "abstract" in surface.config:
                    declared.append((path, names, surface.definitions))
                    traits = as_table(surface.config["abstract"])
                    names = {name: it for name, it in names.items() if owner not in traits.get(name, ())}
                found.append((path, names, surface.definitions))
        return found + declared

    def members_named(self, members: Members, name: str) -> list[tuple[str, str, Sequence[Definition]]]:
        """The file, the dotted name and the definitions of each that has this short name, in order."""
        self.asked.add(name)
        found = []
        for path, names, definitions in members:
            if name in names:
                dotted = names[name]
                found.append((path, dotted, definitions[dotted]))
        return found

    def top_level(self, path: str, name: str) -> tuple[Sequence[Definition], Sequence[Binding]]:
        """`definitions` and `bindings` in one look."""
        key, surface = self._surfaces.get(path) or self._read(path)
        if self._in_progress or path != self._linking:
            self.asked.update((key, name.rpartition(".")[2], "=" + name))
        return surface.definitions.get(name, ()), surface.bindings.get(name, ())

    def names(self, path: str) -> list[str]:
        """Every dotted name. Whoever asks is relinked when any comes or goes, so prefer `definitions`."""
        return sorted(self._look(path, NAMES).definitions)

    def bindings(self, path: str, alias: str) -> Sequence[Binding]:
        """The imports that have this alias."""
        return self._look(path, "=" + alias).bindings.get(alias, ())

    def unnamed_imports(self, path: str) -> Sequence[Binding]:
        """The imports that have no alias: wildcards, includes and those made for their effects."""
        return self.bindings(path, "")

    def namespaces(self, path: str) -> list[str]:
        return self._look(path, NAMESPACES).namespaces

    def hints(self, path: str, kind: str) -> Sequence[str]:
        """The values of the hints of one kind."""
        return self._look(path, "#" + kind).hints.get("#" + kind, ())

    def setting(self, path: str, key: str) -> Any:
        """``config[key]``, or None."""
        return self._look(path, "#" + key).config.get(key)

    def entry(self, path: str, key: str, name: str) -> Any:
        """``config[key][name]``, or None, without resting on the other entries of that table."""
        return as_table(self._look(path, name).config.get(key)).get(name)

    def _look(self, path: str, topic: str) -> Surface:
        key, surface = self._surfaces.get(path) or self._read(path)
        # A file is linked again whenever it changes, but a remembered answer may serve another.
        if self._in_progress or path != self._linking:
            self.asked.add(key)
            self.asked.add(topic)
        return surface

    def _read(self, path: str) -> tuple[str, Surface]:
        return self._keep(path, self._source.outline(path) if self._source.has(path) else Facts())

    def _keep(self, path: str, facts: Facts) -> tuple[str, Surface]:
        entry = self._surfaces[path] = file_key(path), Surface(facts, self._pool)
        self._surface_entries += entry[1].size
        return entry

    # Remembered answers

    def _work_out(self, method: Callable[..., Any], args: tuple[Any, ...], on_cycle: object) -> Any:
        """The answer to a call for which none is kept across files."""
        key, in_progress = (method, args), self._in_progress
        if key in in_progress:
            self._cycles_met += 1
            return on_cycle
        if self._cyclic_answers and key in self._cyclic_answers:
            self._cycles_met += 1
            return self._replay(self._cyclic_answers[key])
        depth = len(in_progress)
        if depth >= MAX_DEPTH:
            raise TooDeep
        outer_asked, outer_deepest, cycles_met = self.asked, self._deepest, self._cycles_met
        asked = self.asked = set()
        self._deepest = depth + 1
        in_progress.add(key)
        try:
            value = method(*args)
            answer = _Answer(value, tuple(asked), self._deepest - depth)
            if cycles_met == self._cycles_met:
                self._answers[method][args] = answer
            else:
                self._cyclic_answers[key] = answer
            self._answer_bytes += _ANSWER_BYTES + _ITEM_BYTES * len(asked)
            return value
        finally:
            in_progress.remove(key)
            outer_asked |= asked
            self.asked = outer_asked
            if outer_deepest > self._deepest:
                self._deepest = outer_deepest

    def _replay(self, answer: _Answer) -> Any:
        """A remembered answer counts as deep as its working was, so that both fail alike."""
        self.asked.update(answer.questions)
        depth = len(self._in_progress) + answer.height
        if depth > self._deepest:
            if depth > MAX_DEPTH:
                raise TooDeep
            self._deepest = depth
        return answer.value


def remembered(on_cycle: object = None) -> Callable[[Method], Method]:
    """Memoise a method of an object that has a ``world``. Its arguments are positional and hashable.

    A call that is already in progress returns `on_cycle`, so recursion through such a method ends.
    """

    def decorate(method: Method) -> Method:
        def recall(*args: Any) -> Any:
            world = args[0].world
            answer = world._answers[method].get(args)
            if answer is None:
                return world._work_out(method, args, on_cycle)
            if world._in_progress:
                return world._replay(answer)
            if answer.replayed_for != world._files_begun:
                answer.replayed_for = world._files_begun
                world.asked.update(answer.questions)
            return answer.value

        return recall  # type: ignore[return-value]

    return decorate
