function draw(store: Store) {
  const done = useRef<() => void>(null)
  done.reset()
  store.select<(tile: Tile) => Promise<void>, -1>(1, 2).close()
  const wall = new Wall<{
    paint: (colour: string) => Layer
  }>()
  wall.hang()
  parse<A<B<C<D<E>>>>>(text())
  return low<size() && size()>(high())
}

export const guard = async <
  Check extends (value: unknown) => any = (value: unknown) => any,
  Shape extends { kind: string; size: number } = { kind: string; size: number },
>(
  check: Check
): Promise<Guard> => make(check)
type Mapper = <T extends () => void>(from: T) => Result
const makers = {
  wall: <T>() => build(),
  floor: <T extends Tile<T>>(tile: T) => tile.lay(),
}
