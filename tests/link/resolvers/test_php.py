from tests.link.support import LinkTest


def php(namespace, body):
    return f"<?php namespace {namespace}; {body}\n"


class PhpTest(LinkTest):
    def test_names_follow_use_lines_and_the_namespace(self):
        project = self.link(
            {
                "a/Tile.php": php(r"App\Models", "class Tile {}"),
                "a/Kiln.php": php(r"App\Models", "class Kiln {}"),
                "a/Glaze.php": php(r"App\Paint", "class Glaze {}"),
                "a/Exception.php": php(r"App\Shop", "class Exception {}"),
                "a/Till.php": php(r"App\Shop", "class Till {}"),
                "a/Shop.php": php(
                    r"App\Shop",
                    r"""use App\Models\Tile as Piece; use App\Paint; use Vendor\Kiln;
                    function run(Till $till) { new Piece(); new Paint\Glaze(); new Kiln(); new \Exception(); }""",
                ),
            }
        )
        self.assertEqual(
            project.imports("a/Shop.php"),
            {"a/Tile.php": "", "a/Glaze.php": "used by name", "a/Till.php": "used by name"},
        )

    def test_composer_decides_between_namesakes(self):
        project = self.link(
            {
                "composer.json": r'{"autoload": {"psr-4": {"App\\": "src/"}}}',
                "src/Models/Tile.php": php(r"App\Models", "class Tile {}"),
                "tests/stubs/Tile.php": php(r"App\Models", "class Tile {}"),
                "tests/TileTest.php": php("Tests", r"use App\Models\Tile;"),
            }
        )
        self.assertEqual(project.imports("tests/TileTest.php"), {"src/Models/Tile.php": ""})

    def test_required_files_and_global_functions(self):
        project = self.link(
            {
                "web/index.php": "<?php require __DIR__ . '/../boot.php';\nshine(); strlen('a');",
                "boot.php": "<?php",
                "helpers.php": "<?php function shine() {}",
            }
        )
        self.assertEqual(project.imports("web/index.php"), {"boot.php": "", "helpers.php": "used by name"})
        self.assertEqual(project.calls("web/index.php"), ["2 helpers.php:shine"])
        self.assertEqual(project.possible("web/index.php"), [])

    def test_member_calls_follow_declared_types_traits_and_interfaces(self):
        project = self.link(
            {
                "Tile.php": php("App", "class Tile { use Saves; }"),
                "Saves.php": php("App", "trait Saves { function save() {} }"),
                "Store.php": php("App", "interface Store { function one(): ?Tile; }"),
                "Shop.php": """
                    <?php namespace App;
                    class Shop {
                        function __construct(private Store $store, Tile $spare) { $this->spare = $spare; }
                        function run($unknown, \\PDO $library) {
                            $this->store->one()->save();
                            $this->spare->save();
                            $unknown->save();
                            $library->save();
                            $either = $this->store->one() ? $unknown : null;
                            $either->save();
                        }
                    }
                    """,
            }
        )
        saves = [call for call in project.calls("Shop.php") if call.endswith("save")]
        self.assertEqual(saves, ["5 Saves.php:Saves.save", "6 Saves.php:Saves.save"])
        self.assertEqual(project.possible("Shop.php"), ["7 .save", "10 .save"])


class LaravelTest(LinkTest):
    def test_routes_reach_controllers_and_call_their_actions(self):
        project = self.link(
            {
                "routes/web.php": r"""
                    <?php use App\TileController;
                    Route::get('a', [TileController::class, 'show']);
                    Route::post('b', 'Admin\WallController@store');
                    Route::controller(TileController::class)->group(fn () => Route::get('c', 'show'));
                    Route::get('d', ['uses' => 'App\TileController@show']);
                    Route::singleton('e', TileController::class);
                    Route::fallback('App\TileController');
                    """,
                "app/TileController.php": php(
                    "App", "class TileController { function show() {} function __invoke() {} }"
                ),
                "app/Admin/WallController.php": php(r"App\Admin", "class WallController {}"),
            }
        )
        self.assertEqual(
            project.imports("routes/web.php"),
            {"app/TileController.php": "Route::get", "app/Admin/WallController.php": "Route::post"},
        )
        called = [
            it.replace("app/TileController.php:TileController", "") for it in project.calls("routes/web.php")
        ]
        self.assertEqual(called, ["2 .show", "4 .show", "5 .show", "6 .show", "7 .__invoke"])

    def test_eloquent_relations_scopes_and_finders(self):
        project = self.link(
            {
                "Wall.php": php(
                    "App",
                    """class Wall extends \\Model { function tiles() { return $this->hasMany(Tile::class); }
                    function a() { Tile::cracked(); Tile::findOrFail(1)->mend(); } }""",
                ),
                "Tile.php": php(
                    "App", "class Tile extends \\Model { function scopeCracked($q) {} function mend() {} }"
                ),
            }
        )
        self.assertEqual(project.imports("Wall.php"), {"Tile.php": "hasMany Tile"})
        self.assertEqual(project.calls("Wall.php"), ["2 Tile.php:Tile.mend", "2 Tile.php:Tile.scopeCracked"])

    def test_views_and_components(self):
        project = self.link(
            {
                "app/Page.php": "<?php view('tiles.show'); view('tiles.missing');",
                "resources/views/tiles/show.blade.php": "@extends('base')\n<x-price-tag />",
                "resources/views/base.blade.php": "",
                "resources/views/components/price-tag.blade.php": "",
                "app/View/Components/PriceTag.php": "",
            }
        )
        self.assertEqual(
            project.imports("app/Page.php"), {"resources/views/tiles/show.blade.php": "view tiles.show"}
        )
        self.assertEqual(
            project.imports("resources/views/tiles/show.blade.php"),
            {
                "resources/views/base.blade.php": "@extends base",
                "resources/views/components/price-tag.blade.php": "<x-price-tag>",
                "app/View/Components/PriceTag.php": "<x-price-tag>",
            },
        )

    def test_bindings_join_an_interface_to_its_implementation(self):
        project = self.link(
            {
                "AppProvider.php": php("App", "$this->app->bind(Kiln::class, GasKiln::class);"),
                "Kiln.php": php("App", "interface Kiln {}"),
                "GasKiln.php": php("App", "class GasKiln {}"),
                "other/Kiln.php": php("Other", "interface Kiln {}"),
            }
        )
        reason = "binds Kiln to GasKiln"
        self.assertEqual(project.imports("AppProvider.php"), {"Kiln.php": reason, "GasKiln.php": reason})
        self.assertEqual(project.imports("Kiln.php"), {"GasKiln.php": "bound to GasKiln"})
        self.assertEqual(project.imports("other/Kiln.php"), {})


class CallablesTest(LinkTest):
    def test_callables_in_strings_and_arrays_and_new_without_parentheses(self):
        project = self.link(
            {
                "a.php": """
                    <?php function tidy($name) {}
                    class Tile {
                        function save(Tile $other, $any) {
                            array_map('tidy', $any);
                            add_action('tidy', array($this, 'trim'));
                            usort($any, 'Tile::trim');
                            later([$other, 'trim'], [$any, 'trim']);
                            later([__CLASS__, 'trim']);
                            return new Tile;
                        }
                        function trim() {}
                    }
                """
            }
        )
        self.assertEqual(project.calls("a.php"), ["5 a.php:Tile.trim", "8 a.php:Tile.trim", "9 a.php:Tile"])
        self.assertEqual(
            project.calls("a.php", mentions=True), ["4 a.php:tidy", "6 a.php:Tile.trim", "7 a.php:Tile.trim"]
        )
