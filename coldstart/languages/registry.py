"""Every language, each in one record, and which of them a file is written in.

Queries import this, so a record only names the modules that do the work.
"""

from __future__ import annotations

from coldstart.languages.engine.facts import FIELD, Facts, Symbol

CODE, DATA, MARKUP, PROSE, STYLE = "code", "data", "markup", "prose", "style"


class Language:
    """Each list is given as a string of words parted by spaces.

    ``files``            extensions, and whole file names
    ``interpreters``     the programs that a shebang may name
    ``family``           the language whose code it calls and is called by; itself by default
    ``extractor``        a module of ``languages`` with ``extract(path, text, language) -> Facts``.
                         Without one it is searched as text.
    ``resolver``         a module of ``link.resolvers``, whose RESOLVER follows its imports and names
    ``conventions``      modules of ``link.conventions`` that see its files
    ``comments``         how a comment opens, and after ``…`` how it closes if not with its line
    ``quotes``           those of its strings; a tripled one, or a backtick, runs over lines
    ``raw_blocks``       a backslash escapes nothing between tripled quotes
    ``holes``            what opens code in a string; before a quote, the prefixes that allow it, or ``*`` for any
    ``lexer``            where those four are not enough, a module with ``visible(path, text)``: see
                         ``sightings.literals``
    ``letters``          the characters of names besides letters, digits and the underscore
    ``separators``       lead to a member, the longest first
    ``selves, supers``   name the current object, and its base
    ``keys``             a bracket and the mark after a name in it, where that names a member or a parameter
    ``type_first``       a declaration starts with its type
    ``test_classes``     how the name of a file of tests ends, where that is a class's name
    ``tests_by_folder``  its test runners take any file in a folder of tests
    ``constructors``     the names of the methods that construct, where those are not of that kind
    ``has_overloads``    functions may share a name, and be told apart by their arguments
    ``hides_members``    a member that is not exported is out of the reach of other packages
    ``imports_all``      every use of another file's name rests on an import
    ``ignores_case``     a name is the same in any case
    ``splits_types``     a type's methods may be in other files of its folder
    """

    __slots__ = (
        "name", "files", "category", "interpreters", "family", "extractor", "resolver", "conventions", "comments",
        "quotes", "test_classes", "tests_by_folder", "constructors", "has_overloads", "hides_members",
        "imports_all", "splits_types", "raw_blocks", "holes", "lexer", "letters", "separators", "selves", "supers",
        "keys", "type_first", "ignores_case",
    )  # fmt: skip

    def __init__(
        self, name: str, files: str, category: str = CODE, *, interpreters: str = "", family: str = "",
        extractor: str = "", resolver: str = "", conventions: str = "", comments: str = "", quotes: str = "\" '",
        test_classes: str = "", tests_by_folder: bool = False, constructors: str = "", has_overloads: bool = False,
        hides_members: bool = False, imports_all: bool = False, splits_types: bool = False, raw_blocks: bool = False,
        holes: str = "", lexer: str = "", letters: str = "", separators: str = ".", selves: str = "this",
        supers: str = "super", keys: str = "", type_first: bool = False, ignores_case: bool = False,
    ) -> None:  # fmt: skip
        self.name = name
        self.files = files.split()
        self.category = category
        self.interpreters = interpreters.split()
        self.family = family or name
        self.extractor = extractor
        self.resolver = resolver
        self.conventions = conventions.split()
        self.comments = comments.split()
        self.quotes = quotes.split()
        self.test_classes = tuple(test_classes.split())
        self.tests_by_folder = tests_by_folder
        self.constructors = constructors.split()
        self.has_overloads = has_overloads
        self.hides_members = hides_members
        self.imports_all = imports_all
        self.splits_types = splits_types
        self.raw_blocks = raw_blocks
        self.holes = holes
        self.lexer = lexer
        self.letters = letters
        self.separators = tuple(separators.split())
        self.selves = selves.split()
        self.supers = supers.split()
        self.keys = keys.split()
        self.type_first = type_first
        self.ignores_case = ignores_case


_SLASHES, _TRIPLED = "// /*…*/", "\"\"\" ''' \" '"


def _script(name: str, files: str, interpreters: str) -> Language:
    return Language(
        name, files, interpreters=interpreters, family="javascript", extractor="javascript.extractor",
        resolver="javascript.resolver", conventions="angularjs", comments=_SLASHES, quotes="` \" '",
        tests_by_folder=True, constructors="constructor", imports_all=True, lexer="javascript.lexical",
        letters="$#", separators="?. .", keys="{: {,",
    )  # fmt: skip


