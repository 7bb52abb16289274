@file:JvmName("Tiles")
package org.maps.tiles

import org.maps.store.Store
import org.maps.store.Store.Companion.open as openStore
import org.maps.util.*

/* outer /* fun hidden() {} */ still a comment */
const val LIMIT = 10
typealias Tiles = List<Tile>

@Deprecated("use {Grid}")
data class Tile internal constructor(
    val id: Int,
    private val store: Store,
) : Shape(id), Comparable<Tile> {
    val cache = Cache().apply { clear() }
    private val owner by lazy { Owner() }
    val label: String
        get() = """raw \ ${store.name()} fun no() {"""

    constructor(store: Store) : this(0, store)

    override fun compareTo(other: Tile): Int =
        id.compareTo(other.id)

    suspend fun <T : Shape> merge(
        first: T,
        depth: Int = 1,
        vararg rest: Tile,
    ): Tile? {
        val copy = store.find(id) ?: return null
        first.draw()
        (copy as Tile).save()
        fun local() = copy.save()
        return store.transaction(1) { session -> session.commit() }
    }

    companion object {
        fun parse(text: String) = Tile(openStore(text))
    }
}

enum class Side(val sign: Char) {
    LEFT('{'),
    RIGHT('}') {
        override fun flip() = LEFT
    };

    open fun flip(): Side = RIGHT
}

fun interface Visitor {
    fun visit(tile: Tile)
}

object Registry : Visitor {
    override fun visit(tile: Tile) {}
}

fun List<Tile>.saveAll(tiles: List<Tile>, store: Store?) {
    for (tile in tiles) tile.save()
    tiles.forEach { it.save() }
    store?.let { it.close() }
    store!!.flush()
    tiles.map(Tile::label)
    "a".toTile()
    if (store is Store) store holds tiles and 1
}

fun `saves a tile, twice`() {}
