import json

from tests.link.support import LinkTest

GREET = "export function greet() {}\n"


class ImportTest(LinkTest):
    def assert_finds(self, specifier, target, others, importer="src/pages/main.ts"):
        others = {path: text if isinstance(text, str) else json.dumps(text) for path, text in others.items()}
        project = self.link(
            {importer: f"import {{ greet }} from '{specifier}'\ngreet()\n", target: GREET, **others}
        )
        self.assertEqual(project.calls(importer), [f"2 {target}:greet"])
        return project.imports(importer)

    def test_extensions_folders_and_compiled_names(self):
        self.assert_finds("../text", "src/text/index.js", {})
        self.assert_finds("./text.js", "src/pages/text.ts", {})
        self.assert_finds("./text?worker", "src/pages/text.tsx", {})

    def test_a_barrel_links_to_itself_and_to_the_defining_file(self):
        barrels = {
            "src/index.ts": "export * from './more'\n",
            "src/more.ts": "export { greet } from './text'\n",
        }
        self.assertEqual(
            self.assert_finds("..", "src/text.ts", barrels), {"src/index.ts": "", "src/text.ts": ""}
        )

    def test_tsconfig_paths_through_extends_and_references(self):
        base = {"compilerOptions": {"paths": {"@lib/*": ["../missing/*", "../lib/*"]}}}
        self.assert_finds(
            "@lib/text",
            "lib/text.ts",
            {"tsconfig.json": {"extends": "./c/tsconfig.b"}, "c/tsconfig.b.json": base},
        )
        self.assert_finds("text", "lib/text.ts", {
            "tsconfig.json": {"references": [{"path": "./tsconfig.app.json"}]},
            "tsconfig.app.json": {"compilerOptions": {"baseUrl": "lib"}},
        })  # fmt: skip

    def test_tsconfig_may_extend_a_file_of_any_name(self):
        base = {"compilerOptions": {"paths": {"@lib/*": ["../lib/deep/*"]}}}
        files = {"tsconfig.json": {"extends": "./config/base.json"}, "config/base.json": base}
        self.assert_finds("@lib/text", "lib/deep/text.ts", files)

    def test_a_workspace_whose_entries_are_not_built(self):
        self.assert_finds(
            "@a/text",
            "p/text/src/index.ts",
            {"p/text/package.json": {"name": "@a/text", "main": "dist/index.js"}},
        )
        exports = {"name": "text", "exports": {"./*": {"import": "./dist/esm/*.mjs"}}}
        self.assert_finds("text/words", "p/text/src/words.ts", {"p/text/package.json": exports})
        self.assert_finds("#words", "lib/words.js", {"package.json": {"imports": {"#*": "./lib/*.js"}}})

    def test_a_dependency_is_not_its_namesake_in_the_repository(self):
        project = self.link({
            "package.json": '{"dependencies": {"lodash": "4"}}',
            "lodash/get.js": "",
            "path.js": "",
            "src/main.js": "import get from 'lodash/get'\nimport path from 'path'\nget()\npath.join()\n",
        })  # fmt: skip
        self.assertEqual((project.imports("src/main.js"), project.possible("src/main.js")), ({}, []))

    def test_commonjs_and_amd(self):
        project = self.link({
            "utils.js": "function tidy() {}\nmodule.exports = { clean: tidy }\n",
            "make.js": "module.exports = function make() {}\n",
            "main.js": "const utils = require('./utils')\nconst make = require('./make')\nutils.clean()\nmake()\n",
            "js/views/base.js": "define([], function () {\n  function Base() {}\n  return Base\n})\n",
            "js/page.js": "define(['jquery', 'views/base'], function ($, View) {\n  new View()\n})\n",
        })  # fmt: skip
        self.assertEqual(project.calls("main.js"), ["3 utils.js:tidy", "4 make.js:make"])
        self.assertEqual(project.imports("js/page.js"), {"js/views/base.js": ""})
        self.assertEqual(project.calls("js/page.js"), ["2 js/views/base.js:Base"])


