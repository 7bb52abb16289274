from tests.link.support import LinkTest

RECORD = {"app/models/application_record.rb": "class ApplicationRecord < ActiveRecord::Base\nend\n"}


class RubyTest(LinkTest):
    def test_require_searches_the_load_path_and_require_relative_the_folder(self):
        project = self.link(
            {
                "lib/mosaic.rb": 'require "json"\nrequire "mosaic/tile"\nrequire_relative "mosaic/kiln"\n',
                "lib/mosaic/tile.rb": "",
                "lib/mosaic/kiln.rb": "",
                "lib/mosaic/formats/json.rb": "",
            }
        )
        self.assertEqual(
            project.imports("lib/mosaic.rb"), {"lib/mosaic/tile.rb": "", "lib/mosaic/kiln.rb": ""}
        )

    def test_constants_are_found_from_the_inside_out(self):
        project = self.link(
            {
                "app/user.rb": "class User\nend\n",
                "app/admin/user.rb": "module Admin\n  class User\n  end\nend\n",
                "nested.rb": "module Admin\n  class Page\n    def a = User.new\n    def b = ::User.new\n  end\nend\n",
                "compact.rb": "class Admin::Report\n  def a = User.new\nend\n",
            }
        )
        self.assertEqual(project.calls("nested.rb"), ["3 app/admin/user.rb:Admin.User", "4 app/user.rb:User"])
        self.assertEqual(project.imports("compact.rb"), {"app/user.rb": "used by name"})

    def test_a_path_links_only_to_the_file_of_its_last_name(self):
        project = self.link(
            {
                "lib/mosaic.rb": "module Mosaic\nend\n",
                "lib/mosaic/base.rb": "module Mosaic\n  class Base\n    SIZE = 1\n  end\nend\n",
                "lib/mosaic/tile.rb": "module Mosaic\n  class Tile < Base\n  end\nend\n",
                "use.rb": "Mosaic::Tile::SIZE\n",
            }
        )
        self.assertEqual(list(project.imports("use.rb")), ["lib/mosaic/base.rb"])

    def test_members_come_from_mixins_bases_and_reopenings(self):
        project = self.link(
            {
                "tile.rb": """
                    class Tile < Shape
                      include Glazing
                      def area
                        glaze
                        polish
                        super
                      end
                    end
                    """,
                "tile/glazing.rb": "module Tile::Glazing\n  def glaze; end\nend\n",
                "shape.rb": "class Shape\n  def area; end\n  def glaze; end\nend\n",
                "extras.rb": "class Tile\n  def polish; end\nend\n",
            }
        )
        self.assertEqual(
            project.calls("tile.rb"),
            ["4 tile/glazing.rb:Tile.Glazing.glaze", "5 extras.rb:Tile.polish", "6 shape.rb:Shape.area"],
        )

    def test_receivers_are_known_from_assignments(self):
        project = self.link(
            {
                "kiln.rb": "class Kiln\n  attr_accessor :heat\n  def hot?; end\n  def fire!; end\nend\n",
                "shop.rb": """
                    class Shop
                      def initialize
                        @kiln = Kiln.new
                      end
                      def work(other)
                        spare = Kiln.new
                        spare.fire! if @kiln.hot?
                        spare.heat = 9
                        other.fire!
                        File.fire!
                      end
                    end
                    """,
            }
        )
        self.assertEqual(
            project.calls("shop.rb")[2:],
            ["7 kiln.rb:Kiln.fire!", "7 kiln.rb:Kiln.hot?", "8 kiln.rb:Kiln.heat"],
        )
        self.assertEqual(project.possible("shop.rb"), ["9 .fire!"])

    def test_what_may_be_mixed_in_or_supplied_by_a_subclass_is_possible(self):
        project = self.link(
            {
                **RECORD,
                "tile.rb": "class Tile < ApplicationRecord\n  def a\n    watch\n    shape\n    reload\n  end\nend\n",
                "square.rb": "class Square < Tile\n  def shape; end\nend\n",
                "watchable.rb": "module Watchable\n  def watch; end\nend\n",
                "cache.rb": "class Cache\n  def reload; end\nend\n",
            }
        )
        self.assertEqual(project.possible("tile.rb"), ["3 .watch", "4 .shape"])

    def test_patching_a_library_does_not_make_it_ours(self):
        project = self.link(
            {
                "lib/string.rb": "class String\n  def shout; end\nend\n",
                "config/initializers/mail.rb": "module Mail\n  class Message\n    def sign; end\n  end\nend\n",
                "use.rb": 'String.name\nMail::Message.new\n"a".shout\n',
            }
        )
        self.assertEqual(project.imports("use.rb"), {})
        self.assertEqual(project.possible("use.rb"), ["3 .shout"])