def _component(name: str) -> Language:
    return Language(
        name, "." + name, family="javascript", extractor="javascript.components", resolver="javascript.resolver",
        comments=_SLASHES + " <!--…-->", quotes="", constructors="constructor", imports_all=True,
        lexer="javascript.components", letters="$#", separators="?. .", keys="{: {,",
    )  # fmt: skip


def _jvm(
    name: str,
    files: str,
    resolver: str,
    tests: str,
    conventions: str = "",
    interpreters: str = "",
    holes: str = "",
) -> Language:
    return Language(
        name, files, interpreters=interpreters, family="java", extractor="jvm." + name, resolver=resolver,
        conventions=conventions, comments=_SLASHES, quotes=_TRIPLED, test_classes=tests, has_overloads=True,
        hides_members=True, holes=holes, raw_blocks=name in ("kotlin", "scala"),
        separators="." if name == "scala" else "?. :: .@ ." if name == "groovy" else "?. :: .",
        letters="" if holes else "$", keys="(: [:" if name == "groovy" else "(=", type_first=name in ("java", "groovy"),
    )  # fmt: skip


def _outlined(
    name: str, files: str, comments: str, separators: str, letters: str = "", selves: str = "self", tests: str = "",
    interpreters: str = "", ignores_case: bool = False,
) -> Language:  # fmt: skip
    """It needs a table in ``outlines.tables``."""
    return Language(
        name, files, interpreters=interpreters, extractor="outlines.reading", lexer="outlines.reading",
        resolver="outlined", comments=comments, separators=separators, letters=letters, selves=selves, supers="",
        test_classes=tests, tests_by_folder=True, ignores_case=ignores_case,
    )  # fmt: skip


