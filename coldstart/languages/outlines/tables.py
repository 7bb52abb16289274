"""One table for each language. Its files, separators and resolver are in its record in ``registry``."""

from __future__ import annotations

from coldstart.languages.outlines.syntax import CHARACTER, DOUBLE, ONE_LINE, SINGLE, Rule, Syntax

_BLOCK = r'"""[\s\S]*?(?:"""|\Z)'
_DOTTED_CALL = r"(?<![\w?!])(?P<ref>(?:[A-Za-z_]\w*\.){0,8}[A-Za-z_]\w*[?!]?)\("
_NOT_CALLED = r"(?!(?:if|elseif|for|while|switch|function|fn|return|and|or|not|catch|in|struct|enum|union)\b)"

LUA = Syntax(
    comments=r"--\[(?P<level>=*)\[[\s\S]*?(?:\](?P=level)\]|\Z)|--.*",
    strings=rf"\[(?P<height>=*)\[[\s\S]*?(?:\](?P=height)\]|\Z)|{ONE_LINE}",
    rules=[
        Rule("function", r"(?:local +)?function +(?P<name>[\w.:]+) *\(", is_nested=True),
        Rule("function", r"(?:local +)?(?P<name>[\w.]+) *= *function *\(", is_nested=True),
        Rule(
            "constant",
            r"(?:local +)?(?P<name>(?:\w+\.)?[A-Z][A-Z\d_]+) *(?:<const> *)?=(?! *require)",
            inside="top",
        ),
    ],
    closes=r"end\b",
    private=r"local ",
    imports=(
        (
            r"(?:\blocal +(?P<alias>\w+) *= *)?\brequire *\(? *"
            r"""["'](?P<module>[\w./-]+)["'](?: *\)\.(?P<member>\w+))?""",
            "lua",
        ),
    ),
    calls=rf"(?<!\w){_NOT_CALLED}" + r'(?P<ref>(?:[A-Za-z_]\w*[.:]){0,8}[A-Za-z_]\w*) ?[({"]',
    exports=r"^return +(?:setmetatable\()?(\w+)",
)

_ELIXIR_MODULE = r"(?P<module>[A-Z]\w*(?:\.[A-Z]\w*)*)"
ELIXIR = Syntax(
    comments=r"#.*|(?<=@spec )[\w?!]+|(?<=@callback )[\w?!]+",  # which would read as a call
    strings=r"(?:~[A-Za-z]+)?(?P<fence>\"{3}|'{3})[\s\S]*?(?:(?P=fence)|\Z)|(?<![\w?])\?\\?[^\w\s]"
    r"|~[A-Za-z]+(?:\((?:[^)\\]|\\.)*\)?|\[(?:[^\]\\]|\\.)*\]?|\{(?:[^}\\]|\\.)*\}?|/(?:[^/\\]|\\.)*/?|\|[^|]*\|?)"
    r'|"(?:[^"\\#]|\\[\s\S]|#\{[^{}\n]*\}|#)*"?|' + SINGLE,
    rules=[
        Rule("module", r"defmodule +(?P<name>[A-Z][\w.]*)", is_nested=True),
        Rule("interface", r"defprotocol +(?P<name>[A-Z][\w.]*)"),
        Rule("extension", r"defimpl +(?P<name>[A-Z][\w.]*)"),
        Rule(
            "function", r"def(?:p|delegate|n|np)?[ (]+(?!unquote\()(?P<name>[a-z_]\w*[?!]?)", is_nested=True
        ),
        Rule("macro", r"def(?:macro|guard)p?[ (]+(?!unquote\()(?P<name>[a-z_]\w*[?!]?)", is_nested=True),
        Rule("type", r"@(?:typep?|opaque) +(?P<name>\w+)"),
        Rule(
            "field", r"(?:field|belongs_to|has_many|has_one|embeds_\w+)[ (]+:(?P<name>\w+)", inside="module"
        ),
        Rule(
            "constant",
            r"@(?!(?:\w*doc|spec|impl|\w*callbacks?|behaviour|derive|\w*tag|deprecated|\w*compile|dialyzer)\b)"
            r"(?P<name>\w+) +\S",
            inside="module",
        ),
    ],
    goes_on=r"(?:rescue|catch|else|after)\b",
    closes=r"end\b",
    has_clauses=True,
    private=r"def(?:macro|guard|n)?p\b|@(?!type |opaque )",
    imports=(
        (
            rf"^ *alias +{_ELIXIR_MODULE}(?:\.\{{(?P<modules>[^{{}}]*)\}}|, *as: *(?P<alias>\w+)|(?P<short>))",
            "module",
        ),
        (rf"^ *(?P<all>import) +{_ELIXIR_MODULE}", "module"),
        (rf"^ *(?:use|require|@behaviour) +{_ELIXIR_MODULE}", "module"),
    ),
    calls=r"(?<![\w?!@])(?P<ref>(?:[A-Za-z_]\w*\.){0,8}[a-z_]\w*[?!]?)\(",
)

