import type { Cart, Order } from './shop'

type Props = { total: number } | { kind: 'none' }
type Either = (Order | Cart)
const sumOf = (either: Either) => (either.total === 0 ? 1 : either.total)
type Listener = (order: Order) => void

type Boxed<Order extends object> = { inner: Order }

const Sum: React.FC<Props> = (props) => null
function watch(id: string, listener: (cart: Cart) => void) {}

const log: Listener = (order) => order.total
watch('a', async (cart) => {
  cart.total = 0
})
export const view = <Sum onClick={() => 1} total={2}><b total={3} /></Sum>
