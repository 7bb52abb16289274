"""``bundle``: the whole tool as one executable file."""

from __future__ import annotations

import os

from coldstart.system import files, launch, state
from coldstart.system.command import JSON, TEXT, Answer, Command, Option
from coldstart.system.errors import Refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.system.command import Arguments

_SHIPPED = (".py", ".html", ".css", ".js", ".md", ".txt")
_SHEBANG = b"#!/usr/bin/env python3\n"
_EPOCH = (1980, 1, 1, 0, 0, 0)


def _bundle(arguments: Arguments) -> Answer:
    out = os.path.abspath(os.path.expanduser(arguments["out"]))
    if os.path.isdir(out):
        out = os.path.join(out, _OUT.default)
    if os.path.isfile(out) and os.path.getsize(out) and not _is_zip(out):
        raise Refusal(f"{out} exists and is no bundle. Delete it first, or give another --out.")
    content = _own_bundle() if launch.bundle_path() else _pack(_package_files())
    os.makedirs(os.path.dirname(out), exist_ok=True)
    files.write_atomically(out, content, mode=0o777, durable=True)
    return Answer(f"Wrote {out} ({len(content) // 1000:,} KB). It runs on any Python 3.9+.", {"path": out})


def _is_zip(path: str) -> bool:
    import zipfile

    return zipfile.is_zipfile(path)


def _own_bundle() -> bytes:
    with open(launch.bundle_path(), "rb") as file:
        return file.read()


def _package_files() -> dict[str, bytes]:
    found = {}
    for folder, _, names in os.walk(launch.PACKAGE):
        for name in names:
            if name.endswith(_SHIPPED):
                inside = os.path.relpath(os.path.join(folder, name), launch.PACKAGE).replace(os.sep, "/")
                found["coldstart/" + inside] = launch.read_resource(inside).replace(b"\r\n", b"\n")
    return dict(sorted(found.items()))


def _pack(package: dict[str, bytes]) -> bytes:
    import hashlib
    import zipfile

    from coldstart.cli.bundle_loader import PACKAGE

    package = {name: _bare(content) if name.endswith(".py") else content for name, content in package.items()}
    inner = _zip(package, zipfile.ZIP_STORED)
    content_id = hashlib.sha256(inner).hexdigest()[:20].encode()
    starter = package["coldstart/cli/bundle_start.py"].replace(b"<content id>", content_id)
    members = {
        "__main__.py": starter,
        "bundle_loader.py": package["coldstart/cli/bundle_loader.py"],
        PACKAGE: inner,
    }
    return _SHEBANG + _zip(members, zipfile.ZIP_DEFLATED)


def _bare(source: bytes) -> bytes:
    """With empty docstrings and no comments, on the same lines. They are a fifth of the compressed size."""
    import ast
    import io
    import tokenize

    lines = source.split(b"\n")
    for token in tokenize.tokenize(io.BytesIO(source).readline):
        if token.type == tokenize.COMMENT:
            number = token.start[0] - 1
            lines[number] = lines[number].removesuffix(token.string.encode()).rstrip()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, (ast.Module, ast.ClassDef, ast.FunctionDef)) and ast.get_docstring(node):
            first, last = node.body[0].lineno - 1, node.body[0].end_lineno or 0
            lines[first:last] = [lines[first][: node.body[0].col_offset] + b'""'] + [b""] * (last - first - 1)
    return b"\n".join(lines)


def _zip(members: dict[str, bytes], compression: int) -> bytes:
    import io
    import zipfile

    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            info = zipfile.ZipInfo(name, _EPOCH)
            info.create_system, info.external_attr = 3, 0o100644 << 16
            archive.writestr(info, content, compression if name != "__main__.py" else None, compresslevel=9)
    return buffer.getvalue()


def unpack(bundle: str, folder: str) -> None:
    """Copy the package out of the bundle, to where Python can keep its bytecode. Never fails."""
    import shutil

    from coldstart.cli.bundle_loader import open_package

    draft = f"{folder}.{files.unique_name()}.tmp"
    if not state.can_write(draft):
        return
    try:
        with open_package(bundle) as archive:
            archive.extractall(draft)
        os.rename(draft, folder)
    except OSError:
        pass  # the disk is full, or another process was first
    finally:
        shutil.rmtree(draft, ignore_errors=True)


_OUT = Option("--out", TEXT, "where to write it (default: coldstart.pyz)", "FILE", default="coldstart.pyz")
BUNDLE = Command("bundle", "Write the whole tool as one executable file.", [_OUT, JSON], _bundle)