class RailsTest(LinkTest):
    def test_associations_link_models_and_type_their_receivers(self):
        project = self.link(
            {
                **RECORD,
                "app/models/wall.rb": """
                    class Wall < ApplicationRecord
                      has_many :tiles
                      belongs_to :maker, class_name: "Person"
                      belongs_to :site, polymorphic: true
                      before_save :inspect_tiles
                      def inspect_tiles
                        tiles.cracked.each { |tile| tile.mend }
                        Tile.find(1).mend
                      end
                    end
                    """,
                "app/models/tile.rb": "class Tile < ApplicationRecord\n  scope :cracked, -> {}\n  def mend; end\nend\n",
                "app/models/person.rb": "class Person < ApplicationRecord\nend\n",
                "app/models/site.rb": "class Site < ApplicationRecord\nend\n",
            }
        )
        self.assertEqual(
            project.imports("app/models/wall.rb"),
            {
                "app/models/application_record.rb": "used by name",
                "app/models/tile.rb": "has_many :tiles",
                "app/models/person.rb": "belongs_to :maker",
            },
        )
        self.assertEqual(
            [call.replace("app/models/", "") for call in project.calls("app/models/wall.rb")],
            [
                "5 wall.rb:Wall.inspect_tiles",
                "7 tile.rb:Tile.cracked",
                "7 tile.rb:Tile.mend",
                "7 wall.rb:Wall.tiles",
                "8 tile.rb:Tile.mend",
            ],
        )

    def test_an_association_through_another_has_the_class_of_its_source(self):
        project = self.link(
            {
                "wall.rb": "class Wall\n  has_many :tiles\n  has_many :makers, through: :tiles\nend\n",
                "tile.rb": "class Tile\n  belongs_to :maker, class_name: 'Person'\nend\n",
                "person.rb": "class Person\nend\n",
                "maker.rb": "class Maker\nend\n",
            }
        )
        self.assertEqual(
            project.imports("wall.rb"), {"tile.rb": "has_many :tiles", "person.rb": "has_many :makers"}
        )

    def test_routes_reach_controllers_and_call_their_actions(self):
        admin = "app/controllers/admin/tiles_controller.rb"
        project = self.link(
            {
                "config/routes.rb": "draw do\n namespace :admin do\n  resources :tiles\n end\n root 'tiles#up'\nend",
                admin: "class Admin::TilesController\n  def show; end\nend\n",
                "app/controllers/tiles_controller.rb": "class TilesController\n  def show; end\nend\n",
            }
        )
        self.assertEqual(
            project.imports("config/routes.rb"),
            {admin: "resources of admin/tiles", "app/controllers/tiles_controller.rb": "route to tiles#up"},
        )
        self.assertEqual(project.calls("config/routes.rb"), [f"3 {admin}:Admin.TilesController.show"])

    def test_namespaces_and_acronyms_are_read_as_rails_reads_them(self):
        controller = "app/controllers/oidc/keys_controller.rb"
        project = self.link(
            {
                "config/routes.rb": "get 'keys', to: 'oidc/keys#show'\n",
                controller: "class OIDC::KeysController\n  def show; end\nend\n",
                "provider.rb": "class OIDC::Provider\n  has_many :keys\nend\n",
                "oidc/key.rb": "class OIDC::Key\nend\n",
                "key.rb": "class Key\nend\n",
            }
        )
        self.assertEqual(project.calls("config/routes.rb"), [f"1 {controller}:OIDC.KeysController.show"])
        self.assertEqual(project.imports("provider.rb"), {"oidc/key.rb": "has_many :keys"})

    def test_controllers_reach_the_views_of_their_actions(self):
        views = ("tiles/show", "tiles/about", "tiles/orphan", "tiles/edit", "layouts/wide", "tiles/_edit")
        project = self.link(
            {
                "config/routes.rb": "get 'about', to: 'tiles#about'\n",
                "app/controllers/tiles_controller.rb": """
                    class TilesController
                      layout "wide"
                      def show; end
                      def update = render(:edit)
                    end
                    """,
                **{f"app/views/{view}.html.erb": "" for view in views},
            }
        )
        self.assertEqual(
            project.imports("app/controllers/tiles_controller.rb"),
            {
                "app/views/layouts/wide.html.erb": "layout wide",
                "app/views/tiles/edit.html.erb": "render edit",
                "app/views/tiles/about.html.erb": "view of about",
                "app/views/tiles/show.html.erb": "view of show",
            },
        )

    def test_views_reach_partials_and_helpers(self):
        project = self.link(
            {
                "app/views/walls/show.html.erb": "<%= render 'row' %><%= render @wall.tiles %>\n<%= price(1) %>",
                "app/views/walls/_row.html.erb": "",
                "app/views/walls/_row.text.erb": "",
                "app/views/tiles/_row.html.erb": "",
                "app/views/tiles/_tile.html.haml": "",
                "app/helpers/shop_helper.rb": "module ShopHelper\n  def price(cents); end\nend\n",
            }
        )
        self.assertEqual(
            project.imports("app/views/walls/show.html.erb"),
            {
                "app/views/walls/_row.html.erb": "render row",
                "app/views/tiles/_tile.html.haml": "render tiles",
                "app/helpers/shop_helper.rb": "used by name",
            },
        )
        self.assertEqual(
            project.calls("app/views/walls/show.html.erb"), ["2 app/helpers/shop_helper.rb:ShopHelper.price"]
        )


class LocalsTest(LinkTest):
    def test_a_local_is_no_call_of_the_method_that_it_hides(self):
        project = self.link(
            {
                "tile.rb": """
                    class Tile
                      attr_reader :error, :row, :glaze, :width
                      def_delegators :kiln, :heat
                      def save
                        width, last = Tile.new
                        last.save(width)
                        for row in rows do row.trim end
                        ->(glaze) { glaze.dry }
                      rescue IOError => error
                        error.message
                      end
                      def show = [error, heat, kiln]
                      def self.✓; end
                    end
                """
            }
        )
        self.assertEqual(
            project.calls("tile.rb"), ["5 tile.rb:Tile", "12 tile.rb:Tile.error", "12 tile.rb:Tile.heat"]
        )
        self.assertEqual(project.source.outline("tile.rb").symbols[-1].name, "Tile.✓")