_ZIG_NAME = r'(?:(?:pub|export|extern(?: "+)?|inline|noinline|threadlocal) +)*'
_ZIG_TYPE = _ZIG_NAME + r"const +(?P<name>\w+) *= *(?:extern +|packed +)?"
ZIG = Syntax(
    comments=r"//.*",
    strings=rf"\\\\.*|{ONE_LINE}",
    rules=[
        Rule("function", _ZIG_NAME + r"fn +(?P<name>\w+) *\(", is_nested=True),
        Rule("struct", _ZIG_TYPE + r"(?:struct|union|opaque)\b", is_nested=True),
        Rule("enum", _ZIG_TYPE + r"(?:enum\b|error *\{)", is_nested=True),
        Rule("", r"(?P<name>test|comptime)\b[^\n;]*\{"),
        Rule("constant", _ZIG_NAME + r"const +(?P<name>\w+)\b(?! *= *@import)", inside="top struct enum"),
        Rule("variable", _ZIG_NAME + r"var +(?P<name>\w+)", inside="top struct enum"),
        Rule("field", r"(?P<name>\w+) *:", inside="top struct"),
        Rule("constant", r"(?P<name>[A-Za-z]\w*) *[,=]", inside="enum"),
    ],
    goes_on=r"(?!)",
    private=r"(?:inline +)?(?:fn|const|var) ",
    imports=(
        (r'(?:\bconst +(?P<alias>\w+) *= *)?@import\("(?P<module>[^"\n]+\.zig)"\)(?:\.(?P<member>\w+))?', ""),
        (r'\bconst +(?P<alias>\w+) *= *@import\("(?P<module>\w+)"\)', "module"),
    ),
    calls=rf"(?<!@){_NOT_CALLED}{_DOTTED_CALL}",
)

_HASKELL_WORDS = (
    "module|import|data|type|newtype|class|instance|deriving|infix[lr]?|foreign|default|pattern|where"
)
_CONTEXT = r"(?:[^=\n]*=>\s*)?"
HASKELL = Syntax(
    comments=r"--+(?![!#$%&*+./<=>?@\\^|~:]).*|^#.*",
    nested_comment=("{-", "-}"),
    strings=rf'{CHARACTER}|"(?:[^"\\\n]|\\[\s\S])*"?|\[[a-z]\w*\|[\s\S]{{0,20000}}?\|\]',
    rules=[
        Rule(
            "type",
            rf"(?:data|newtype|type) +(?:family +)?(?!instance|role){_CONTEXT}(?P<name>[A-Z][\w']*)",
            "top",
        ),
        Rule("interface", r"class\s+(?:(?:(?!\bwhere\b|\n\S)[\s\S])*?=>\s*)?(?P<name>[A-Z][\w']*)", "top"),
        Rule("", r"(?P<name>instance|module|import|deriving)\b", "top"),
        Rule("function", r"(?P<name>[a-z_][\w']*)\s*(?:::|,)", "top interface"),
        Rule(
            "function",
            rf"(?!(?:{_HASKELL_WORDS})\b)(?P<name>[a-z_][\w']*)(?![\w']| +(?:`|(?![=|] )[-+*/<>&^.$|=!?]+ ))"
            r"(?=(?:[^\n]|\n[ \t\n])*?[=|])",
            "top interface",
        ),
        Rule("field", r"(?:[^{\n]*\{|,)? *(?P<name>[a-z_][\w']*) +::", "type"),
    ],
    goes_on=r"(?!)",
    has_clauses=True,
    namespace=r"^module +([\w.]+)",
    imports=(
        (r"^import +(?P<all>)(?!qualified)(?P<module>[A-Z][\w.]*)(?![\w.]| +qualified)", "module"),
        (
            r"^import +(?:qualified +)?(?P<module>[A-Z][\w.]*)(?: +qualified)? +as +(?P<alias>[\w.]+)",
            "module",
        ),
        (r"^import +qualified +(?P<module>[A-Z][\w.]*)(?![\w.]| +as )", "module"),
    ),
)

