package org.maps
package tiles

import org.maps.store.{Store, Cache => Memo, Old => _}
import util._, Store.open

/* outer /* def hidden = 1 */ still a comment */
@deprecated("use {Grid}")
final case class Tile[T](id: Int, store: Store) extends Shape(id) with Ordered[Tile[T]] {
  private val cache = new Memo()
  lazy val label: String = s"""${store.name()} def no() {"""

  def this(store: Store) = this(0, store)

  def owner: Owner = store.owner

  def merge(first: Shape, rest: Tile[T]*)(implicit
      session: Session
  ): Option[Owner] = {
    val copy = store.find[Owner](id)
    copy.touch()
    first overlaps copy
    first match {
      case circle: Circle => circle.draw()
      case Square(side)   => side.draw()
    }
    store.transaction { it => it.commit() }
  }

  def +(other: Tile[T]): Tile[T] =
    if (id > 0) this
    else other
}

object Tile {
  type Id = Int
  def all(tiles: List[Shape]) = for (tile <- tiles) yield tile.draw()
}
