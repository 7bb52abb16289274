class Tile {
public:
    Tile(int total) : total(total) {}
    int twice() const { return total * 2; }
    int total;
};

int read(const Tile& tile) { return tile.total; }
