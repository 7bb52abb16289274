"""Rust: items at any depth, also inside macro blocks such as `cfg_rt! { }`; `use` trees; calls.

An `impl` block is a symbol of kind "extension", named after its type, with its trait as a base.
`mod a;` is an import of kind "mod", or of kind "path" when an attribute names its file. Paths in the
imports of inline modules are rewritten to start from the file.
"""

from __future__ import annotations

import re

from coldstart.languages.engine.braces.outline import Outline
from coldstart.languages.engine.braces.signatures import split_list
from coldstart.languages.engine.braces.source import BLOCK_OR_SEMICOLON, SEMICOLON, Source, match_end
from coldstart.languages.engine.facts import Facts, Import
from coldstart.languages.engine.local_imports import confine
from coldstart.languages.rust.locals import RustScope
from coldstart.languages.rust.syntax import (
    ANGLES,
    EXPORTED_MACRO,
    PATH_MARK,
    bounds,
    rewritten,
    trait_names,
    type_ref,
)

# No path in earnest is longer, and so deep nesting cannot make the imports quadratic.
MAX_SEGMENTS = 20

_MARKS = r"(?:\#\w*\s+)*"
_VISIBILITY = r"(?:pub\b\s*(?:\([\w\s:$]*\)\s*)?)?"
_ITEM = re.compile(
    rf"[;{{}}]\s*(?=[#acdefimpstu])(?P<marks>{_MARKS})(?P<public>{_VISIBILITY})"
    r"""(?:(?:default|async|unsafe|safe|auto|const(?=\s+(?:fn|unsafe|async|extern)\b)|extern(?:\s*"+)?)\s+){0,5}"""
    r"(?P<keyword>(?:fn|struct|enum|union|trait|type|const|static|mod|crate|macro_rules!)(?=\s+[^\W\d])"
    r"|impl(?=[\s<])|use(?=[\s{])|quote\w*!(?= ?[{(]))\s*"
)
_NAME = re.compile(r"(?:(?:mut|ref)\s+)?(\w+)\s*")
_GENERICS = re.compile(ANGLES)
_WHERE = re.compile(r"\bwhere\b")
_IMPL = re.compile(r"(?:(.*?)\bfor\s+(?!<))?(.*)", re.DOTALL)
_IMPLEMENTER = re.compile(r"(?<![\w'])(?!(?:mut|const|dyn)\b)(?:\w+\$::)*(\w+)")
_MEMBER = re.compile(rf"{_MARKS}{_VISIBILITY}(?:(\w+)\s*(?::(?!:)|(?=[({{=,}}]|$))\s*)?")
_PUBLIC = re.compile(r"\bpub\b")
_TUPLE = re.compile(r"\s*([\w:$]*(?:Result|Option)<)?\(([^(),]+,[^()]+)\)")
_SELF_PARAMETER = re.compile(r"[&\s]*(?:'\w+\s+)?(?:mut\s+)?self\b")
_USE_TOKEN = re.compile(r"\w+|[{},*]")
_OWN_PATH = re.compile(r"(?:crate|super)\$(?:::\w+\$)*::\w+")
_FUNCTION_HEAD = re.compile(r"fn \$?\w+")


def extract(path: str, text: str, language: str) -> Facts:
    code, module_paths, mentions = rewritten(text)
    facts = _Reader(Source(code, code), module_paths).read()
    facts.calls += mentions
    return facts