_OCAML_TAGS = r"(?:%[\w.]+)?(?![\w.]) *(?:\[@[^\]\n]*\] *)?"
_PARAMETERS = r"(?:(?:[+-]?!?(?:'\w+|_)|\([^()=\n]*\)) +)?"
OCAML = Syntax(
    comments=r"(?!)",
    nested_comment=("(*", "*)"),
    strings=rf"{CHARACTER}|{DOUBLE}|\{{(?P<tag>[a-z_]*)\|[\s\S]*?(?:\|(?P=tag)\}}|\Z)",
    rules=[
        Rule("interface", r"module +type +(?P<name>\w+)"),
        Rule("module", r"(?:module +(?:rec +)?|and +)(?P<name>[A-Z][\w']*)"),
        Rule("class", r"class +(?:virtual +|type +)*(?:\[[^\]\n]*\] +)?(?P<name>[a-z_][\w']*)"),
        Rule("type", rf"type +(?:nonrec +)?{_PARAMETERS}(?P<name>[a-z_][\w']*)"),
        Rule("type", rf"and +{_PARAMETERS}(?P<name>[a-z_][\w']*) *=\s*(?:[|{{]|[A-Z]\w* +of\b)"),
        Rule("type", r"exception +(?P<name>[A-Z]\w*)"),
        Rule(
            "function",
            rf"(?:let|and){_OCAML_TAGS}(?:rec +)?(?!_ |rec |open |module )(?P<name>[a-z_][\w']*)",
        ),
        Rule("function", r"(?:val|external) +(?:mutable +)?(?P<name>[a-z_][\w']*)"),
        Rule("function", r"method!? +(?:private +|virtual +)*(?P<name>[a-z_][\w']*)", "class"),
        Rule("", r"(?P<name>let|;;)"),
        Rule("field", r"[{;]? *(?:mutable +)?(?P<name>[a-z_][\w']*) *:", "type"),
        Rule("constant", r"\| *(?P<name>[A-Z]\w*)", "type"),
    ],
    goes_on=r"\||end\s*=|(?:struct|sig|object|in|fun|function)\b",
    closes=r"end\b(?!\s*=)",
    imports=(
        (r"^ *(?P<all>open!?|include) +(?P<module>[A-Z]\w*)", "module"),
        (r"^ *module +(?P<alias>\w+) *= *(?P<module>[A-Z]\w*)$", "module"),
    ),
)

