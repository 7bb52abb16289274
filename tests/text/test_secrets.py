"""What is withheld of a file. SECRET stands for a value that must go; all else must stay."""

import random
import re
import unittest

from coldstart.text.secrets.files import secret_values, withhold

VALUES = ("hunter2x9Qz", "swordfish", "Zm9vYmFy+/aB3dE9fG==")
LEAKS = {
    "config/app.yml": [
        "db_password: SECRET\nhost: kept", 'smtp:\n  pass: "SECRET" # kept\n  port: kept', "apiKey: 'SECRET'",
        "private_key: |\n  SECRET\n  SECRET\nnext: kept", "password:\n  SECRET\nnext: kept",
        "api_keys:\n- SECRET1\n- SECRET2\nnext: kept", "tokens: [SECRET, 'SECRET']", "# password: SECRET",
        "env:\n  - DB_PASSWORD=SECRET\n  - HOST=kept", 'env:\n  - "DB_PASSWORD=SECRET"',
        "- name: DB_PASSWORD\n  value: SECRET\n- name: HOST\n  value: kept", "db: {user: kept, password: SECRET}",
        "url: postgres://kept:SECRET@kept/db", "command: kept --password SECRET", "secret_key_base: SECRET",
        "kind: Secret\nmetadata:\n  name: kept\ndata:\n  anything: SECRET", "password: first\n  SECRET\nb: kept",
    ],
    "appsettings.json": [
        '{"user":"kept","clientSecret":"SECRET","x":"kept"}', '{\n  "Db": "Server=kept;Password=SECRET;"\n}',
        '{"auths": {"kept": {"auth": "SECRET"}}}', '{"body": "{\\"password\\": \\"SECRET\\"}"}',
        '{\n  "password": "a b SECRET",\n  "x": "kept"\n}',
    ],
    "a.toml": ['token = "SECRET"\nb = "kept"', 'secret = """\nSECRET\n"""\nb = "kept"'],
    "a.properties": ["spring.datasource.password=SECRET\nname=kept", "ssl.keystore.password = a\\\n  SECRET"],
    "a.ini": ["[kept]\nPASSWD = SECRET\nuser = kept"],
    "redis.conf": ["requirepass SECRET\nbind kept"],
    "Dockerfile": ["ENV DB_PASSWORD=SECRET A=kept", "ENV API_TOKEN SECRET"],
    "web.config": ['<add key="SmtpPassword" value="SECRET"/><add key="a" value="kept"/>', '<db password="SECRET"/>'],
    "settings.xml": ["<user>kept</user><password>SECRET</password>"],
    "main.tf": ['password = "SECRET"\ntoken = var.kept'],
    "users.csv": ["name,password,town\nkept,SECRET,kept\n"],
    "secrets.yaml": ["my kept: a SECRET # was SECRET", "kept: SECRET\nnested:\n  kept:\n    - SECRET"],
    "credentials.json": ['{"kept": "SECRET", "list": ["SECRET"]}'],
    "terraform.tfvars": ['kept = "SECRET"'],
    ".streamlit/secrets.toml": ['[kept]\nkept = "SECRET"'],
    ".kube/config": ["users:\n- name: kept\n  user:\n    client-key-data: SECRET"],
    "prod.env.bak": ["kept=SECRET"],
    "env.local": ["export kept='SECRET'\n# kept=SECRET\n# was SECRET"],
    "secrets/db": ["SECRET"],
    "requirements-dev.txt": ["kept==1.0\ngit+https://kept:SECRET@kept/a.git"],
    "yarn.lock": ['kept@^1:\n  resolved "https://kept:SECRET@kept/a.tgz"'],
    "local.json": ['{"a": "kept", "clientSecret":\n  "SECRET",\n  "b": "kept"}'],
    "database.yml.example": ["password: SECRET"],
    "alerts.yml": ["slack_webhook_url: https://a.example/T0/SECRET"],
    "wg0.conf": ["PresharedKey = SECRET\nEndpoint = kept", "masterauth SECRET"],
    "options.tsv": ["key\tvalue\ndb_password\tSECRET\nhost\tkept\n"],
}  # fmt: skip
# In code, and where only its place tells, a value must look real.
WRITTEN_OUT = {
    "ci.yml": ['run: curl -H "Authorization: Bearer SECRET" kept', "dsn: https://SECRETSECRET@kept/1"],
    "deploy.sh": ["export STRIPE_SECRET_KEY=SECRET", 'DB_PASS="SECRET" kept', "kept --password SECRET"],
    "run.bat": ['set "DB_PASSWORD=SECRET"'],
    "Makefile": ["DB_PASSWORD ?= SECRET\nHOST = kept"],
    "inventory/hosts": ["kept ansible_become_password=SECRET"],
    "seed.sql": ["CREATE USER kept WITH PASSWORD 'SECRET';"],
    "shop/settings/live.py": ['SECRET_KEY = "SECRET"', "{'PASSWORD': 'SECRET'}", 'api_key: str = "SECRET"'],
    "wp-config.php": ["define('DB_PASSWORD', 'SECRET');", "'pass' => env('DB_PASSWORD', 'SECRET'),"],
    "config/prod.exs": ['config :kept, password: "SECRET"'],
    "study.ipynb": ['"source": ["api_key = \\"SECRET\\"\\n", "kept"]'],
    "README.md": ["Use postgres://kept:SECRET@kept/db"],
    "shop/db.go": ['open("amqp://kept:SECRET@kept")'],
}  # fmt: skip
KEPT = {
    "config/locales/fr.yml": 'password: "Mot de passe"\ntoken: Jeton',
    "web/en.json": '{"password": "Password", "forgot_password": "Forgot it?"}',
    "labels.json": '{"password": "パスワード"}',
    "form.yml": 'password: "Your password"\npassword_min_length: 12\ntoken_url: https://a.example/v2/token',
    "ci.yml": "token: ${{ secrets.NPM_TOKEN }}\nid-token: write\npassword: ${DB_PASSWORD}\nkey: linux-x64-v1",
    "openapi.yml": "password:\n  type: string\n  description: What the user types\nuser: x",
    "package.json": '{"js-tokens": "^4.0.0", "keywords": ["token"], "author": "A <a@b.example>"}',
    "secrets.py": 'password = "it is code"\ntoken = read(token=token)\nSECRET = os.environ["APP_SECRET"]',
    "config/Names.java": 'String KEY_PASSWORD = "ssl.key.password", TOKEN = "/v1/token", PASSWORD = "Password";',
    "vite.config.ts": "fetch(url, { credentials: 'include' }); const fields = ['password', 'email']",
    "deploy.sh": 'TOKEN=$(cat t2)\nPASSWORD="${PASS1}"\nSSH_KEY=~/.ssh/id_ed25519\nkept --password "$P" tokens=1*',
    "lang/de/settings.php": "'users_password' => 'Benutzerpasswort',",
    "urls_test.go": 'parse("http://user:pass123@host"); parse("ssh://git@host"); password := "hunter2x9Qz"',
    "credentials.go": "type Credentials struct{}",
    "env.test.ts": "expect(env).toBe(1)",
}