_ALL = (
    Language("python", ".py .pyi .pyw", interpreters="python", extractor="python.extractor", resolver="python",
             conventions="django", comments="#", quotes=_TRIPLED, constructors="__init__ __new__", imports_all=True,
             holes='ft"{', selves="", keys="(="),
    _script("typescript", ".ts .tsx .mts .cts", "deno"),
    _script("javascript", ".js .jsx .mjs .cjs", "node bun"),
    _component("vue"),
    _component("svelte"),
    _component("astro"),
    _jvm("java", ".java", "jvm.java", "Test Tests IT"),
    _jvm("kotlin", ".kt .kts", "jvm.kotlin", "Test Tests", "gradle", holes="$"),
    _jvm("scala", ".scala .sc .sbt", "jvm.scala", "Test Suite", holes='*"$'),
    _jvm("groovy", ".groovy .gradle .gvy Jenkinsfile", "jvm.kotlin", "Test Tests", "gradle", "groovy", holes="$"),
    Language("go", ".go", extractor="go.extractor", resolver="go", comments=_SLASHES, quotes="` \" '",
             hides_members=True, splits_types=True, selves="", supers="", keys="{:"),
    Language("rust", ".rs", extractor="rust.extractor", resolver="rust", comments=_SLASHES, quotes='"',
             tests_by_folder=True, splits_types=True, lexer="rust.syntax", separators=":: .", selves="self Self",
             supers="", keys="{: {,"),
    Language("c", ".c .h", extractor="c.extractor", resolver="c.resolver", conventions="c_pairs", comments=_SLASHES,
             tests_by_folder=True, imports_all=True, separators="-> :: .", supers="", keys="{=", type_first=True),
    Language("cpp", ".cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .ipp .inl .tpp .cu .cuh", family="c",
             extractor="c.extractor", resolver="c.resolver", conventions="c_pairs", comments=_SLASHES,
             tests_by_folder=True, has_overloads=True, imports_all=True, separators="-> :: .", supers="",
             keys="{=", type_first=True),
    Language("csharp", ".cs", extractor="csharp", resolver="csharp", comments=_SLASHES, quotes=_TRIPLED,
             test_classes="Test Tests", tests_by_folder=True, has_overloads=True, splits_types=True,
             lexer="csharp", separators="?. .", supers="base", keys="(: (= {= {:", type_first=True),
    Language("swift", ".swift", extractor="swift", resolver="swift", comments=_SLASHES, quotes='""" "',
             test_classes="Test Tests", has_overloads=True, splits_types=True, holes="\\(", separators="?. .",
             selves="self Self", keys="(:"),
    Language("dart", ".dart", extractor="dart", resolver="dart", comments=_SLASHES, quotes=_TRIPLED, imports_all=True,
             holes="$", separators="?. .. .", keys="(:", type_first=True),
    Language("php", ".php", interpreters="php", extractor="php.extractor", resolver="php", conventions="laravel",
             comments=_SLASHES, test_classes="Test", constructors="__construct", lexer="php.syntax",
             letters="$\\", separators="?-> -> ::", selves="$this self static", supers="parent", keys="(:"),
    Language("ruby", ".rb .rake .gemspec .ru .jbuilder .builder .rsb Rakefile Gemfile", interpreters="ruby",
             extractor="ruby.extractor", resolver="ruby", conventions="rails", comments="#", constructors="initialize",
             lexer="ruby.literals", letters="@", separators="&. :: .", selves="self", keys="(: {:"),
    Language("shell", ".sh .bash .zsh .ksh", interpreters="sh bash zsh dash ksh", extractor="shell", resolver="plain",
             comments="#", quotes="'", tests_by_folder=True),
    Language("sql", ".sql .ddl .psql", extractor="formats.sql", resolver="schemas", comments="-- /*…*/", quotes="'",
             has_overloads=True, ignores_case=True),
    Language("protobuf", ".proto", extractor="formats.protobuf", resolver="plain", comments=_SLASHES),
    Language("terraform", ".tf .hcl", extractor="formats.terraform", resolver="terraform", comments="# " + _SLASHES,
             quotes=""),
    Language("graphql", ".graphql .gql .graphqls", extractor="formats.graphql", resolver="schemas", comments="#",
             quotes='""" "'),
    Language("html", ".html .htm .jinja .jinja2 .j2 .twig .djhtml", MARKUP, extractor="formats.templates",
             conventions="django angularjs"),
    Language("erb", ".erb .haml .slim", MARKUP, family="ruby", extractor="formats.templates", resolver="ruby",
             conventions="rails"),
    Language("blade", ".blade.php", MARKUP, family="php", extractor="formats.templates", resolver="php",
             conventions="laravel"),
    Language("yaml", ".yml .yaml", DATA, extractor="formats.yaml"),
    Language("toml", ".toml", DATA, extractor="formats.toml", resolver="rust"),
    Language("xml", ".xml .xsd .xsl .xslt .csproj .props .targets .plist .xaml", DATA, extractor="formats.xml",
             resolver="plain"),
    Language("env", ".env .envrc", DATA, extractor="formats.dotenv"),
    Language("json", ".json .jsonc", DATA, extractor="formats.json_projects", resolver="javascript.resolver"),
    Language("gomod", "go.mod go.work", DATA, extractor="go.projects", resolver="go"),
    Language("data", ".csv .tsv .jsonl .ndjson .geojson .jsonld .svg .po .pot .lock .sum .map .snap .log", DATA),
    Language("config", ".ini .cfg .conf .properties .json5", DATA),
    Language("markdown", ".md .mdx .markdown .mdc", PROSE, extractor="formats.markdown"),
    Language("prose", ".rst .txt .adoc .rdoc .textile .tex LICENSE NOTICE README CHANGELOG COPYING", PROSE),
    Language("css", ".css .scss .sass .less .styl .pcss", STYLE),
    _outlined("lua", ".lua", "--", ". :", interpreters="lua luajit"),
    _outlined("elixir", ".ex .exs", "#", ".", "?!", selves="__MODULE__", interpreters="elixir"),
    _outlined("zig", ".zig", "//", "."),
    _outlined("haskell", ".hs", "-- {-…-}", ".", "'", tests="Spec", interpreters="runghc runhaskell"),
    _outlined("ocaml", ".ml .mli", "(*…*)", ". #", "'", interpreters="ocaml"),
    _outlined("r", ".r", "#", "::: :: $ .", interpreters="Rscript"),
    _outlined("julia", ".jl", "#", ".", "!", interpreters="julia"),
    _outlined("perl", ".pl .pm .t", "#", "-> ::", "$", selves="$self $class __PACKAGE__", interpreters="perl"),
    _outlined("erlang", ".erl .hrl", "%", ":", tests="_SUITE", interpreters="escript"),
    _outlined("clojure", ".clj .cljs .cljc .bb", ";", "/", "-?!*<>=+", interpreters="bb"),
    _outlined("powershell", ".ps1 .psm1", "# <#…#>", ":: .", "-$", selves="$this", tests=".Tests", interpreters="pwsh",
              ignores_case=True),
    Language("objc", ".m .mm", family="c", extractor="outlines.objc", lexer="outlines.objc", resolver="c.resolver",
             conventions="c_pairs", comments=_SLASHES, test_classes="Tests", separators="-> .", selves="self",
             type_first=True),
    Language("other", ".fs .fsx .lisp .el .scm .rkt .nim .cr .d .elm .gleam .res .v .sv .vhd .f .f90 .pas .vb "
             ".tcl .sol .pyx .coffee .nix .s .asm .cob", comments="# // -- ;;", quotes='"', tests_by_folder=True),
    Language("text", "CMakeLists.txt", DATA),
)  # fmt: skip
LANGUAGES = {language.name: language for language in _ALL}