_R_NAME = r"""(?P<name>[\w.]+|"+|`[^`\n]+`)\s*(?:<<?-|=)\s*"""
R = Syntax(
    comments=r"#.*",
    strings=rf"""\b[rR]"(?P<dashes>-*)[(\[{{][\s\S]*?(?:[)\]}}](?P=dashes)"|\Z)|{DOUBLE}|{SINGLE}|`[^`\n]*`""",
    rules=[
        Rule("function", _R_NAME + r"(?:function|\\) *\(", is_nested=True),
        Rule("class", _R_NAME + r"(?:\w+::)?(?:R6Class|setRefClass|setClass|new_class|ggproto)\("),
        Rule("class", r'setClass\(\s*(?P<name>"+)'),
        Rule("function", r'set(?:Generic|Method)\(\s*(?P<name>"+)'),
        Rule("constant", r"(?P<name>[A-Z][A-Z\d_]+) *<-", "top"),
    ],
    imports=((r"""\bsource\(\s*["'](?P<all>)(?P<module>[^"'\n]+)["']""", ""),),
    calls=rf"(?<![\w.]){_NOT_CALLED}(?P<ref>[A-Za-z][\w.]*)\(",
)

_MACROS = r"(?:(?:\w+\.)?@[\w.]+ +)*"
_JULIA_NAME = r"(?P<name>(?:\w+\.)*[^\W\d][\w!]*)"
JULIA = Syntax(
    comments=r"#.*",
    nested_comment=("#=", "=#"),
    strings=rf'{_BLOCK}|(?<![)\]]){CHARACTER}|"(?:[^"\\$]|\\[\s\S]|\$\((?:[^()\n]|\([^()\n]*\))*\)|\$)*"?',
    rules=[
        Rule("module", r"(?:bare)?module +(?P<name>\w+)"),
        Rule("function", rf"{_MACROS}function +{_JULIA_NAME}(?![\w.])", is_nested=True),
        Rule("macro", r"macro +(?P<name>[\w!]+)"),
        Rule("struct", rf"{_MACROS}(?:mutable +)?struct +(?P<name>\w+)", is_nested=True),
        Rule("type", r"(?:abstract|primitive) +type +(?P<name>\w+)"),
        Rule("enum", r"@enum[ (]+(?P<name>\w+)"),
        Rule("constant", r"const +(?P<name>\w+)", "top module"),
        Rule(
            "function",
            rf"{_MACROS}{_JULIA_NAME}(?:\{{[^()\n]*\}})?\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"
            r"(?:::[\w.{}, ]+?)?(?: +where +[^=\n]+?)? *=(?![=>])",
            is_nested=True,
        ),
        Rule("field", r"(?:const +|@atomic +)?(?!end\b)(?P<name>\w+) *(?:::|$)", "struct"),
    ],
    goes_on=r"(?:catch|finally)\b",
    closes=r"end\b",
    opens=_MACROS + r"(?:function|macro|struct|mutable|module|baremodule|@enum)\b",
    flat=r"(?:bare)?module +\w+\s*\n(?=\S)",
    imports=(
        (r'\binclude\("(?P<all>)(?P<module>[^"\n$]+)"\)', ""),
        (r"^ *(?P<all>using) +\.*(?P<module>[\w.]+)", "module"),
        (r"^ *import +\.*(?P<module>\w+)(?P<short>)", "module"),
    ),
    calls=rf"(?<!@){_NOT_CALLED}{_DOTTED_CALL}",
)

