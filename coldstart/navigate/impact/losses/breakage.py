"""All that a change took away and something still has. ``impact --check`` and the hook need no more."""

from __future__ import annotations

from typing import NamedTuple

from coldstart.index.store import roles
from coldstart.index.store.snapshot import Snapshot
from coldstart.languages.registry import PROSE, category_of, language_of
from coldstart.navigate.graph.callers import CallFinder
from coldstart.navigate.graph.coverage import unread_for
from coldstart.navigate.graph.relations import Relations, Site
from coldstart.navigate.graph.unlinked_calls import calls_of_former
from coldstart.navigate.impact.changes import find_change
from coldstart.navigate.impact.file_change import FileChange
from coldstart.navigate.impact.losses.broken_imports import BrokenImport, broken_imports
from coldstart.navigate.impact.losses.keys import lost_declarations, lost_keys
from coldstart.navigate.impact.losses.loss import DOUBTFUL, GONE, NARROWED, SURE, Left, Loss
from coldstart.navigate.impact.losses.modules import lost_modules
from coldstart.navigate.impact.losses.names import NameTracer
from coldstart.navigate.impact.losses.parameters import lost_parameters
from coldstart.navigate.impact.losses.paths import lost_path
from coldstart.navigate.impact.losses.prior_links import Comparison
from coldstart.navigate.impact.losses.routes import lost_route_names, lost_routes
from coldstart.navigate.impact.losses.strings import lost_flags, lost_strings
from coldstart.navigate.impact.losses.templates import lost_variables
from coldstart.navigate.impact.losses.text_search import TextSearch
from coldstart.navigate.impact.losses.visibility import narrowed
from coldstart.navigate.uses.accounts import Accountant
from coldstart.navigate.uses.occurrence import CALL
from coldstart.navigate.wire.links import Wire
from coldstart.repo.differences import DELETED


class LeftBehind(NamedTuple):
    text: str  # what is gone
    origin: str  # the file that had it
    site: Site


class Breakage:
    def __init__(self, snapshot: Snapshot, paths: list[str], base: str) -> None:
        relations = self.relations = Relations(snapshot)
        self.finder = CallFinder(relations)
        self.wire = Wire(relations)
        self.accountant = Accountant(self.finder, self.wire, relations)
        self.change = find_change(relations, paths, base)
        files, sorter = self.change.files, self.accountant.sorter
        former = {file.path: file.former for file in files if file.former}
        comparison = Comparison(relations, former)
        self.broken_imports = broken_imports(comparison, files)
        names, search = (
            NameTracer(relations, sorter, comparison.then, self.broken_imports),
            TextSearch(relations, sorter, files),
        )
        new_texts = {file.path: file.new_text for file in files}
        old_texts = {file.renamed_to or file.path: file.old_text for file in files if not file.renamed_from}
        losses, declared = lost_routes(search, self.wire, files)
        for file in files:
            losses += names.losses(file) + narrowed(relations, sorter, file)
            losses += [
                *lost_parameters(relations, self.finder, file, old_texts),
                *lost_route_names(search, file),
            ]
            losses += [*lost_variables(search, file), *lost_modules(search, comparison, file)]
            texts = _lost_texts(search, file, new_texts[file.renamed_to or file.path])
            losses += [loss for loss in texts if (loss.path, loss.line) not in declared]
        self.broken_imports += [
            it for loss in losses if loss.how == NARROWED for it in self._imports_of(loss)
        ]
        listed = {(found.path, found.entry.line) for found in self.broken_imports}
        self.losses = [
            loss._replace(left=[it for it in self._left_of(loss) if it[:2] not in listed]) for loss in losses
        ]
        sought = "".join([loss.word for loss in losses])
        self.unread = (unread_for(snapshot, sought) if files else {}) | self.change.unread

    def left_behind(self) -> list[LeftBehind]:
        """The lines that surely still need what is gone, each once."""
        found = [LeftBehind(it.name or it.of, it.of, (it.path, it.entry.line)) for it in self.broken_imports]
        for loss in self.losses:
            found += [LeftBehind(loss.text, loss.path, it[:2]) for it in loss.left if it.level == SURE]
        by_site = {entry.site: entry for entry in reversed(found)}
        return [by_site[site] for site in sorted(by_site)]

    def _imports_of(self, loss: Loss) -> list[BrokenImport]:
        places = {it.path for it in loss.left if it.level == SURE}
        entries = ((path, entry) for path in sorted(places) for entry in self.relations.facts(path).imports)
        return [
            BrokenImport(path, entry, loss.path, loss.text)
            for path, entry in entries
            if entry.name == loss.word
        ]

    def _left_of(self, loss: Loss) -> list[Left]:
        """An overload that is gone leaves its name behind, so its calls are known only by their arguments."""
        symbol, relations = loss.symbol, self.relations
        if loss.how == GONE and symbol and relations.named(loss.path, symbol.name):
            return [Left(*site, DOUBTFUL, CALL) for site in calls_of_former(relations, loss.path, symbol)]
        return loss.left


def _lost_texts(search: TextSearch, file: FileChange, new_text: str) -> list[Loss]:
    """Nothing depends on the keys and strings of a test, of prose, or of what is generated."""
    category = category_of(language_of(file.path))
    found = {file.path: lost_path(search, file.path)} if file.status == DELETED else {}
    role = roles.role_of(file.path, category, file.old_text)
    if file.old_text and category != PROSE and role not in (roles.TEST, roles.BORROWED):
        for lost in (lost_keys, lost_flags, lost_strings, lost_declarations):
            known = {name for loss in found.values() for name in (loss.word, loss.text)}
            found |= {loss.text: loss for loss in lost(search, file, new_text) if loss.word not in known}
    return list(found.values())
