"""Files that exist to hold secrets. Of these, only variable names are ever stored or shown."""

from __future__ import annotations

_KEY_SUFFIXES = (".pem", ".key", ".p8", ".ppk", ".keystore", ".jks", ".gpg")
_KEY_NAMES = frozenset({"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", ".netrc", "_netrc", ".pgpass", ".htpasswd",
                        ".git-credentials"})  # fmt: skip
_VARIABLE_NAMES = frozenset({".npmrc", ".pypirc", ".dev.vars", ".flaskenv", "credentials", ".s3cfg"})


def is_env_file(name: str) -> bool:
    """Whether a file of this name is read even when it is ignored."""
    return name.startswith(".env")


def withhold(path: str, text: str) -> str:
    """The text with every secret taken out and its lines where they were. Most files are unchanged."""
    name = path.rpartition("/")[2].lower()
    if name.endswith(_KEY_SUFFIXES) or name in _KEY_NAMES:
        return "\n" * text.count("\n")
    if is_env_file(name) or name.endswith(".env") or name in _VARIABLE_NAMES:
        return _names_only(text)
    return _without_private_keys(text) if "PRIVATE KEY" in text else text


def _names_only(text: str) -> str:
    """Comments go too, since people leave old values in them."""
    kept = []
    closer = ""  # what ends the multi-line value that we are in
    continued = False
    for line in text.split("\n"):
        name, equals, value = line.strip().removeprefix("export ").partition("=")
        name, value = name.strip(), value.strip()
        is_variable = equals and name.replace(".", "_").replace("-", "_").isidentifier()
        kept.append(
            name + "=" if is_variable and not (closer or continued or _is_padding(name, value)) else ""
        )
        if closer:
            closer = "" if closer in line.replace("\\" + closer, "") else closer
        elif value[:1] in ('"', "'", "`") and value[0] not in value[1:].replace("\\" + value[0], ""):
            closer = value[0]
        elif "-----BEGIN" in line and "-----END" not in line:
            closer = "-----END"
        continued = line.endswith("\\")
    return "\n".join(kept)


def _is_padding(name: str, value: str) -> bool:
    """Whether ``name=`` is rather the last line of a Base64 value."""
    return value == "=" or (not value and name.isalnum() and not (name.isupper() or name.islower()))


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
