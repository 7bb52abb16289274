package org.example.tiles;

import static org.example.Checks.require;
import java.util.*;
import org.example.store.Store;

/** A tile. class Hidden { } */
@Entity(name = "tile", indexes = {@Index("a"), @Index("b")})
public class Tile<T extends Shape> extends Base<T> implements Comparable<Tile<T>>, Saved {
    public static final int LIMIT = 10;
    private static Store shared = new Store("}", '{');
    private final Map<String, List<Owner>> owners = new HashMap<String, List<Owner>>();
    private Store store, backup;
    T shape;

    public Tile(Store store) {
        super(store, LIMIT);
        this.store = store;
    }

    @Override
    @SuppressWarnings("unchecked")
    public <R extends Result> R save(final Owner owner,
                                     Map<String, Owner> others,
                                     int... flags) throws IOException {
        String text = """
            void hidden() { "quoted"
            """;
        require(owner.isActive(), text.trim());
        Receipt receipt = store.begin(new HashMap<String, Owner>(), 2)
            .add(owner)
            .commit();
        receipt.print();
        var copy = new Tile<>(store);
        copy.shape.area();
        for (Owner store : others.values()) {
            store.notifyOf(this);
        }
        store.flush();
        for (var each : owner.friends()) each.greet();
        ((Printer) shape).print(flags[0]);
        others.forEach((key, other) -> other.greet());
        list().stream().map(Owner::name).map(Label::new);
        if (shape instanceof Circle circle) {
            circle.radius();
        }
        try (Session session = Sessions.<Owner, T>open()) {
            session.run(new Runnable() {
                @Override
                public void run() {
                    owner.greet();
                }
            });
        } catch (IOException | Failure error) {
            error.report();
        }
        return null;
    }

    private Owner[] list(Owner[] all) {
        class Local {
            void work() {}
        }
        all[0].greet();
        return all;
    }

    enum State implements Labelled {
        NEW("n"),
        @Deprecated
        OLD("o") {
            String label() { return "old"; }
        };

        State(String code) {}
    }

    interface Saved {
        int VERSION = 1;

        void saved(Tile<?> tile);
    }

    record Point(int x, Owner owner) implements Shape {
        Point {
            owner.greet();
        }
    }

    @interface Marker {
        String[] value() default {};
    }
}
