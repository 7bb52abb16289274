"""Kotlin, C#, Swift and Dart: uses that do not look like calls, and calls that are not what they look like."""

from tests.link.support import LinkTest


class MemberLanguageTest(LinkTest):
    def linked(self, path, text):
        """The resolved calls, the mentions and the possible calls of a lone file."""
        project = self.link({path: text})
        calls, mentions = (
            [it.replace(f"{path}:", "") for it in project.calls(path, mentions)] for mentions in (False, True)
        )
        return calls, mentions, project.possible(path)


class KotlinTest(MemberLanguageTest):
    def test_a_lambda_with_a_receiver_may_mean_its_methods(self):
        text = """
            class Kiln {
              fun save() {}
              fun fire(tile: Any) {
                tile.apply { save(); helper() }
                with(tile) { this.save() }
                tile.also { save() }
              }
            }
            fun helper() {}
        """
        calls, _, possible = self.linked("a.kt", text)
        self.assertEqual(calls, ["4 helper", "6 Kiln.save"])
        self.assertLessEqual({"4 .save", "5 .save"}, set(possible))

    def test_a_property_hides_the_constructor_parameter_that_it_wraps(self):
        text = """
            class Raw { fun open() {} }
            class Wrapper(raw: Any) { fun open() {} }
            class Kiln(out: Raw) {
              val out = Wrapper(out.open())
              fun fire() { out.open() }
            }
        """
        self.assertEqual(self.linked("a.kt", text)[0], ["4 Raw.open", "4 Wrapper", "5 Wrapper.open"])

    def test_get_and_set_are_calls_unless_they_are_accessors(self):
        text = """
            class Store {
              fun get(key: Int) = key
              fun set(key: Int) {}
              var size: Int
                get() = get(1)
                set(value) { field = value }
              fun fill() { set(size) }
            }
        """
        self.assertEqual(self.linked("a.kt", text)[0], ["5 Store.get", "7 Store.set"])

    def test_type_arguments_may_hold_a_function_type(self):
        text = "fun <T> keep(x: Int) {}\nfun f() { keep<(Int) -> Unit>(1) }"
        self.assertEqual(self.linked("a.kt", text)[0], ["2 keep"])

    def test_names_that_a_catch_a_function_or_a_test_gives_a_type(self):
        text = """
            class Tile { fun save() {} }
            class Flaw { fun save() {} }
            fun f(it: Tile, any: Closeable) {
              try {} catch (it: Flaw) { it.save() }
              val g = fun(it: Flaw) { it.save() }
              if (any is Tile) any.save()
              any.save()
            }
        """
        self.assertEqual(self.linked("a.kt", text)[0], ["4 Flaw.save", "5 Flaw.save", "6 Tile.save"])

    def test_a_property_of_a_library_may_hold_a_value_of_ours(self):
        text = "fun f(state: LiveData<Tile>) { state.value.save() }"
        self.assertEqual(self.linked("a.kt", text)[2], ["1 .save"])

    def test_calling_a_value_calls_its_invoke(self):
        text = """
            class Load { operator fun invoke(id: Int) {} }
            class Kiln(private val load: Load, done: () -> Unit) {
              val spare: Load = make()
              fun fire() { load(1); done() }
              fun retry() { spare(2) }
            }
        """
        calls = self.linked("a.kt", text)[0]
        self.assertEqual([it for it in calls if "Load" in it], ["4 Load.invoke", "5 Load.invoke"])

    def test_an_extension_with_a_capital_is_no_type_of_a_library(self):
        text = "fun RowScope.Badge() {}\nfun f() { Row { Badge() } }"
        self.assertEqual(self.linked("a.kt", text)[2], ["2 .Badge"])

    def test_an_enum_has_a_base_that_it_does_not_name(self):
        text = "enum class Hue { RED }\nfun <T : Enum<T>> T.next() {}\nfun f(hue: Hue) { hue.next() }"
        self.assertEqual(self.linked("a.kt", text)[2], ["3 .next"])


