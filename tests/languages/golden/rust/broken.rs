fn before() {}

fn unfinished(tile: Tile) {
    if tile.ready() {
        tile.save(
}

fn after() {
    before();
}
