"""Stack frames, as the common runtimes and debuggers print them."""

from __future__ import annotations

import re

from coldstart.navigate.find.reading.terms import Frame, as_path

_PATH = r"(?P<path>[^\s()\"'@]*(?:@[^\s()]*)?\.\w{1,6})"
_FUNCTION = r"(?P<function>[\w.$<>:#]+)"
# (pattern, whether the deepest frame is printed last)
_FORMS = [
    (re.compile(pattern), is_deepest_last)
    for pattern, is_deepest_last in (
        (rf'File "(?P<path>[^"]+)", line (?P<line>\d+)(?:, in {_FUNCTION})?', True),  # Python
        (rf"(?:File )?{_PATH}(?::(?P<line>\d+)[,:])? in {_FUNCTION}(?:\(|$)", True),  # IPython, pytest
        (r"at (?:\S+/)?(?P<package>[\w.]+)\.[\w$]+\.(?P<function>[\w$<>]+)"  # JVM
         r"\((?P<path>\w+\.\w+):(?P<line>\d+)", False),
        (rf"at {_FUNCTION}(?:\[\w+\])?\(.*\) in (?P<path>.+):line (?P<line>\d+)", False),  # .NET
        (rf"(?:at |❯ )(?:async |new )?(?:{_FUNCTION}(?: \[as \w+\])? )?\(?{_PATH}:(?P<line>\d+)", False),  # V8, Rust
        (rf"(?:from )?{_PATH}:(?P<line>\d+):in [`'](?:block .*in )?{_FUNCTION}", False),  # Ruby
        (rf"#\d+ +(?:0x\w+ in )?{_FUNCTION}.* {_PATH}:(?P<line>\d+)", False),  # gdb, sanitisers
        (rf"#\d+ {_PATH}\((?P<line>\d+)\)", False),  # PHP, which names the function that is called there
        (rf"(?:(?P<function>[\w.$]*)@)?{_PATH}:(?P<line>\d+)(?::\d+| \+0x\w+)?$", False),  # Go, browsers
    )
]  # fmt: skip
# What compilers add to the name of the function that holds a lambda, a default argument or an `await`.
_GENERATED = re.compile(
    r"^(?:lambda|\$anonfun)\$|(?<=\w)\$(?:lambda|default|\d).*|<(?=\w+>[bdg]__)|>[bdg]__.*"
)
_LONGEST_FRAME = 400  # characters


def frame_in(line: str) -> tuple[Frame, bool] | None:
    """The frame that the stripped line is, and whether deeper ones come after it."""
    for form, is_deepest_last in _FORMS if "." in line and len(line) <= _LONGEST_FRAME else ():
        match = form.match(line)
        if match:
            found = match.groupdict("")
            path = as_path(found["path"])[0]
            if found.get("package"):
                path = f"{found['package'].replace('.', '/')}/{path}"
            function = _as_written(found.get("function", ""))
            number = int(found["line"][:8] or 0)
            if path:
                return Frame(path, number, function), is_deepest_last
    return None


def _as_written(function: str) -> str:
    return re.split(r"[.:#]", _GENERATED.sub("", function))[-1]
