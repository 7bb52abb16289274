"""The tests that ``impact`` names, and the command that runs them."""

import shlex
import subprocess
import sys

from tests.support import RepoTest

DB = "def connect():\n    return 1\n"
CONFTEST = """
    import pytest
    from db import connect

    @pytest.fixture
    def session():
        return connect()

    @pytest.fixture(name="client")
    def make_client(session):
        return session

    @pytest.fixture
    def clock():
        return 0
    """
CASE = "import unittest\nclass T(unittest.TestCase):\n    def test(self): pass\n"
JAVA = "package p;\nclass ATest {}\n"
# The project's files, its one test, and the command with its folder.
RUNNERS = [
    ({"api/pytest.ini": ""}, {"api/tests/test_a.py": ""}, "api: python3 -m pytest tests/test_a.py"),
    (
        {"manage.py": "import django"},
        {"shop/tests/test_a.py": ""},
        ".: python3 manage.py test shop.tests.test_a",
    ),
    ({}, {"tests/test_a.py": CASE}, ".: python3 -m unittest tests/test_a.py"),
    ({}, {"tests/test_a.py": "x = 1\n"}, None),
    ({"m/go.mod": "module m"}, {"m/a/a_test.go": "package a"}, "m: go test ./a"),
    ({"Cargo.toml": ""}, {"tests/a.rs": ""}, ".: cargo test --test a"),
    (
        {"package.json": '{"devDependencies": {"vitest": "1"}}'},
        {"a b.test.ts": ""},
        ".: npx vitest run 'a b.test.ts'",
    ),
    ({"vitest.config.ts": ""}, {"a.test-d.ts": ""}, ".: npx vitest run --typecheck a.test-d.ts"),
    ({"w/jest.config.js": ""}, {"w/-a.test.js": ""}, "w: npx jest --runTestsByPath ./-a.test.js"),
    ({"package.json": "{}"}, {"a.test.js": ""}, None),
    ({"pom.xml": ""}, {"src/test/java/p/ATest.java": JAVA}, ".: mvn test -Dtest=p.ATest"),
    (
        {"settings.gradle": "", "gradlew": ""},
        {"a/b/src/test/java/p/ATest.java": JAVA},
        ".: ./gradlew :a:b:test --tests p.ATest",
    ),
    (
        {"T/T.csproj": ""},
        {"T/ATests.cs": "class ATests {}"},
        "T: dotnet test ./T.csproj --filter 'FullyQualifiedName~ATests'",
    ),
    ({"Gemfile": ""}, {"spec/a_spec.rb": ""}, ".: bundle exec rspec spec/a_spec.rb"),
    ({"bin/rails": ""}, {"test/a_test.rb": ""}, ".: bin/rails test test/a_test.rb"),
    ({"phpunit.xml": ""}, {"tests/ATest.php": "<?php"}, ".: vendor/bin/phpunit tests/ATest.php"),
]


class ReachTest(RepoTest):
    def named(self, files, edit):
        self.commit(files)
        self.write(edit)
        return {test["path"]: test["reason"] for test in self.json("impact")["tests"]}

    def test_through_fixtures_and_no_others(self):
        tests = {
            "tests/test_a.py": "def test(session):\n    pass\n",
            "tests/test_b.py": "def test(\n    client,\n):\n    pass\n",
            "tests/test_c.py": "import pytest\npytestmark = pytest.mark.usefixtures('session')\n",
            "tests/test_d.py": "def test(clock):\n    session = 1\n",
            "tests/own/conftest.py": "import pytest\n@pytest.fixture\ndef session():\n    pass\n",
            "tests/own/test_e.py": "def test(session):\n    pass\n",
            "other/test_f.py": "def test(session):\n    pass\n",
        }
        found = self.named(
            tests | {"db.py": DB, "tests/conftest.py": CONFTEST}, {"db.py": DB.replace("1", "2")}
        )
        self.assertEqual(sorted(found), ["tests/test_a.py", "tests/test_b.py", "tests/test_c.py"])
        self.assertEqual(found["tests/test_b.py"], "reaches it through the fixture client")

    def test_through_a_base_class(self):
        files = {
            "db.py": DB,
            "tests/base.py": "import db\nclass Base:\n    def setUp(self):\n        db.connect()\n",
            "tests/test_a.py": "from tests.base import Base\nclass T(Base):\n    pass\n",
        }
        found = self.named(files, {"db.py": DB.replace("1", "2")})
        self.assertEqual(found, {"tests/test_a.py": "reaches it through its base class Base"})

    def test_through_a_setup_file(self):
        files = {
            "web/db.js": "export function connect() {}\n",
            "web/boot.js": "import { connect } from './db'\nbeforeAll(() => { connect() })\n",
            "web/vitest.config.js": "export default { test: { setupFiles: ['./boot.js'] } }\n",
            "web/a.test.js": "\n",
            "api/b.test.js": "\n",
        }
        found = self.named(files, {"web/db.js": "export function connect() { return 1 }\n"})
        self.assertEqual(found, {"web/a.test.js": "reaches it through the setup in web/boot.js"})

    def test_one_commit_plain_words_and_a_like_name_are_no_reason(self):
        files = {
            "math.py": "def add():\n    return 1\n",
            "sums.py": "import math\n",
            "math_test.go": "package m // add\n",
            "sums.test.js": "\n",
            "test_words.py": "stream = template = 1\nstreamTemplate = 2\n",
            "test_whole.py": "run('stream_template')\n",
        }
        found = self.named(files, {"math.py": "def add():\n    return stream_template\n"})
        self.assertEqual(found, {"test_whole.py": "mentions stream_template"})


class CommandTest(RepoTest):
    def test_each_runner(self):
        self.commit()
        for project, test, expected in RUNNERS:
            with self.subTest(expected):
                self.git("clean", "-fdq")
                self.write(project | test)
                found = [
                    f"{it['cwd']}: {shlex.join(it['argv'])}" for it in self.json("impact")["testCommands"]
                ]
                python = "python" if sys.platform == "win32" else "python3"
                self.assertEqual(found, [expected.replace("python3", python)] if expected else [])

    def test_the_page_ends_with_it_and_it_runs_the_named_tests(self):
        self.commit(
            {
                "my app/setup.py": "",
                "my app/test_a.py": CASE,
                "my app/test_b.py": CASE,
                "my app/test_c.py": CASE,
            }
        )
        self.write({"my app/test_a.py": CASE + "\n", "my app/test_b.py": CASE + "\n"})
        self.assertRegex(
            self.cli("impact"), r"\(cd 'my app' && python3? -m unittest test_a.py test_b.py\)\n$"
        )
        [command] = self.json("impact")["testCommands"]
        argv = [sys.executable, *command["argv"][1:]]
        done = subprocess.run(
            argv, cwd=self.root / command["cwd"], capture_output=True, text=True, check=True
        )
        self.assertIn("Ran 2 tests", done.stderr)
