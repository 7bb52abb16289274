import {
  type Order,
  Cart, Status, pay,
} from './shop'
export type { Order } from './shop'

export function run(order: Order, any: any, carts: Cart[]) {
  const { total } = order
  const made: Order = { total }
  pay('a', { total: Status.Paid })
  order!.total ??= any?.total + (any as Cart).total
  carts.forEach((cart) => cart.total++)
  const inner = order.extra?.total
  return <p title="total">it's total {made.total}</p>
}
const sum = ({ total: first }: Order) => first
