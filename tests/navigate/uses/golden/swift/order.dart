class Cart {
  int total;
  Cart(this.total);
}

String run(Cart cart) {
  cart.total = 2;
  return 'total ${cart.total}';
}
