export function before() {}

export function broken(a) {
  if (a) {
    call(a,
}

export class After {
  works() {}
}