class WithholdingTest(unittest.TestCase):
    def test_values_go_and_keys_and_lines_stay(self):
        for path, texts in LEAKS.items():
            for text in texts:
                for value in VALUES:
                    if value.isalpha() and text.startswith("password:\n"):
                        value += "7"
                    with self.subTest(path=path, text=text, value=value):
                        shown = withhold(path, text.replace("SECRET", value))
                        self.assertNotIn(value[:8], shown)
                        self.assertEqual(shown.count("kept"), text.count("kept"), shown)
                        self.assertEqual(shown.count("\n"), text.count("\n"))

    def test_a_value_that_is_written_out_goes(self):
        for path, texts in WRITTEN_OUT.items():
            for text in texts:
                self.assertEqual(
                    withhold(
                        path, text.replace("SECRET", "hunter2x9Qz").replace("hunter2x9Qz_KEY", "SECRET_KEY")
                    ),
                    re.sub(r"(SECRET)+(?!_KEY)", "***", text),
                )

    def test_labels_references_and_code_stay(self):
        for path, text in KEPT.items():
            self.assertEqual(withhold(path, text), text)

    def test_the_values_that_a_note_must_not_quote(self):
        text = "DB_PASSWORD=plum77pie # staging\nSMTP_PASS='a#b9 c'\nCACHE_URL=redis://:s3cr3tpw@cache\nMODE=production\n"
        self.assertEqual(secret_values(".env", text), ["plum77pie", "a#b9 c", "s3cr3tpw"])
        self.assertEqual(secret_values("secrets.yml", "db_password: plum77pie\nregion: north"), ["plum77pie"])

    def test_any_text_keeps_its_lines(self):
        pieces = [
            *"\n\n\"':=,{}[]<>|#\\- ",
            "password",
            "name",
            "value",
            "x9",
            "://",
            "@",
            '"""',
            "<<A",
            "A",
            "  ",
        ]
        chance = random.Random(5)
        for _ in range(1500):
            text = "".join(chance.choices(pieces, k=25))
            for path in ("a.yml", "secrets.json", "a.conf", "a.csv", ".env", "a.sh", "a.md"):
                self.assertEqual(withhold(path, text).count("\n"), text.count("\n"), text)
