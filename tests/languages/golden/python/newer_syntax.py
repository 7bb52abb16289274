lazy import json
lazy from tiles import Tile

type Row[T] = list[Tile]


class Wall[
    T: (int, str),
](Base):
    def label[U = int](self, tile: Tile, *rest: *Ts) -> str:
        note = t"{tile.name()} {"}"!r:>{width()}}"
        return ("plain {skipped()}"  # a comment
                f"{tile.size(table["a"], f'{inner()=}')}"
                f"""
                {
                    tile.price()  # in a hole
                }""")

    def lay(self, tile: Tile):
        match tile.shape():
            case Square(side=side) | [side, *_] as whole if fits(side) == 1:
                side.measure()
            case {"kind": Kind.ROUND, **others}: tile.roll()
            case _:
                match = [*part for part in parts()]
        try:
            tile.fire()
        except* Crack as group:
            mend()
        try:
            tile.glaze()
        except Crack, Chip:
            discard()
