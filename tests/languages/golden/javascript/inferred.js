import { Store, connect } from './store.js'

export function useCounter() {
  function add() {}
  return { add, reset() {} }
}

export function makeQueue() {
  const queue = { push() {} }
  return queue
}

const openStore = (path) => new Store(path)

function either(flag) {
  if (flag) return new Store()
  return connect()
}

function run({ onDone = () => {} }) {
  const { add } = useCounter()
  add()
  onDone()
  let store
  setUp(() => {
    store = openStore('a')
  })
  store.flush()
  connect().then((link) => link.send())
}

var Legacy = function () {
  return { init: function () {} }
}()

test('one', () => {
  const render = () => {}
  render()
})

test('two', () => {
  render()
  function render() {}
})
