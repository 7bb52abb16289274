export interface Order {
  total: number
  extra?: { total: string }
}
export enum Status { Paid, Open = 2 }
export class Cart {
  constructor(public total = 0) {}
  show = () => `total ${this.total}` + /total'/.source
}
export function pay(id: string, order: Order): Order {
  return { total: 1 }
}
