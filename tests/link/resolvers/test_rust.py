from tests.link.support import LinkTest

WORKSPACE = {
    "Cargo.toml": '[workspace.dependencies]\nengine = { path = "crates/core", package = "tile-core" }\n',
    "crates/core/Cargo.toml": '[package]\nname = "tile-core"\n[lib]\npath = "lib/root.rs"\n',
    "crates/core/lib/root.rs": """
        mod spawn;
        pub mod store;
        pub use spawn::spawn;
        pub use store::disk::*;
    """,
    "crates/core/lib/spawn.rs": "pub fn spawn() {}\n",
    "crates/core/lib/store.rs": 'pub mod disk;\n#[path = "sys/unix.rs"]\nmod sys;\npub fn open() {}\n',
    "crates/core/lib/store/disk.rs": """
        pub struct Disk;
        impl Disk {
            pub fn new() -> Result<Self, Error> { super::open(); crate::spawn() }
            pub fn flush(&self) {}
        }
        mod tests {
            use super::*;
            fn flushes() { Disk::new().unwrap().flush(); }
        }
    """,
    "crates/core/lib/sys/unix.rs": "use super::open;\nfn run() { open(); }\n",
    "app/Cargo.toml": '[package]\nname = "app"\n[dependencies]\nengine.workspace = true\n',
    "app/src/main.rs": """
        use engine::{spawn, Disk};
        use serde::open;
        fn main() {
            let disk = Disk::new()?;
            disk.flush();
            spawn();
            open();
        }
    """,
    "app/tests/it.rs": "mod support;\nfn it() { support::help(); tile_core::store::open(); }\n",
    "app/tests/support/mod.rs": "pub fn help() {}\n",
}
CORE = "crates/core/lib/"


class ModulesTest(LinkTest):
    def test_mod_finds_its_file_in_each_layout(self):
        project = self.link(WORKSPACE)
        self.assertEqual(
            set(project.imports(CORE + "store.rs")), {CORE + "store/disk.rs", CORE + "sys/unix.rs"}
        )
        self.assertIn("app/tests/support/mod.rs", project.imports("app/tests/it.rs"))

    def test_calls_follow_crates_re_exports_and_relative_paths(self):
        project = self.link(WORKSPACE)
        self.assertEqual(
            project.calls("app/src/main.rs"),
            [
                f"4 {CORE}store/disk.rs:Disk.new",
                f"5 {CORE}store/disk.rs:Disk.flush",
                f"6 {CORE}spawn.rs:spawn",
            ],
        )
        self.assertEqual(project.possible("app/src/main.rs"), [])
        self.assertEqual(
            project.callers(CORE + "store.rs", "open"),
            ["app/tests/it.rs:it", CORE + "store/disk.rs:Disk.new", CORE + "sys/unix.rs:run"],
        )
        self.assertIn(
            CORE + "store/disk.rs:tests.flushes", project.callers(CORE + "store/disk.rs", "Disk.flush")
        )

    def test_modules_that_import_each_other_end(self):
        project = self.link(
            {
                "src/lib.rs": "mod a;\nmod b;\n",
                "src/a.rs": "pub use crate::b::*;\npub use crate::b::x;\nfn f() { x(); y(); }\n",
                "src/b.rs": "pub use crate::a::*;\npub use crate::a::x;\n",
            }
        )
        self.assertEqual(project.possible("src/a.rs"), ["3 x", "3 y"])


TYPES = {
    "src/lib.rs": "#[macro_use]\nmod macros;\nmod ext;\nmod more;\nmod tile;\nmod user;\n",
    "src/macros.rs": "macro_rules! trace { () => {} }\n",
    "src/tile.rs": """
        pub trait Read { fn read(&self); fn twice(&self) {} }
        pub struct Tile { pub owner: Option<Arc<Owner>> }
        pub struct Owner;
        impl Owner { pub fn name(&self) {} pub fn take(&self) {} }
        pub struct Guard;
        pub fn pair() -> io::Result<(Guard, Tile)> {}
        impl std::ops::Deref for Guard { type Target = Owner; }
    """,
    "src/more.rs": """
        use crate::tile::{Read, Tile};
        impl Tile { pub fn save(&self) { self.read(); } }
        impl Read for Tile { fn read(&self) {} }
    """,
    "src/ext.rs": "pub trait ReadExt: crate::tile::Read { fn read_all(&self) {} }\n",
    "src/user.rs": """
        use crate::ext::ReadExt;
        use crate::tile::{self, Guard};
        fn run(tile: &tile::Tile, guard: Guard, unknown: impl Fn()) {
            tile.save();
            tile.twice();
            tile.read_all();
            tile.owner.take().unwrap().name();
            guard.name();
            trace!();
            unknown().save();
            let (_, mut second) = tile::pair()?;
            second.save();
        }
    """,
}


class TypesTest(LinkTest):
    def test_a_function_that_is_passed_is_a_mention_and_a_local_is_not(self):
        project = self.link({
            "src/main.rs": """
                fn zero() -> u8 { 0 }
                struct Code;
                impl Code { fn is_error(self) -> bool { true } }
                fn main() {
                    found.unwrap_or_else(zero);
                    codes.any(Code::is_error);
                    if let Some(zero) = found { show(zero); }
                }
            """
        })  # fmt: skip
        self.assertEqual(
            project.calls("src/main.rs", True), ["5 src/main.rs:zero", "6 src/main.rs:Code.is_error"]
        )

    def test_members_come_from_impls_traits_and_deref_in_any_file(self):
        project = self.link(TYPES)
        self.assertEqual(
            project.calls("src/user.rs"),
            [
                "4 src/more.rs:Tile.save",
                "5 src/tile.rs:Read.twice",
                "6 src/ext.rs:ReadExt.read_all",
                "7 src/tile.rs:Owner.name",
                "8 src/tile.rs:Owner.name",
                "9 src/macros.rs:trace",
                "11 src/tile.rs:pair",
                "12 src/more.rs:Tile.save",
            ],
        )
        self.assertEqual(project.possible("src/user.rs"), ["10 .save"])
        self.assertEqual(project.calls("src/more.rs"), ["2 src/more.rs:Tile.read"])
        self.assertEqual(project.links["src/more.rs"].bases, [("Tile", "src/tile.rs", "Read")])


class HandedOnTest(LinkTest):
    def test_functions_in_arguments_fields_and_attributes(self):
        project = self.link(
            {
                "src/lib.rs": """
                    use self::{heat, cool};
                    fn heat() {}
                    fn cool() {}
                    struct Tile { #[serde(default = "heat", rename = "cool")] size: u8 }
                    impl Save for Tile { fn save(&self) {} }
                    fn run(tile: Tile) {
                        either(heat, 1);
                        let step = Step { run: cool, size: 1 };
                        <Tile as Save>::save(&tile);
                        let (heat, cool) = pair();
                        either(heat, cool);
                    }
                """
            }
        )
        self.assertEqual(
            project.calls("src/lib.rs", mentions=True),
            ["4 src/lib.rs:heat", "7 src/lib.rs:heat", "8 src/lib.rs:cool"],
        )
        self.assertEqual(project.calls("src/lib.rs"), ["9 src/lib.rs:Tile.save"])
