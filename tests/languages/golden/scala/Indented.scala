package org.maps

import org.maps.store.{ Store as Shelf, * }

trait Shape:
  def draw(): Unit

  def outline(shelf: Shelf): Int =
    val edges = shelf.edges()
    def twice(n: Int) = n * 2
    edges.count()
  end outline

  test("is no member"):
    val local = 1
    retry:
      draw

enum Side(sign: Char):
  case Left, Right
  case Angled(degrees: Int) extends Side('{')

object Shape:
  opaque type Id = String
  given ordering: Ordering[Shape] with
    def compare(a: Shape, b: Shape) = 0

  extension (shape: Shape)
    def twice(): Unit = shape.draw()

  def broken(a: Int) =
    save(a,

  def after = 1
