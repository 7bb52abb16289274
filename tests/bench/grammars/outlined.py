"""The languages of ``languages/outlines``: functions, macros, types and modules. Clauses of a function are one."""

import re

from tests.bench.grammars import Definition, last_line, text, walk

GRAMMARS = {
    name: name
    for name in [
        "lua",
        "elixir",
        "zig",
        "haskell",
        "ocaml",
        "r",
        "julia",
        "perl",
        "objc",
        "erlang",
        "clojure",
        "powershell",
    ]
}
GRAMMARS[".mli"] = "ocaml_interface"
KINDS = {
    "function",
    "method",
    "macro",
    "module",
    "class",
    "struct",
    "enum",
    "interface",
    "extension",
    "record",
    "type",
}


def child(node, *types):
    return next((it for it in node.named_children if it.type in types), None)


def field(node, name="name"):
    return node.child_by_field_name(name)


def first(node, *types):
    return next((it for it in walk(node) if it.type in types), None)


def lua(node):
    if node.type == "function_declaration":
        return field(node)
    if node.type == "function_definition" and node.parent.type == "field":
        name = field(node.parent)
        return name if name and name.type == "identifier" and not text(node.parent).startswith("[") else None
    if node.type == "function_definition" and node.parent.parent.type == "assignment_statement":
        name = node.parent.parent.named_children[0].named_children[0]
        return name if "[" not in text(name) else None
    return None


def elixir(node):
    target, arguments = (
        (field(node, "target"), child(node, "arguments")) if node.type == "call" else (None, None)
    )
    if not arguments or not arguments.named_children:
        return None
    if text(target) in ("defmodule", "defprotocol", "defimpl"):
        return child(arguments, "alias")
    is_type = text(target) in ("type", "typep", "opaque") and node.parent.type == "unary_operator"
    if is_type or re.fullmatch("def(p|delegate|macrop?|guardp?|np?)?", text(target)):
        name = first(arguments, "identifier")
        return name if name and text(name) != "unquote" else None
    return None


def zig(node):
    if node.type == "Decl" and child(node, "FnProto"):
        return field(child(node, "FnProto"), "function")
    is_type = node.type == "VarDecl" and re.match(
        r"const \w+ *= *(extern |packed )?(struct|union|enum|opaque|error *\{)", text(node)
    )
    return child(node, "IDENTIFIER") if is_type else None


def haskell(node):
    if node.parent and node.parent.type in ("declarations", "class_declarations"):
        if node.type in ("signature", "function", "bind"):
            return field(node) if field(node) and field(node).type == "variable" else None
        if node.type in ("data_type", "newtype", "type_synomym", "class", "type_family", "data_family"):
            return field(node) if node.parent.type == "declarations" else None
    return None


def ocaml(node):
    if node.type == "let_binding":
        is_item = node.parent.parent.type in ("compilation_unit", "structure")
        return field(node, "pattern") if is_item and field(node, "pattern").type == "value_name" else None
    names = {
        "type_binding": "type_constructor", "module_binding": "module_name", "value_specification": "value_name",
        "module_type_definition": "module_type_name", "external": "value_name", "class_binding": "class_name",
        "method_definition": "method_name", "method_specification": "method_name",
    }  # fmt: skip
    if node.type == "exception_definition":
        return first(node, "constructor_name")
    return child(node, names[node.type]) if node.type in names else None


def r(node):
    if node.type == "function_definition" and node.parent.type in ("binary_operator", "argument"):
        name = field(node.parent, "lhs") or field(node.parent)
        is_assigned = node.parent.type == "argument" or text(field(node.parent, "operator")) in (
            "<-",
            "<<-",
            "=",
        )
        return name if name and is_assigned and name.type in ("identifier", "string") else None
    return None


def julia(node):
    if node.type in ("module_definition", "struct_definition", "abstract_definition", "primitive_definition"):
        return first(node, "identifier")
    if node.type not in ("function_definition", "macro_definition", "assignment"):
        return None
    head = node.named_children[0]
    while head.type in ("signature", "where_expression", "typed_expression"):
        head = head.named_children[0]
    if head.type != "call_expression":
        return head if head.type == "identifier" and node.type != "assignment" else None
    name = head.named_children[0]
    name = name.named_children[0] if name.type == "parametrized_type_expression" else name
    return name if re.fullmatch(r"[\w.!]+", text(name)) else None


def perl(node):
    is_one = node.type in (
        "package_statement",
        "subroutine_declaration_statement",
        "method_declaration_statement",
    )
    return field(node) if is_one and (node.type == "package_statement" or field(node, "body")) else None


def objc(node):
    kinds = (
        "class_interface",
        "class_implementation",
        "protocol_declaration",
        "method_declaration",
        "method_definition",
    )
    if node.type in kinds:
        return child(node, "identifier")
    if node.type == "function_definition" and (declarator := first(node, "function_declarator")):
        return child(declarator, "identifier")
    if node.type == "preproc_function_def" or (
        node.type in ("struct_specifier", "enum_specifier") and field(node, "body")
    ):
        return field(node)
    if node.type == "type_definition":
        return first(field(node, "declarator"), "type_identifier")
    if node.type == "declaration" and node.parent.type != "compound_statement":
        declarator = first(node, "function_declarator")
        return child(declarator, "identifier") if declarator else None
    return None


def erlang(node):
    if node.type == "fun_decl":
        return field(field(node, "clause"))
    if node.type in ("record_decl", "type_alias", "opaque", "pp_define"):
        return first(node, "atom", "var")
    return None


def clojure(node):
    values = node.children_by_field_name("value") if node.type == "list_lit" else []
    if len(values) < 2 or values[0].type != "sym_lit":
        return None
    if re.fullmatch(
        "def(n-?|multi|method|test|macro|protocol|interface|record|type|struct)", text(field(values[0]))
    ):
        return field(values[1]) if values[1].type == "sym_lit" else None
    outer = node.parent.children_by_field_name("value")[:1] if node.parent.type == "list_lit" else []
    is_member = outer and text(outer[0]) in ("defprotocol", "definterface", "defrecord", "deftype")
    return field(values[0]) if is_member else None


def powershell(node):
    if node.type in ("class_statement", "enum_statement", "class_method_definition"):
        return child(node, "simple_name")
    return child(node, "function_name") if node.type == "function_statement" else None


def definitions(root, language):
    found, last = [], {}
    for node in walk(root):
        if (name := globals()[language](node)) and text(name) != "_":
            short = re.split(r"[.:]", text(name).strip("`'\""))[-1]
            at = last.get(node.parent.id)
            if language in ("elixir", "haskell", "erlang") and at is not None and found[at].name == short:
                found[at] = found[at]._replace(end=last_line(node))
            else:
                last[node.parent.id] = len(found)
                found.append(Definition(short, name.start_point[0] + 1, last_line(node)))
    return found
