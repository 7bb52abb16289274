package org.maps

import org.maps.store.Store as Shelf
import static org.maps.Guard.*

@Title('class Hidden {')
class TileSpec extends Specification implements Shape {
  static final int LIMIT = 10
  Shelf shelf
  def cache = new Cache()
  def pattern = ~/it's {/

  TileSpec(Shelf shelf) { this.shelf = shelf }

  @Unroll
  def "saves #count tiles, e.g. twice"() {
    given:
    def tile = new Tile("${shelf.name()} }")
    Owner owner = tile.owner()

    when:
    tile.save 1, true
    owner?.notify('''
      def no() {''')

    then:
    shelf.transaction { session -> session.commit() }
  }

  private List<Tile> load(Map options, List<Tile> tiles = [])
      throws IOException {
    tiles.each { it.save() }
    new Runnable() {
      void run() {}
    }
  }

  def broken(a) {
    save(a,
  }

  abstract void after()
}

enum Side { LEFT, RIGHT }

def helper(value) {
  println describe(value)
}
helper(1)