_DELIMITED = r"\((?:[^()]|\([^()]*\))*\)|\{(?:[^{}]|\{[^{}]*\})*\}|\[[^\]]*\]|/(?:[^/\\\n]|\\.)*/|![^!\n]*!|\|[^|\n]*\|"
PERL = Syntax(
    comments=r"(?<![$\\])#.*|^=[a-z][\s\S]*?(?:^=cut\b|\Z)|^__(?:END|DATA)__$[\s\S]*",
    strings=r"""<<~?(?P<quote>["']?)(?P<tag>[A-Z_]\w*)(?P=quote)[\s\S]*?(?:^[ \t]*(?P=tag)$|\Z)"""
    rf"|(?<![\w$@%&>:{{-])(?:q[qwr]?|m) ?(?:{_DELIMITED})|\b(?:s|tr)/(?:[^/\\\n]|\\.)*/(?:[^/\\\n]|\\.)*/"
    rf"|(?:(?<=[~(,!]) *|(?<=if )|(?<=split ))/(?:[^/\\\n]|\\.)+/|(?<![$\w])(?:{ONE_LINE})",
    rules=[
        Rule("module", r"package +(?P<name>[\w:]+)", is_nested=True),
        Rule("class", r"class +(?P<name>[A-Z][\w:]*)"),
        Rule(
            "function",
            r"(?:my +|async +)?(?:sub|method) +(?P<name>[\w:]+)(?![\w:]| *(?:;|=>))",
            is_nested=True,
        ),
        Rule("constant", r"use +constant +(?P<name>\w+)"),
        Rule("field", r"""has +(?P<name>\w+|"+)"""),
    ],
    flat=r"(?:package|class) +[\w:]+[ v\d.]*;",
    private=r"my |sub +_",
    imports=(
        (r"^ *(?P<all>use|require) +(?P<module>[A-Z][\w:]*)", "module"),
        (
            r"""^ *(?:use +(?:parent|base|Mojo::Base)|extends|with)\b[^;\n]*?['"( ](?P<all>)(?P<module>[A-Z][\w:]*)""",
            "module",
        ),
    ),
    calls=r"(?<![\w$@%:])(?P<ref>\$?[A-Za-z_][\w:]*->\w+|(?<=->)\w+|(?!(?:if|for|my|while|sub)\b)[A-Za-z_][\w:]*(?=\())",
)

_ATOM = r'(?P<name>[a-z][\w@]*|"+)'
ERLANG = Syntax(
    comments=r"%.*|^-(?:spec|callback)\b[\s\S]*?(?:\.[ \t]*(?=%|$)|\Z)",  # a type there reads as a call
    strings=rf"\$\\?.|{_BLOCK}|{DOUBLE}|{ONE_LINE}",
    rules=[
        Rule("function", _ATOM + r" *\(", "top"),
        Rule("record", rf"-record *\(\s*{_ATOM}", "top"),
        Rule("macro", r"-define *\(\s*(?P<name>\w+)", "top"),
        Rule("type", rf"-(?:type|opaque)[ (]+{_ATOM}", "top"),
        Rule("", r"(?P<name>-)", "top"),
        Rule("field", r"[{,]? *(?P<name>[a-z]\w*) *(?:[=,}]|::|$)", "record"),
    ],
    goes_on=r"(?!)",
    has_clauses=True,
    namespace=r"^-module *\( *(\w+)",
    imports=(
        (r'^-include(?:_lib)? *\("(?P<all>)(?P<module>[^"\n]+)"', ""),
        (r"^-import *\((?P<module>\w+), *\[(?P<names>[^\]]*)\]", "module"),
        (r"^-behaviou?r *\((?P<module>\w+)", "module"),
    ),
    calls=r"(?<![\w?#-])(?!fun\b)(?P<ref>(?:[a-z]\w*:|\?MODULE:)?[a-z]\w*)\(",
)

_SYMBOL = r"""[^\s()\[\]{}",;^@~`'#:\\][^\s()\[\]{}",;]*"""
_NAMED = rf"\s+(?:\^(?:\{{(?:[^{{}}]|\{{[^{{}}]*\}})*\}}|\S+)\s+)*(?P<name>{_SYMBOL})"
_LIBRARY = r"\[(?P<module>[a-z][\w-]*(?:\.[\w-]+)*)"
CLOJURE = Syntax(
    comments=r";.*",
    strings=rf"\\.|{DOUBLE}",
    rules=[
        Rule("function", rf"\((?:\w+/)?def(?:n-?|multi|method|test){_NAMED}"),
        Rule("macro", rf"\(defmacro{_NAMED}"),
        Rule("interface", rf"\(def(?:protocol|interface){_NAMED}"),
        Rule("class", rf"\((?:\w+/)?def(?:record|type|struct){_NAMED}"),
        Rule("constant", rf"\(def(?:once)?{_NAMED}"),
        Rule("function", rf'\((?P<name>{_SYMBOL})\s+[\["]', "interface class"),
        Rule("", r"(?P<name>\(comment)\b"),
    ],
    goes_on=r"(?!)",
    private=r"\(defn-|\(\w+ +\^:private",
    namespace=rf"^\(ns{_NAMED}".replace("?P<name>", ""),
    imports=(
        (_LIBRARY + r"(?:\s+:refer\s+\[[^\]]*\])?\s+:as\s+(?P<alias>[\w.-]+)", "module"),
        (_LIBRARY + r"(?:\s+:as\s+\S+)?\s+:refer\s+(?:\[(?P<names>[^\]]*)\]|(?P<all>:all))", "module"),
    ),
    calls=r"\((?!def)(?P<ref>(?:[\w-]+/)?[A-Za-z][\w*+!?<>='-]*)(?=[\s)])",
)

