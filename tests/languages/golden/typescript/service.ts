import Store, { open as openStore, type Options } from './store'
import * as util from './util'
import type { Owner } from './owner'
import './polyfill'
export { Tile as Square, default as Grid } from './tile'
export * from './shapes'
export * as colours from './colours'

export interface Saver<T extends Owner = Owner> extends Closer, Omit<Options, 'a' | 'b'> {
  store: Store
  save(owner: T, force?: boolean): Promise<Receipt>
  onSaved: (owner: T) => void
  [key: string]: unknown
}

export type Pair = Base & {
  left: Owner
  swap(): Pair
}
type Mode =
  | 'fast'
  // the default
  | 'safe'

export const enum Level { Low, High }

export namespace Geometry {
  export function area(shape: Shape): number {
    return shape.width() / 2 / shape.height()
  }
}

@Injectable({ scope: 'root' })
export default class Service extends Base<Owner> implements Saver {
  static readonly shared = new Service(openStore())
  private owners = new Registry()
  #cache?: Map<string, Owner>

  constructor(private readonly store: Store, label = 'x') {
    super(label)
  }

  get first(): Owner { return this.owners.first() }

  save(owner: Owner): Promise<Receipt>
  save(owner: Owner, force: boolean): Promise<Receipt>
  async save(owner: Owner, force?: boolean): Promise<Receipt> {
    const { journal, limits: { check } } = this.store
    journal.append(`saving ${owner.name()} }`, /[/}'"]+/g)
    check(...owner.all())
    const session = await this.store.begin<Owner, string>()
    for (const friend of owner.friends) friend?.greet()
    owner.friends.forEach((other) => other.greet())
    ;(owner as Admin).promote()
    return session!.commit()
  }

  private onClose = (reason: string): void => {
    util.log(reason)
  }
}

export const build = async <T,>(
  options: Options,
  done: (error: Error) => void,
): Promise<Service> => {
  function validate() {
    options.check()
  }
  const hooks = {
    before() { validate() },
    after: () => done(new Error('x')),
  }
  hooks.before()
  const { lazy } = await import('./lazy')
  return lazy(options)
}

const LIMIT = 10, registry: Registry = makeRegistry()
export { LIMIT as MAXIMUM, registry }

type Settings = Readonly<Options & { reload(): void }>
const byName = new Map<string, Owner>()
const owners = Object.values(byName)
export const query = sql`select ${byName.get('a')!.id()}`
