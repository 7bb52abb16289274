"""What is withheld of a file, by its kind. Ordinary code and prose lose only private keys and logins."""

from __future__ import annotations

from coldstart.text.secrets import dotenv, signs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.text.secrets.entries import Span

# The kinds of file, from those that lose most to those that lose least.
KEY, ENV, STORE, SETTINGS, TRANSLATION = "key", "env", "store", "settings", "translation"
PROGRAM, OTHER = "program", "other"  # the first is a script, or settings that are code

_KEY_ENDINGS = frozenset({"pem", "key", "p8", "ppk", "keystore", "jks", "gpg", "secret", "token", "password"})
_KEY_NAMES = frozenset(
    {"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", ".netrc", "_netrc", ".pgpass", "pgpass.conf", ".htpasswd",
     ".git-credentials", ".vault-token", ".vault_pass"}
)  # fmt: skip
_ENV_NAMES = frozenset({".npmrc", ".pypirc", ".dev.vars", ".flaskenv", "credentials", ".s3cfg"})
_ENV_STAGES = frozenset(
    {"local", "dev", "development", "prod", "production", "staging", "test", "docker", "ci"}
)
# Endings that leave a file the kind that it was.
_COPY_ENDINGS = frozenset(
    {"bak", "backup", "old", "orig", "save", "copy", "tmp", "dist", "example", "sample", "template", "tpl", "tmpl",
     "j2", "erb", "in", "default", "disabled"}
)  # fmt: skip
_SETTINGS_ENDINGS = frozenset(
    {"yml", "yaml", "json", "jsonc", "json5", "jsonl", "ndjson", "toml", "ini", "cfg", "cnf", "conf", "config",
     "properties", "xml", "plist", "pubxml", "tf", "hcl", "tfvars", "tfstate", "csv", "tsv", "service", "xcconfig",
     "kubeconfig", "dockerfile", "dockercfg", "http", "har", "neon", "edn", "lock", "pipfile"}
)  # fmt: skip
_STORE_ENDINGS = frozenset({"tfvars", "tfstate", "kubeconfig", "dockercfg"})
_STORE_WORDS = frozenset(
    {"secret", "secrets", "credential", "credentials", "creds", "passwords", "kubeconfig"}
)
STORE_FOLDERS = frozenset({".kube", ".aws", ".secrets", "secrets"})
_TRANSLATION_FOLDERS = frozenset(
    {"locale", "locales", "_locales", "i18n", "l10n", "lang", "langs", "translations"}
)
_TRANSLATION_WORDS = frozenset(
    {"messages", "strings", "translation", "translations", "labels", "ar", "cs", "da", "de", "el", "en", "es", "fi",
     "fr", "he", "hu", "ja", "ko", "nb", "nl", "pl", "pt", "ro", "ru", "sv", "th", "tr", "vi", "zh"}
)  # fmt: skip
_SCRIPT_ENDINGS = frozenset(
    {"sh", "bash", "zsh", "fish", "bat", "cmd", "ps1", "mk", "sql", "ipynb", "gradle"}
)
_PROSE_ENDINGS = ("md", "mdx", "rst", "adoc")
# In the name of a file of code, or of its folder.
_SETTINGS_WORDS = _STORE_WORDS | {
    "settings",
    "config",
    "conf",
    "env",
    "environment",
    "environments",
    "initializers",
}


def withhold(path: str, text: str) -> str:
    """The text with every secret taken out and its lines where they were. Most files are unchanged."""
    kind = kind_of(path)
    if kind == KEY:
        return "\n" * text.count("\n")
    if kind == ENV:
        return dotenv.names_only(text)
    if "PRIVATE KEY" in text:
        text = _without_private_keys(text)
    if not (kind == STORE or (signs.may_have_login if kind == OTHER else signs.may_have_entry)(text)):
        return text
    from coldstart.text.secrets.entries import masked

    return masked(text, _spans(path, kind, text))


def _spans(path: str, kind: str, text: str) -> list[Span]:
    from coldstart.text.secrets import entries

    if kind == OTHER:
        return [entries.Span(*span) for span in entries.in_addresses(text)]
    if kind == PROGRAM:
        from coldstart.text.secrets import programs

        return programs.secrets(text)
    return entries.Reader(_ending(path), kind == STORE, kind == TRANSLATION).secrets(text)