_BY_FILE = {name: language.name for language in _ALL for name in language.files}
_BY_INTERPRETER = {name: language.name for language in _ALL for name in language.interpreters}
_LONGEST_NAME = 500  # dotted names grow with their depth, and so would the index


def language_of(path: str, text: str = "") -> str:
    """The language by file name, else by the text's shebang or kernel; "text" when neither tells."""
    name = path.rpartition("/")[2]
    if name.startswith(".env."):
        return "env"
    language = _BY_FILE.get(name)
    if not language and (dot := name.rfind(".")) >= 0:
        language = _BY_FILE.get(name[name.rfind(".", 0, dot) :]) or _BY_FILE.get(name[dot:].lower())
    if language:
        return "objc" if language == "c" and ("\n@interface " in text or "\n@protocol " in text) else language
    if text and is_notebook(path):
        return _kernel_language(text)
    if text.startswith("#!"):
        for word in text[2:200].partition("\n")[0].replace("/", " ").split():
            language = _BY_INTERPRETER.get(word.rstrip("0123456789."))
            if language:
                return language
    return "text"


def is_notebook(path: str) -> bool:
    return path.endswith(".ipynb")


def _kernel_language(text: str) -> str:
    """A notebook that does not say is Python's."""
    for table, key in (('"language_info"', '"name"'), ('"kernelspec"', '"language"')):
        start = text.rfind(table)
        found = text.find(key, start, start + 500) if start >= 0 else -1
        if found >= 0:
            name = "".join(text[found + len(key) : found + 80].split('"')[1:2]).lower().rstrip("0123456789")
            name = {"c#": "csharp", "c++": "cpp", "ipython": "python"}.get(name, name)
            return (
                name
                if name in LANGUAGES and category_of(name) == CODE
                else _BY_INTERPRETER.get(name, "other")
            )
    return "python"


def category_of(language: str) -> str:
    return LANGUAGES[language].category


def family_of(language: str) -> str:
    return LANGUAGES[language].family


def is_parsed(language: str) -> bool:
    return bool(LANGUAGES[language].extractor)


def main_symbols(language: str, symbols: list[Symbol]) -> list[Symbol]:
    """Those that say what a file is about. Fields would crowd them, except in a schema, which has little else."""
    is_schema = LANGUAGES[language].extractor.startswith("formats.")
    return symbols if is_schema else [symbol for symbol in symbols if symbol.kind != FIELD]


def extract(path: str, text: str) -> Facts:
    """The facts of a file whose lines end in ``\\n``. A failing extractor costs only this file's facts."""
    language = language_of(path, text)
    module = LANGUAGES[language].extractor
    if not module:
        return Facts()
    try:
        extractor = __import__("coldstart.languages." + module, fromlist=["extract"])
        if is_notebook(path):
            from coldstart.languages import jupyter

            facts = jupyter.extract(text, lambda code: extractor.extract(path, code, language))
        else:
            facts = extractor.extract(path, text, language)
            _add_routes(path, text, LANGUAGES[language], facts)
    except Exception as error:
        facts = Facts()
        facts.problem = f"no symbols: the {language} extractor failed with {type(error).__name__}"
    shallow = [symbol for symbol in facts.symbols if len(symbol.name) <= _LONGEST_NAME]
    if len(shallow) < len(facts.symbols):
        facts.symbols, facts.problem = shallow, "symbols nested too deeply are left out"
    return facts


def _add_routes(path: str, text: str, language: Language, facts: Facts) -> None:
    from coldstart.languages.routes.declarations import ROUTES, SIGNS

    if not facts.problem and any(sign in text for sign in SIGNS.get(language.family, ())):
        reading = __import__("coldstart.languages.routes.reading", fromlist=["*"])
        if found := reading.declarations(path, text, language, facts):
            facts.config[ROUTES] = found