class CSharpTest(MemberLanguageTest):
    def test_method_groups(self):
        text = """
            class Kiln {
              void Fire() {}
              int Heat { get; }
              void Wire(Kiln other) {
                Lit += Fire;
                Run(other.Fire, Heat);
              }
            }
        """
        self.assertEqual(self.linked("a.cs", text)[1], ["5 Kiln.Fire", "6 Kiln.Fire"])

    def test_new_takes_the_type_that_is_declared(self):
        text = """
            class Tile {}
            class Kiln {
              Tile _tile = new();
              Tile Spare { get; } = new();
              Tile Make() => new();
              Tile Pick() { if (true) { return new(); } }
              Tile Lazy() { Run(() => { return new(); }); }
              List<Tile> _all = new();
            }
        """
        self.assertEqual(self.linked("a.cs", text)[0], ["3 Tile", "4 Tile", "5 Tile", "6 Tile"])

    def test_extension_blocks(self):
        text = """
            class Tile { public void Save() {} }
            static class Finishes {
              extension(Tile tile) {
                public void Polish() { tile.Save(); }
              }
            }
            class Kiln { void Fire(Tile it) { it.Polish(); } }
        """
        self.assertEqual(self.linked("a.cs", text)[0], ["4 Tile.Save", "7 Finishes.Polish"])

    def test_a_pattern_constructs_nothing(self):
        text = """
            record Tile(int Size) { public int Area() => 1; }
            class Kiln {
              int Fit(object it) => it switch { Tile(1) => 0, Tile tile => tile.Area(), _ => 2 };
            }
        """
        self.assertEqual(self.linked("a.cs", text)[0], ["3 Tile.Area"])

    def test_a_library_may_hand_back_a_value_of_ours(self):
        text = """
            class Kiln : IDisposable {
              void Fire(ServiceProvider services, IOptions<Tile> options, IDisposable held, Stream file) {
                services.GetService<Tile>().Save();
                options.Value.Save();
                held.Dispose();
                file.Dispose();
              }
            }
        """
        self.assertEqual(self.linked("a.cs", text)[2], ["3 .Save", "4 .Save", "5 .Dispose"])


class SwiftTest(MemberLanguageTest):
    def test_function_references_and_selectors(self):
        text = """
            class Kiln {
              func fire() {}
              func wire(heat: Int) {
                add(action: #selector(fire))
                run(heat, then: self.fire)
              }
            }
        """
        self.assertEqual(self.linked("a.swift", text)[1], ["4 Kiln.fire", "5 Kiln.fire"])

    def test_observers_are_no_trailing_closure(self):
        text = "let usual = 1\nclass Kiln {\n  var heat = usual { didSet {} }\n}"
        self.assertEqual(self.linked("a.swift", text)[0], [])

    def test_a_binding_ends_with_its_branch(self):
        text = """
            class Tile { func save() {} }
            class Flaw { func save() {} }
            func f(it: Tile, flaw: Flaw?) {
              if let it = flaw { it.save() }
              it.save()
              switch flaw {
              case .some(let it): break
              default: it.save()
              }
              guard let it = flaw,
                case .some = flaw else { return }
              it.save()
            }
        """
        self.assertEqual(
            self.linked("a.swift", text)[0], ["4 Flaw.save", "5 Tile.save", "8 Tile.save", "12 Flaw.save"]
        )

    def test_methods_named_like_keywords(self):
        text = """
            class Queue {
              func async(_ work: () -> Void) {}
              func set(_ size: Int) {}
              var size: Int { get { 1 } set(new) { } }
              func f(other: Queue) {
                other.async { }
                set(size)
              }
            }
        """
        self.assertEqual(self.linked("a.swift", text)[0], ["6 Queue.async", "7 Queue.set"])


class DartTest(MemberLanguageTest):
    def test_tear_offs(self):
        text = """
            class Store {
              void save(int tile) {}
              void f(Store other, List<int> tiles, int size) {
                tiles.forEach(other.save);
                on<Fired>(save);
                Button(onTap: size > 1 ? save : null, size: size);
                tiles.map(Store.new);
              }
            }
        """
        calls, mentions, _ = self.linked("a.dart", text)
        self.assertEqual(mentions, ["4 Store.save", "5 Store.save", "6 Store.save"])
        self.assertEqual(calls, ["7 Store"])

    def test_a_pattern_constructs_nothing(self):
        text = """
            class Tile { void save() {} }
            class Flaw { void save() {} }
            void f(Object it, Tile tile) {
              switch (it) { case Tile(): break; case Flaw(): Tile(); }
              final size = switch (it) { Tile() || Flaw() => 1, _ => Flaw() };
              if (it case Flaw tile) tile.save();
              tile.save();
              { final (tile, _) = pair; tile.save(); }
            }
        """
        self.assertEqual(self.linked("a.dart", text)[0], ["4 Tile", "5 Flaw", "6 Flaw.save", "7 Tile.save"])
