"""AngularJS files are linked by the names that they register and ask for."""

from tests.link.support import LinkTest

SERVICE = "angular.module('core', []).factory('Phone', function () {});"


class AngularJSTest(LinkTest):
    def test_injections_modules_and_templates_are_edges(self):
        project = self.link(
            {
                "app/core.js": "angular.module('core', []);",
                "app/phone.js": "angular.module('core').factory('Phone', function () {});",
                "app/cache.js": "angular.module('core').provider('Cache', function () {});",
                "app/list/list.html": "<ul></ul>",
                "app/list/list.js": """
                    angular.module('list', ['core', 'ngRoute'])
                      .component('phoneList', {
                        templateUrl: 'list/list.html',
                        controller: ['Phone', '$http', function (a, b) {}],
                      })
                      .config(function (CacheProvider) {});
                """,
            }
        )
        self.assertEqual(
            project.imports("app/list/list.js"),
            {
                "app/core.js": "AngularJS module core",
                "app/phone.js": "injects Phone",
                "app/cache.js": "injects CacheProvider",
                "app/list/list.html": "templateUrl",
            },
        )

    def test_the_nearest_application_answers(self):
        asking = "angular.module('x').controller('List', function (Phone) {});"
        project = self.link({"shop/phone.js": SERVICE, "admin/phone.js": SERVICE, "shop/ui/list.js": asking})
        self.assertEqual(project.imports("shop/ui/list.js"), {"shop/phone.js": "injects Phone"})

    def test_a_parameter_elsewhere_is_no_injection(self):
        project = self.link({"phone.js": SERVICE, "plain.js": "app.service('a', function (Phone) {});"})
        self.assertEqual(project.imports("plain.js"), {})
