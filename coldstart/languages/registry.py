"""Which language a file is written in, and which module extracts it."""

from __future__ import annotations

from coldstart.languages.engine.facts import Facts

CODE, DATA, MARKUP, PROSE, STYLE = "code", "data", "markup", "prose", "style"

_UNPARSED_CODE = (
    ".ex .exs .erl .hrl .hs .ml .mli .fs .fsx .clj .cljs .cljc .lisp .el .scm .rkt .lua .pl .pm .r .jl .m .mm "
    ".zig .nim .cr .d .elm .gleam .res .v .sv .vhd .f .f90 .pas .vb .ps1 .tcl .sol .pyx .coffee .nix .s .asm .cob"
)
# language: (extractor module or "", category, extensions and whole file names)
LANGUAGES = {
    "python": ("python.extractor", CODE, ".py .pyi .pyw"),
    "typescript": ("javascript.extractor", CODE, ".ts .tsx .mts .cts"),
    "javascript": ("javascript.extractor", CODE, ".js .jsx .mjs .cjs"),
    "vue": ("javascript.components", CODE, ".vue"),
    "svelte": ("javascript.components", CODE, ".svelte"),
    "astro": ("javascript.components", CODE, ".astro"),
    "java": ("jvm.java", CODE, ".java"),
    "kotlin": ("jvm.kotlin", CODE, ".kt .kts"),
    "scala": ("jvm.scala", CODE, ".scala .sc .sbt"),
    "groovy": ("jvm.groovy", CODE, ".groovy .gradle .gvy Jenkinsfile"),
    "go": ("go.extractor", CODE, ".go"),
    "rust": ("rust.extractor", CODE, ".rs"),
    "c": ("c.extractor", CODE, ".c .h"),
    "cpp": ("c.extractor", CODE, ".cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .ipp .inl .tpp .cu .cuh"),
    "csharp": ("csharp", CODE, ".cs"),
    "swift": ("swift", CODE, ".swift"),
    "dart": ("dart", CODE, ".dart"),
    "php": ("php.extractor", CODE, ".php"),
    "ruby": ("ruby.extractor", CODE, ".rb .rake .gemspec .ru .jbuilder .builder .rsb Rakefile Gemfile"),
    "shell": ("shell", CODE, ".sh .bash .zsh .ksh"),
    "sql": ("formats.sql", CODE, ".sql .ddl .psql"),
    "protobuf": ("formats.protobuf", CODE, ".proto"),
    "terraform": ("formats.terraform", CODE, ".tf .hcl"),
    "graphql": ("formats.graphql", CODE, ".graphql .gql .graphqls"),
    "html": ("formats.templates", MARKUP, ".html .htm .jinja .jinja2 .j2 .twig .djhtml"),
    "erb": ("formats.templates", MARKUP, ".erb .haml .slim"),
    "blade": ("formats.templates", MARKUP, ""),
    "yaml": ("formats.yaml", DATA, ".yml .yaml"),
    "toml": ("formats.toml", DATA, ".toml"),
    "xml": ("formats.xml", DATA, ".xml .xsd .xsl .xslt .csproj .props .targets .plist .xaml"),
    "env": ("formats.dotenv", DATA, ".env .envrc"),
    "json": ("formats.json_projects", DATA, ".json .jsonc"),
    "gomod": ("go.projects", DATA, "go.mod go.work"),
    "data": ("", DATA, ".csv .tsv .jsonl .ndjson .geojson .jsonld .svg .po .pot .lock .sum .map .snap .log"),
    "config": ("", DATA, ".ini .cfg .conf .properties .json5"),
    "markdown": ("formats.markdown", PROSE, ".md .mdx .markdown .mdc"),
    "prose": ("", PROSE, ".rst .txt .adoc .rdoc .textile .tex LICENSE NOTICE README CHANGELOG COPYING"),
    "css": ("", STYLE, ".css .scss .sass .less .styl .pcss"),
    "other": ("", CODE, _UNPARSED_CODE),
    "text": ("", DATA, "CMakeLists.txt"),
}

_LONGEST_NAME = 500  # dotted names grow with their depth, and so would the index
_BY_SUFFIX = {name: language for language, (_, _, names) in LANGUAGES.items() for name in names.split()}
_BY_INTERPRETER = {
    "python": "python", "node": "javascript", "deno": "typescript", "bun": "javascript", "ruby": "ruby",
    "php": "php", "groovy": "groovy", "sh": "shell", "bash": "shell", "zsh": "shell", "dash": "shell",
    "ksh": "shell",
}  # fmt: skip


def language_of(path: str, text: str = "") -> str:
    """The language by file name, else by the shebang of the text; "text" when neither tells."""
    name = path.rpartition("/")[2]
    if name.startswith(".env."):
        return "env"
    if name.endswith(".blade.php"):
        return "blade"
    language = _BY_SUFFIX.get(name) or _BY_SUFFIX.get("." + name.rpartition(".")[2].lower() * ("." in name))
    if language:
        return language
    if text.startswith("#!"):
        for word in text[2:200].partition("\n")[0].replace("/", " ").split():
            language = _BY_INTERPRETER.get(word.rstrip("0123456789."))
            if language:
                return language
    return "text"


def category_of(language: str) -> str:
    return LANGUAGES[language][1]


def is_parsed(language: str) -> bool:
    return bool(LANGUAGES[language][0])


def extract(path: str, text: str) -> Facts:
    """The facts of a file whose lines end in ``\\n``. A failing extractor costs only this file's facts.

    Each extractor module has ``extract(path, text, language) -> Facts``.
    """
    language = language_of(path, text)
    module = LANGUAGES[language][0]
    if not module:
        return Facts()
    try:
        extractor = __import__("coldstart.languages." + module, fromlist=["extract"])
        facts: Facts = extractor.extract(path, text, language)
    except Exception as error:
        facts = Facts()
        facts.problem = f"no symbols: the {language} extractor failed with {type(error).__name__}"
    shallow = [symbol for symbol in facts.symbols if len(symbol.name) <= _LONGEST_NAME]
    if len(shallow) < len(facts.symbols):
        facts.symbols, facts.problem = shallow, "symbols nested too deeply are left out"
    return facts
