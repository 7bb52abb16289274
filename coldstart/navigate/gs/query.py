"""``gs`` on a name or a file: everything that is known of it, as values."""

from __future__ import annotations

from coldstart.index.store.history import History
from coldstart.languages.registry import family_of, language_of
from coldstart.navigate.graph.callers import POSSIBLE, RESOLVED, Callers, CallFinder
from coldstart.navigate.graph.coverage import large_files, unread_for
from coldstart.navigate.graph.holders import lines_holding
from coldstart.navigate.graph.reaching_tests import TestFinder
from coldstart.navigate.graph.relations import Relations
from coldstart.navigate.graph.shared_names import related
from coldstart.navigate.wire.links import Wire
from coldstart.notebook.read.opening import open_notebook

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from coldstart.languages.engine.facts import Symbol
    from coldstart.navigate.graph.relations import Site
    from coldstart.navigate.uses.accounts import Accountant
    from coldstart.notebook.freshness.claims import Claim


# Possible callers are followed when they are this few, and never twice on one path.
_MOST_GUESSES = 6


class NameReport:
    """``asked`` is what the user typed, and ``admits`` what ``--path`` lets through."""

    def __init__(self, relations: Relations, asked: str, admits: Callable[[str], bool] | None) -> None:
        self.relations = relations
        self.finder = CallFinder(relations)
        self.wire = Wire(relations)
        self.asked = asked
        self.admits = admits
        self.unread = unread_for(relations.snapshot, asked)
        self._accountant: Accountant | None = None

    @property
    def accountant(self) -> Accountant:
        if self._accountant is None:
            from coldstart.navigate.uses.accounts import Accountant

            self._accountant = Accountant(self.finder, self.wire, self.relations, self.admits)
        return self._accountant

    def other_styles(self, word: str, homes: list[str]) -> dict[str, list[Site]]:
        from coldstart.navigate.uses.styles import other_styles

        return other_styles(self.relations, word, homes, self.admits)

    def formats(self) -> list[Site]:
        """The lines that may write what was asked for, if that is a message."""
        if " " not in self.asked.strip():
            return []
        from coldstart.navigate.uses.messages import formats_of

        return formats_of(self.relations, self.asked.strip(), self.admits)


class FileReport:
    """Each part is worked out when it is asked for, since a view needs only some."""

    def __init__(self, names: NameReport, path: str) -> None:
        relations = self.relations = names.relations
        self.names = names
        self.finder = names.finder
        self.path = path
        self.language = relations.language(path)
        self.lines = relations.snapshot.catalog.lines[relations.ids[path]]
        self.problem = relations.snapshot.catalog.partial().get(path, "")
        self.symbols = relations.symbols(path)

    @property
    def imports(self) -> dict[str, str]:
        return self.relations.imports(self.path)

    @property
    def importers(self) -> dict[str, str]:
        return self.relations.importers(self.path)

    def naming_lines(self) -> list[Site]:
        """Where other files spell its name, as a script tag or a manifest does, or a file too large to link."""
        relations, name = self.relations, self.path.rpartition("/")[2]
        linked = {self.path, *self.importers}
        holders = lines_holding(relations, name, lambda path: path not in linked)
        if large := set(large_files(relations.snapshot)):
            kin = {path for path in large if family_of(language_of(path)) == family_of(self.language)}
            holders |= (
                lines_holding(relations, name.partition(".")[0] or name, kin.__contains__) if kin else {}
            )
        return [(path, line) for path in sorted(holders) for line in holders[path]]

    def callers(self, symbol: Symbol) -> Callers:
        callers = self.finder.callers(self.path, symbol)
        self.names.wire.add_callers(callers, self.path, symbol)
        return callers

    def tests(self) -> list[tuple[str, str]]:
        return TestFinder(self.relations).of_file(self.path)

    def edited_together(self) -> list[tuple[str, int, int]]:
        return History(self.relations.snapshot).edited_together(self.path)

    def related(self) -> list[tuple[str, list[str]]]:
        return related(self.relations, self.path, {*self.imports, *self.importers})

    def claims(self) -> list[Claim]:
        notebook = open_notebook(self.relations.snapshot.root)
        return notebook.claims_on(self.path) if notebook else []

    def caller_tree(self, symbol: Symbol, depth: int) -> list[Branch]:
        """The callers, their callers and so on. Each symbol is followed once, at its nearest."""
        top = Branch((self.path, 0), symbol)
        layer, seen = [top], {(self.path, symbol.name, symbol.start)}
        for _ in range(depth):
            layer = [child for branch in layer for child in self._grow(branch, seen)]
            if not layer:
                break
        return top.callers

    def _grow(self, branch: Branch, seen: set[tuple[str, str, int]]) -> list[Branch]:
        if branch.symbol is None:
            return []
        callers = self.finder.callers(branch.site[0], branch.symbol)
        self.names.wire.add_callers(callers, branch.site[0], branch.symbol)
        guesses = callers.possible if len(callers.possible) <= _MOST_GUESSES and branch.is_certain else []
        branch.possible = len(callers.possible) - len(guesses)
        unseen, here = [], set()
        for site in sorted(callers.resolved, key=lambda site: self.relations.is_test(site[0])) + guesses:
            child = Branch(site, self.finder.caller_at(site))
            key = (site[0], child.symbol.name, child.symbol.start) if child.symbol else (site[0], "", 0)
            if key not in here:
                here.add(key)
                branch.callers.append(child)
                child.certainty = POSSIBLE if site in guesses else RESOLVED
                child.is_certain = branch.is_certain and child.certainty == RESOLVED
                child.is_repeat = key in seen
                unseen += [] if child.is_repeat else [child]
                seen.add(key)
        return unseen


class Branch:
    """A call site, the symbol that holds it, and that symbol's own callers."""

    __slots__ = ("site", "symbol", "callers", "possible", "certainty", "is_certain", "is_repeat")

    def __init__(self, site: Site, symbol: Symbol | None) -> None:
        self.site = site
        self.symbol = symbol
        self.callers: list[Branch] = []
        self.possible = 0  # callers that were not followed, as they are not certain
        self.certainty = RESOLVED  # of this one call
        self.is_certain = True  # of all the calls on the way to it
        self.is_repeat = False