def secret_values(path: str, text: str) -> list[str]:
    """Those of a file's withheld values that evidently are secrets, for knowing them in another text."""
    from coldstart.text.secrets import entries, judging

    kind = kind_of(path)
    if kind == ENV:
        values = []
        for variable in dotenv.variables(text):
            if judging.is_secret(variable.name, variable.value) or judging.is_generated(variable.value):
                values.append(variable.value)
            values += [variable.value[start:end] for start, end in entries.inside(variable.value)]
        return values
    if kind == KEY:
        return [word for word in text.replace(":", " ").split() if judging.is_generated(word)]
    spans = (span for span in _spans(path, kind, text) if span.is_evident)
    return [text[span.start : span.end].rstrip(",;").strip("\"'") for span in spans]


def is_env_file(name: str) -> bool:
    """Whether a file of this name is read even when it is ignored."""
    return name.startswith(".env")


def kind_of(path: str) -> str:
    *folders, full_name = path.lower().split("/")
    name = _original(full_name)
    stem, _, ending = name.rpartition(".")
    pieces = name.split(".")
    if (stem and ending in _KEY_ENDINGS) or name in _KEY_NAMES:
        return KEY
    is_stage = ending in _ENV_STAGES and "env" in pieces
    if is_env_file(name) or ending == "env" or name in _ENV_NAMES or is_stage:
        return ENV
    words = set(name.replace("_", ".").replace("-", ".").split("."))
    in_store = not STORE_FOLDERS.isdisjoint(folders[-1:])
    if not stem and ending not in _SETTINGS_ENDINGS:  # nothing tells its format
        return (
            KEY if in_store else STORE if ending in _STORE_WORDS else SETTINGS if name[:1] == "." else PROGRAM
        )
    if ending == "txt" and (in_store or stem in _STORE_WORDS or stem in _KEY_ENDINGS):
        return KEY
    if ending not in _SETTINGS_ENDINGS:
        lists_packages = ending == "txt" and "requirements" in (*words, *folders[-1:])
        if pieces[0] == "dockerfile" or lists_packages:
            return SETTINGS
        is_text = ending in _PROSE_ENDINGS or not _TRANSLATION_FOLDERS.isdisjoint(folders)
        sets_up = not (is_text or _SETTINGS_WORDS.isdisjoint([*words, *folders[-1:]]))
        return PROGRAM if sets_up or ending in _SCRIPT_ENDINGS else OTHER
    if not _TRANSLATION_FOLDERS.isdisjoint(folders):
        return TRANSLATION
    is_program = ending in ("tf", "service")  # it says where secrets come from
    if not is_program and (in_store or not words.isdisjoint(_STORE_WORDS | _STORE_ENDINGS)):
        return STORE
    return SETTINGS if _TRANSLATION_WORDS.isdisjoint(words) else TRANSLATION


def _original(name: str) -> str:
    """The name without the marks of a copy, as in ``prod.env.bak`` and ``config.yml.2024``."""
    pieces = name.rstrip("~").split(".")
    while any(pieces[:-1]) and (pieces[-1] in _COPY_ENDINGS or pieces[-1].replace("-", "").isdigit()):
        pieces.pop()
    return ".".join(pieces)


def _ending(path: str) -> str:
    return _original(path.rpartition("/")[2].lower()).rpartition(".")[2]


def _without_private_keys(text: str) -> str:
    """Blank the PEM blocks in any other file, such as a service account's JSON."""
    first, *rest = text.split("-----BEGIN ")
    for number, block in enumerate(rest):
        label, dashes, after = block.partition("-----")
        body, end, tail = after.partition("-----END")
        # Code that merely names the two markers has no long unbroken run between them.
        if (
            "PRIVATE KEY" in label[:40]
            and end
            and any(_is_base64(run) for run in body.replace("\\n", " ").split())
        ):
            rest[number] = label + dashes + "\n" * body.count("\n") + end + tail
    return "-----BEGIN ".join([first, *rest])


def _is_base64(run: str) -> bool:
    run = run.strip("\"',+;")
    return len(run) >= 16 and run.replace("+", "").replace("/", "").replace("=", "").isalnum()
