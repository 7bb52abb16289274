global using static Maps.Guard;
using System.Linq;
using Shelf = Maps.Storage.Store;

[assembly: Note("class Hidden {")]

namespace Maps.Tiles
{
    #region Don't mind this
    /// <summary>A tile.</summary>
    [Serializable]
    [Table("tiles")]
#if LEGACY
    public partial class Tile<T> : Shape, IComparable<Tile<T>>
#else
    public partial class Tile<T> : Shape
#endif
        where T : Shape
    {
        public const int Limit = 10, Margin = 2;
        private readonly Store _store;
        public event EventHandler Saved;
        public Color Color { get; set; } = new Color { Name = "}" };
        public string Label => $"{{ {_store.Name()} }}" + @"a "" \" + """ raw " { """;
        public Tile<T> this[int index] => this;

        public Tile(Store store) : base(store) => _store = store;
        ~Tile() { }

        public async Task<Owner> SaveAsync(
            T shape,
            bool force = false,
            params Layer[] layers)
        {
            var copy = await _store.FindAsync<Owner>(1);
            copy?.Touch();
            shape.Draw();
            foreach (var layer in layers) layer.Flush();
            layers.Select(it => it.Flush());
            if (copy is Admin admin) admin.Notify();
            ((Admin)copy).Notify();

            int Twice(int n) => n * 2;
            return null;
        }

        (int X, int Y) IShape.Corner() => (0, 0);
        public static bool operator ==(Tile<T> a, Tile<T> b) => true;
#if FAST
        void Flush() { Quick(); }
#else
        void Flush() { Slow(); }
#endif
    }
    #endregion

    public record Owner(string Name, Store Home);
    public delegate void Visitor(Tile<Shape> tile);
    enum Side { [Obsolete] Left = 1, Right }

    namespace Helpers
    {
        static class Extensions
        {
            public static string Shout(this string text, int times) => "a".Shout(1);
        }
    }
}
