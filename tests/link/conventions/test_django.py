from tests.link.support import LinkTest


class DjangoTest(LinkTest):
    def test_urls_reach_views_and_other_url_files(self):
        project = self.link(
            {
                "shop/urls.py": """
                    from shop import views
                    urlpatterns = [
                        path("a/<int:id>", login_required(views.TileView.as_view())),
                        path("blog/", include("blog.urls")),
                        # path("old/", include("old.urls")),
                    ]
                    """,
                "shop/views/__init__.py": "from .tiles import TileView\n",
                "shop/views/tiles.py": "class TileView: pass\n",
                "blog/urls.py": "",
                "old/urls.py": "",
            }
        )
        self.assertEqual(
            project.imports("shop/urls.py"),
            {
                "shop/views/__init__.py": "",
                "shop/views/tiles.py": "url to views.TileView",
                "blog/urls.py": 'names "blog.urls"',
            },
        )

    def test_views_reach_templates_but_not_other_files_of_that_name(self):
        project = self.link(
            {
                "shop/views.py": """
                    class Tiles:
                        template_name = "shop/tiles.html"
                    def home(request):
                        open("log.txt")
                        return render(
                            request, "home.htm", {})
                    """,
                "shop/templates/shop/tiles.html": "",
                "shop/templates/log.txt": "",
                "shop/templates/old/home.htm": "",
                "templates/home.htm": "",
            }
        )
        self.assertEqual(
            project.imports("shop/views.py"),
            {
                "shop/templates/shop/tiles.html": "template shop/tiles.html",
                "templates/home.htm": "template home.htm",
            },
        )

    def test_a_template_in_a_docstring_or_a_comment_is_not_used(self):
        project = self.link(
            {
                "views.py": '''
                    def home():
                        """For example:

                            render_template("index.html")
                        """
                        run()#render_template("index.html")
                        hint = 'try render_template("index.html")'
                        return " # ", render_template("home.html")
                    ''',
                "templates/index.html": "",
                "templates/home.html": "",
            }
        )
        self.assertEqual(project.imports("views.py"), {"templates/home.html": "template home.html"})

    def test_templates_reach_templates_tags_and_assets(self):
        project = self.link(
            {
                "site/templates/base.htm": '{% extends "base.htm" %}{% include "row.htm" %}{% load static prices %}'
                "{% static 'js/a.js' %}",
                "core/templates/base.htm": "",
                "core/templates/row.htm": "",
                "site/templates/row.htm": "",
                "core/templatetags/prices.py": "",
                "core/static/js/a.js": "",
            }
        )
        self.assertEqual(
            project.imports("site/templates/base.htm"),
            {
                "core/templates/base.htm": "extends base.htm",
                "site/templates/row.htm": "include row.htm",
                "core/templatetags/prices.py": "load prices",
                "core/static/js/a.js": "static js/a.js",
            },
        )

    def test_models_named_in_strings_stay_within_their_application(self):
        project = self.link(
            {
                "shop/models/tile.py": """
                    class Tile(Model):
                        wall = ForeignKey("Wall")
                        maker = ForeignKey(to="people.Maker")
                        user = ForeignKey("auth.User")
                    """,
                "shop/models/wall.py": "class Wall(Model): pass\n",
                "people/models.py": "class Maker(Model): pass\n",
                "blog/models.py": "class Wall(Model): pass\nclass User(Model): pass\n",
            }
        )
        self.assertEqual(
            project.imports("shop/models/tile.py"),
            {"shop/models/wall.py": 'model "Wall"', "people/models.py": 'model "people.Maker"'},
        )

    def test_settings_name_modules_classes_and_the_user_model(self):
        project = self.link(
            {
                "shop/__init__.py": "",
                "shop/settings.py": """
                    MIDDLEWARE = ["django.middleware.Common", "shop.guards.Guard"]
                    ROOT_URLCONF = "shop.urls"
                    AUTH_USER_MODEL = "people.SiteUser"
                    LOG = "shop.log"
                    """,
                "shop/guards.py": "class Guard: pass\n",
                "shop/urls.py": "",
                "people/models.py": "class SiteUser(Model): pass\n",
            }
        )
        self.assertEqual(
            project.imports("shop/settings.py"),
            {
                "shop/guards.py": 'names "shop.guards.Guard"',
                "shop/urls.py": 'names "shop.urls"',
                "people/models.py": 'names "people.SiteUser"',
            },
        )
