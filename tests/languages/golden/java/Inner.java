import io.vertx.core.Future;
import java.util.Map;

class Inner {
    static int first, second;
    static final Store MAIN = open(1, 2), SPARE = open();

    Future<Tile> load(Map<String, Tile> tiles) {
        tiles.forEach((name, tile) -> tile.save());
        tiles.values().stream().filter(tile -> tile.isSaved());
        @SuppressWarnings("unchecked") Owner owner = (Owner) find();
        return new Task(owner.name(), Tile.class.getName()) {
            void run() {
                super.run();
                this.finish();
                Inner.this.load(null);
            }
        };
    }
}
