import os

class Old:
    def before(self):
        print "saving", self.name()
        print >>log, render(1)

    def broken(self, a, b:
        helper(a

    def after(self, tile: Tile):
        try:
            tile.save()
        except IOError, error:
            raise ValueError, describe(error)

@decorated
def future[T: ???](x: T):
        over_indented()
    total = compute(x) $ 2

TEXT = """
def not_code(): pass
"""

def last():
    return Old().before()