POWERSHELL = Syntax(
    comments=r"<#[\s\S]*?(?:#>|\Z)|(?<![\w$`])#.*",
    strings=r"""`.|@(?P<quote>["'])[ \t]*$[\s\S]*?(?:^(?P=quote)@|\Z)|'[^']*'?"""
    r'|"(?:[^"`$]|`[\s\S]|\$\((?:[^()\n]|\([^()\n]*\))*\)|\$)*"?',
    rules=[
        Rule("function", r"(?i)(?:function|filter|workflow) +(?:\w+:)?(?P<name>[\w-]+)", is_nested=True),
        Rule("class", r"(?i)class +(?P<name>\w+)"),
        Rule("enum", r"(?i)(?:\[flags\(\)\] *)?enum +(?P<name>\w+)"),
        Rule(
            "function",
            r"(?i)(?:static +|hidden +)*(?:\[[\w.\[\], ]+\] *)?(?:static +|hidden +)*(?P<name>\w+) *\(",
            "class",
        ),
        Rule("field", r"(?i)(?:static +|hidden +|\[[^\n$]+\] *)*\$(?P<name>\w+)", "class"),
        Rule("constant", r"(?P<name>\w+)", "enum"),
    ],
    imports=(
        (
            r"""(?i)^[ \t]*(?P<all>\.|Import-Module|using module) +["']?(?:\$\w+[\\/])?(?P<module>[\w.\\/-]+\.psm?1)""",
            "",
        ),
    ),
    calls=r"(?<![\w$-])(?P<ref>[A-Za-z]+-[A-Za-z]\w*|\$\w+\.\w+(?=\())",
)

OBJC = Syntax(
    comments=r"//.*|/\*[\s\S]*?(?:\*/|\Z)|^[ \t]*#(?:.*\\\n)*.*",
    strings=ONE_LINE,
    rules=[
        Rule("extension", r"@(?:interface|implementation) +(?P<name>\w+) *\("),
        Rule("class", r"@(?:interface|implementation) +(?P<name>\w+)"),
        Rule("interface", r"@protocol +(?P<name>\w+)\b(?! *[;,])"),
        Rule(
            "method",
            r"[-+] *\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)\s*(?P<name>\w+)",
            "class extension interface",
        ),
        Rule(
            "property",
            r"@property *(?:\([^()]*\))?[^;(]*?(?:\(\^ *\w*? ?|[ *>])(?P<name>(?![A-Z_]{5})\w+)(?=\)| *;| +[A-Z_]{5})",
            "class extension interface",
        ),
    ],
    closes=r"@end\b",
    opens=r"@(?!property)",
    flat=r"@(?:interface|implementation|protocol)\b",
    calls=rf"{_NOT_CALLED}(?P<ref>(?:\b\w+)?\.\w+(?=[:\]])|(?<![\w.@])[A-Za-z_]\w*(?=\())",
)

TABLES = {
    "lua": LUA, "elixir": ELIXIR, "zig": ZIG, "haskell": HASKELL, "ocaml": OCAML, "r": R, "julia": JULIA, "perl": PERL,
    "erlang": ERLANG, "clojure": CLOJURE, "powershell": POWERSHELL, "objc": OBJC,
}  # fmt: skip