class _Reader:
    def __init__(self, source: Source, module_paths: list[str]) -> None:
        self.source = source
        self.code = source.code
        self.module_paths = module_paths
        self.facts = Facts()
        self.outline = Outline(source)
        self.generics: dict[str, str] = {}
        self.scope = RustScope(source, self.generics)
        self.around: list[tuple[int, str, str]] = []  # end, kind and name of the open blocks
        self.modules: list[str] = []  # the names of those that are modules
        self.used: set[str] = set()
        self.imports: list[tuple[int, int]] = []  # where each `use` starts and ends
        self.local_uses: list[Import] = []

    def read(self) -> Facts:
        position = 0
        while item := _ITEM.search(self.code, position):
            self.used.update(_OWN_PATH.findall(self.code, position, item.start()))
            while self.around and self.around[-1][0] <= item.start("keyword"):
                if self.around.pop()[1] == "module":
                    self.modules.pop()
            position = max(item.end(), self._read_item(item))
        self.used.update(_OWN_PATH.findall(self.code, position))
        self.scope.bind_locals()
        self.outline.finish(self.facts)
        functions = {symbol.short_name for symbol in self.facts.symbols if symbol.kind == "function"}
        functions.update(entry.alias for entry in self.facts.imports)
        self.facts.calls = self.scope.all_calls(functions, self.imports)
        confine(self.facts, self.local_uses, ("function", "method", "module"))
        self.facts.locals = self.scope.by_line()
        self.facts.uses = sorted(path.replace(PATH_MARK + "::", ".") for path in self.used)
        return self.facts

    def _read_item(self, item: re.Match[str]) -> int:
        """Returns where to look for the next item, which may be inside this one."""
        keyword = item["keyword"]
        if keyword == "use":
            before, end = len(self.facts.imports), self._read_use(item)
            self.local_uses += self.facts.imports[before:] if self.around else ()
            self.imports.append((item.end(), end))
            return end
        if keyword == "impl":
            return self._read_impl(item)
        if keyword.startswith("quote"):
            return self.source.closers[item.end()]
        name = _NAME.match(self.code, item.end())
        if not name or name[1] == "_":
            return item.end()
        if keyword == "fn":
            return self._read_function(item, name)
        if keyword in ("const", "static", "type"):
            return self._read_value(item, name)
        if keyword == "macro_rules!":
            return self._read_macro(item, name)
        if keyword in ("mod", "crate"):
            return self._read_module(item, name)
        return self._read_type(item, name)

    def _is_exported(self, item: re.Match[str]) -> bool:
        return bool(item["public"]) or (bool(self.around) and self.around[-1][1] == "trait")

    def _open(self, body: int, kind: str, name: str) -> int:
        """Note the block that starts here, if one does. Returns the end of the item."""
        if not self.code.startswith("{", body):
            return body + 1 if self.code.startswith(";", body) else self.source.trim(body)
        self.around.append((self.source.closers[body], kind, name))
        if kind == "module":
            self.modules.append(name)
        self.scope.not_calls.add(body)
        return self.source.after(body)

    def _read_header(self, position: int) -> tuple[int, str, int]:
        """Where the generics end, the text from there to any `where` clause, and the `{` or `;`."""
        start = match_end(_GENERICS, self.code, position)
        body = self.source.find(BLOCK_OR_SEMICOLON, start, len(self.code))
        while self.code.startswith("{", body) and self.code.startswith((">", ","), self.source.after(body)):
            # The braces of `Array<{ N + 1 }>` are no body.
            body = self.source.find(BLOCK_OR_SEMICOLON, self.source.after(body), len(self.code))
        header = self.code[start:body]
        where = _WHERE.search(header) if "where" in header else None
        if start > position:
            self.generics.update(
                bounds(self.code[position + 1 : start - 1], header[where.end() :] if where else "")
            )
        return start, header[: where.start()] if where else header, body

    def _declared(self, written: str) -> str:
        ref = type_ref(written, self.generics)
        return "" if ref.strip("*") == "?" else ref

    def _read_function(self, item: re.Match[str], name: re.Match[str]) -> int:
        start, header, body = self._read_header(name.end())
        opener = self.code.find("(", start, body)
        if opener < 0:
            return body
        is_member = bool(self.around) and self.around[-1][1] in ("trait", "impl")
        exported = self._is_exported(item)
        end = self._open(body, "function", name[1])
        self.scope.not_calls.add(opener)
        parameters = split_list(self.source.inside(opener))
        takes_self = bool(parameters and _SELF_PARAMETER.match(parameters[0]))
        for parameter in parameters[takes_self:]:
            self.scope.bind_pattern(parameter.lstrip("# \n"), body, end)
        written = header[self.source.after(opener) - start :].partition("->")[2]
        returned = self._tuple(written, "@." + name[1] if is_member else name[1], opener) or self._declared(
            written
        )
        # `Tile::save(&tile)` passes self as an argument.
        counts = len(parameters) - takes_self, len(parameters)
        kind = "method" if is_member else "function"
        self.outline.add(name[1], kind, item.start("marks"), end, exported, returned, None, counts)
        return body

    def _tuple(self, written: str, function: str, position: int) -> str:
        """A returned tuple has no name, so the function stands for it and gets its parts as fields."""
        returned = _TUPLE.match(written)
        if not returned:
            return ""
        for index, part in enumerate(split_list(returned[2])):
            self.outline.typed(str(index), position, self._declared(part))
        return function + "*" if returned[1] else function

    def _read_impl(self, item: re.Match[str]) -> int:
        _, header, body = self._read_header(item.end())
        parts = _IMPL.match(_GENERICS.sub("", header))
        implementer = parts and _IMPLEMENTER.search(parts[2])
        if parts and self.code.startswith("{", body):
            name = implementer[1] if implementer else "tuple"
            # The members of a trait's implementation are as visible as the trait.
            end = self._open(body, "trait" if parts[1] else "impl", name)
            self.outline.add(name, "extension", item.start("marks"), end, bases=trait_names(parts[1] or ""))
        return body

    def _read_type(self, item: re.Match[str], name: re.Match[str]) -> int:
        kind = item["keyword"].replace("union", "struct")
        start, header, body = self._read_header(name.end())
        bases = trait_names(header.partition(":")[2]) if kind == "trait" else []
        exported = self._is_exported(item)
        end = self._open(body, kind, name[1])
        self.outline.add(name[1], kind, item.start("marks"), end, exported, bases=bases)
        opener = start if header.startswith("(") else body
        if kind != "trait" and opener in self.source.closers:
            self.scope.not_calls.add(opener)
            self._read_members(opener, name[1] if kind == "enum" else "")
        return body

    def _read_members(self, opener: int, enum: str, is_open: bool = False) -> None:
        for index, (first, last) in enumerate(self.source.items(opener)):
            member = _MEMBER.match(self.code, first, last)
            if not member:
                continue
            if enum and member[1]:
                self.outline.add(member[1], "constant", first, last, type=enum)
                self.scope.not_calls.add(member.end())
                if self.code.startswith("{", member.end()):
                    self._read_members(member.end(), "", is_open=True)
            elif self.code[opener] == "(":
                written = self.code[member.start(1) if member[1] else member.end() : last]
                self.outline.typed(str(index), first, self._declared(written))
            elif member[1]:
                ref = self._declared(self.code[member.end() : last])
                self.outline.field(
                    member[1], first, last, ref, is_open or _PUBLIC.search(member[0]) is not None
                )

    def _read_value(self, item: re.Match[str], name: re.Match[str]) -> int:
        """A constant, a static or a type alias."""
        start = match_end(_GENERICS, self.code, name.end())
        stop = self.source.find(SEMICOLON, start, len(self.code))
        written, _, value = self.code[start : min(stop, start + 400)].partition("=")
        is_alias = item["keyword"] == "type"
        if is_alias or written.startswith(":"):
            ref = self._declared(value if is_alias else written[1:])
            end = stop + 1 if self.code.startswith(";", stop) else self.source.trim(stop)
            kind = "type" if is_alias else "constant"
            self.outline.add(name[1], kind, item.start("marks"), end, self._is_exported(item), ref)
        brace = self.code.find("{", start, stop)
        return stop if brace < 0 else brace

    def _read_macro(self, item: re.Match[str], name: re.Match[str]) -> int:
        """Its rules are templates, in which nothing is defined yet."""
        closer = self.source.closers.get(name.end())
        if closer is None:
            return name.end()
        self.scope.not_calls.add(name.end())
        self.scope.not_calls.update(
            head.end() for head in _FUNCTION_HEAD.finditer(self.code, name.end(), closer)
        )
        self.outline.add(name[1], "macro", item.start("marks"), closer + 1, EXPORTED_MACRO in item["marks"])
        return closer

    def _read_module(self, item: re.Match[str], name: re.Match[str]) -> int:
        line = self.source.line(name.start())
        if item["keyword"] == "crate":
            alias = re.compile(r"as\s+(\w+)").match(self.code, name.end())
            self.facts.imports.append(Import("", name[1], (alias or name)[1], line))
        elif self.code.startswith("{", name.end()):
            end = self._open(name.end(), "module", name[1])
            self.outline.add(name[1], "module", item.start("marks"), end, bool(item["public"]))
        elif (index := re.search(r"\d+", item["marks"])) and int(index[0][:9]) < len(self.module_paths):
            path = "/".join([*self.modules[:MAX_SEGMENTS], self.module_paths[int(index[0][:9])]])
            self.facts.imports.append(Import(path, "", name[1], line, "path"))
        else:
            path = "/".join([*self.modules[:MAX_SEGMENTS], name[1]])
            self.facts.imports.append(Import(path, "", name[1], line, "mod"))
        return name.end()

    def _read_use(self, item: re.Match[str]) -> int:
        end = self.source.find(SEMICOLON, item.end(), len(self.code))
        kind = "export" if item["public"] else ""
        prefixes: list[list[str]] = [[]]
        words: list[str] = []
        line = 0
        for token in _USE_TOKEN.finditer(self.code, item.end(), end):
            if token[0] == "{":
                prefixes.append((prefixes[-1] + words)[:MAX_SEGMENTS])
                words = []
            elif token[0] in ",}":
                self._add_use(prefixes[-1], words, line, kind)
                words = []
                if token[0] == "}" and len(prefixes) > 1:
                    prefixes.pop()
            else:
                words.append(token[0])
                line = self.source.line(token.start())
        self._add_use(prefixes[-1], words, line, kind)
        return end

    def _add_use(self, prefix: list[str], words: list[str], line: int, kind: str) -> None:
        if not words:
            return
        path, alias = prefix + words, ""
        if words[-2:-1] == ["as"]:
            path, alias = path[:-2], words[-1]
        if len(path) > 1 and path[-1] == "self":
            path.pop()
        *module, name = self._from_file(path or words)
        alias = "" if name == "*" else name if alias in ("", "_") else alias
        if module != ["self"] or alias not in ("", name):  # else it brings in what is in sight already
            self.facts.imports.append(Import(".".join(module), name, alias, line, kind))

    def _from_file(self, path: list[str]) -> list[str]:
        modules = self.modules[:MAX_SEGMENTS]
        if not modules or path[0] not in ("self", "super"):
            return path
        rest = path[1:] if path[0] == "self" else path
        while modules and rest[:1] == ["super"]:
            modules, rest = modules[:-1], rest[1:]
        return rest if rest[:1] == ["super"] else ["self", *modules, *rest]
