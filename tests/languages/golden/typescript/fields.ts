export class Router {
  get!: Register<'get'>
  use: Register<'use'>
  onError?: (error: Error) => void
  save = debounce(write, 100)
  name: string
  routes: Route[] = []
  cache = new Cache()
  #store: Store
  #notify: Listener

  constructor() {
    const check = () => {}
    this.use = (path: string) => {
      function trim() {}
      check()
      this.#notify(trim())
    }
  }

  start() {
    this.stop = function () {}
  }
}
