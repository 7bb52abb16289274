import { Panel } from './panel'

const identity = <T,>(value: T) => value

export function View({ tiles }: Props) {
  return (
    <Panel.Body title="it's {not} code" onClose={() => close(1)}>
      Don't call me(1) // nor is this a comment
      {tiles.map((tile) => <Row key={tile.id()} {...tile} />)}
      <>{tiles.length < 2 && <b>few</b>}</>
    </Panel.Body>
  )
}

export const Row = (tile: Tile) =>
  <li>
    {tile.label()}
  </li>

function after() {}
