const names = ['a'] as const
const skip = (x: string): boolean => !!x
export const sizes = { small: 1 } as const
export function measure() {}
const modes = ['on'] as const satisfies readonly string[]
class Switch {}
const level = 1 as const
enum Level { Low }
const enum Tone { Dark }
const plugin = loaded.default
function install() {}
const shape = load() as Shape<Side>
const rules = {} satisfies Record<string, Rule<Side>>
const byName = new Map<string, Set<Tile>>(), count = 0
const hooks = new Map<string, {
  run: () => Result
}>()
const tools = {
  pick<T, const K extends keyof T>(from: T, key: K) {},
}
const first = <const T,>(items: T[]) => items[0]
const last = count<1 || count>2, after = 3
const fewer = count<1
const more = count>2
