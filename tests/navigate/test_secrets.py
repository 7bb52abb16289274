"""A secret's key is found. Its value reaches no page and no cache."""

from tests.support import RepoTest

VALUE, NEXT = "hunterXq7zebra", "otterKw9walrus"
FILES = {
    "secrets.yaml": "db_password: {}\n",
    "credentials.json": '{{"db_password": "{}"}}\n',
    "terraform.tfvars": 'db_password = "{}"\n',
    "prod.env.bak": "db_password={} # staging\n",
    ".kube/config": "users:\n- user:\n    db_password: {}\n",
    "secrets.toml": 'db_password = "{}"\n',
    "env.local": "db_password={}\n",
    "config/app.yml": "db_password: {0}\ncache: redis://:{0}@cache\n",
}


class SecretsTest(RepoTest):
    def test_no_command_shows_or_stores_a_value(self):
        self.commit({path: text.format(VALUE) for path, text in FILES.items()})
        self.assertEqual(sorted(self.ranked("db_password")), sorted(FILES))
        self.assertEqual(self.ranked(VALUE), [])
        self.assertEqual(self.run_cli("gs", VALUE).returncode, 2)
        pages = [
            self.cli("find", "db_password"),
            self.cli("gs", "db_password"),
            self.cli("gs", "db_password", "--json"),
        ]
        pages += [self.cli("gs", path, "--match", "/./") for path in FILES]
        self.write(
            {path: text.format(NEXT).replace("db_", "sql_") for path, text in list(FILES.items())[::2]}
        )
        pages += [self.cli("impact"), self.cli("impact", "--json")]
        self.cli("graph", "--no-open", "--out", self.scratch / "graph.html")
        stored = [
            path.read_bytes().decode(errors="replace")
            for path in [*self.state_files(), self.scratch / "graph.html"]
        ]
        for text in pages + stored:
            self.assertNotRegex(text.lower(), "hunter|zebra|otterk|walrus")

    def test_an_absence_leaves_values_open_and_confirms_none(self):
        self.commit({"secrets.yaml": f"db_password: {VALUE}\n"})
        for command in (["find"], ["gs"], ["gs", "secrets.yaml", "--match"]):
            there, absent = (self.run_cli(*command, word) for word in (VALUE, NEXT))
            said = there.stdout + there.stderr
            self.assertIn("secret values aside.", said)
            self.assertEqual(there.stdout.replace(VALUE, NEXT), absent.stdout)
            self.assertEqual(there.returncode, absent.returncode)

    def test_a_translation_stays_searchable(self):
        self.commit({"locales/en.yml": 'password: "Your passphrase"\n'})
        self.assertIn("Your passphrase", self.cli("gs", "Your passphrase"))