class CallTest(LinkTest):
    def test_a_test_runners_global_is_no_method(self):
        project = self.link({
            "shape.ts": "export class Shape {\n  describe() {}\n}\n",
            "shape.test.ts": "import { Shape } from './shape'\ndescribe('x', () => {})\n",
        })  # fmt: skip
        self.assertEqual((project.calls("shape.test.ts"), project.possible("shape.test.ts")), ([], []))

    def test_an_objects_method_does_not_hide_the_function_that_it_wraps(self):
        project = self.link({
            "text.ts": GREET,
            "main.ts": "import { greet } from './text'\nfunction make() {\n  return { greet() { greet() } }\n}\n",
        })  # fmt: skip
        self.assertEqual(project.calls("main.ts"), ["3 text.ts:greet"])

    def test_a_function_of_a_module_that_is_loaded_later(self):
        project = self.link(
            {"text.js": GREET, "main.js": "wait(import('./text')).then((it) => it.greet(it.other()))\n"}
        )
        self.assertEqual(
            [call for call in project.possible("main.js") if "." not in call], ["1 greet", "1 wait"]
        )

    def test_a_required_constructor_function(self):
        project = self.link({
            "router.js": "function Router() {}\nRouter.prototype.use = function () {}\nmodule.exports = Router\n",
            "main.js": """
                const Router = require('./router')
                new Router().use()
                class Mine extends Router { start() { this.use() } }
            """,
        })  # fmt: skip
        self.assertEqual(
            project.calls("main.js"),
            ["2 router.js:Router", "2 router.js:Router.use", "3 router.js:Router.use"],
        )

    def test_a_call_through_an_interface_is_also_possible_by_name(self):
        project = self.link({
            "log.ts": "export interface Logger {\n  warn(text: string): void\n}\n",
            "main.ts": """
                import type { Logger } from './log'
                function f(all: Record<string, Logger>) {
                  all.client.warn('x')
                }
            """,
        })  # fmt: skip
        self.assertEqual(project.calls("main.ts"), ["3 log.ts:Logger.warn"])
        self.assertEqual(project.possible("main.ts"), ["3 .warn"])


class FrameworkLayoutTest(LinkTest):
    def test_a_svelte_package_is_built_from_src_lib(self):
        project = self.link(
            {
                "ui/package.json": '{"name": "ui", "exports": {".": {"svelte": "./dist/index.js"}}}',
                "ui/src/lib/index.ts": "export function open() {}\n",
                "docs/page.ts": 'import { open } from "ui";\nopen();\n',
            }
        )
        self.assertEqual(project.calls("docs/page.ts"), ["2 ui/src/lib/index.ts:open"])

    def test_nuxt_aliases_start_at_the_project(self):
        project = self.link(
            {
                "package.json": "{}",
                "shared/types/index.ts": "",
                "config/env.ts": "",
                "app/page.ts": 'import "#shared/types";\nimport "~~/config/env";\n',
            }
        )
        self.assertEqual(sorted(project.imports("app/page.ts")), ["config/env.ts", "shared/types/index.ts"])


class MemberTest(LinkTest):
    def test_fields_and_methods_that_a_constructor_assigns(self):
        project = self.link({
            "base.ts": """
                export class Base<E> {
                  get!: Register<E>
                  use: Register<E>
                  constructor() {
                    const check = () => {}
                    this.use = (path, ...handlers) => {
                      check()
                    }
                  }
                }
            """,
            "app.ts": "import { Base } from './base'\nexport class App extends Base<Env> {}\n",
            "main.ts": """
                import { App } from './app'
                const app = new App<{ user: () => User }>()
                app.use('/')
                app.get('/')
            """,
        })  # fmt: skip
        self.assertEqual(
            project.calls("main.ts"), ["2 app.ts:App", "3 base.ts:Base.use", "4 base.ts:Base.get"]
        )
        self.assertEqual(project.calls("base.ts"), ["7 base.ts:Base.constructor.check"])

    def test_an_object_of_functions_that_are_defined_elsewhere(self):
        project = self.link({
            "jwt.ts": "export function verify() {}\nexport function sign() {}\n",
            "index.ts": """
                import { verify } from './jwt'
                import * as all from './jwt'
                export const Jwt = { verify, seal: all.sign } as const
                export const Frozen = Object.freeze({ 'check': verify })
                export const Open = { verify, ...overrides }
                export const Loop = { again: Loop.again }
                export function tools() { return { verify } }
            """,
            "main.ts": """
                import { Jwt, Frozen, Open, Loop, tools } from './index'
                Jwt.verify('t')
                Jwt.seal()
                Frozen.check()
                Open.verify()
                Loop.again()
                const { verify } = tools()
                verify()
            """,
        })  # fmt: skip
        self.assertEqual(
            project.calls("main.ts"),
            ["2 jwt.ts:verify", "3 jwt.ts:sign", "4 jwt.ts:verify", "7 index.ts:tools", "8 jwt.ts:verify"],
        )
