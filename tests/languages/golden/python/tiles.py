"""Definitions, imports, and what locals are known to hold."""
import os.path
import arches.models as models
from typing import Optional
from . import signals
from ..search import Engine as SearchEngine, index
from .legacy import *

LIMIT = 10
engine = SearchEngine()
_cache: dict[str, "Tile"] = {}


@register
class Tile(models.TileModel, Generic[T]):
    KIND = "tile"
    store = Store()
    parent: Optional["Tile"]

    class Meta:
        ordering = ["id"]

    def __init__(self, owner: "User | None", data=None, *, strict=False):
        super().__init__()
        self.owner = owner
        self.children: list[Tile] = []
        self.data = data
        self.either = Left()

    @property
    def graph(self) -> Graph:
        self.either = Right()
        return self.owner.graph()

    @classmethod
    def blank(cls):
        return cls(None)

    @staticmethod
    def check(value, *rest):
        value.validate(*rest)
        "a, b".split(",")

    async def save(self):
        for number, child in enumerate(self.children):
            await child.save()
        with Lock() as lock:
            lock.renew(
                number,
            ).confirm()
        [each.touch() for each in self.children if each.stale()]
        return self


def branches(flag, tile, callback: Handler):
    same = Left()
    if flag:
        mixed, same = Left(), None
        mixed = Left()
        same = Left()
    elif isinstance(tile, Tile):
        tile.save()
        return
    else:
        mixed = Right()
    mixed.go()
    same.go()
    tile.save()
    callback()
    try:
        found = index.find()
    except NotFound as error:
        error.report()
        found = None
    found.go()
    sorted(tile, key=lambda same: same.rank())


def outer():
    from other import index

    def inner():
        return later.go(index())

    later = Left()
    inner()
